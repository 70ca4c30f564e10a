// Installs the package outside the checkout, from a tarball, and uses the binary and the typed library.
// With --git, npm and pip also install from the last commit. Each fetches every development dependency and builds again.
import { strictEqual } from 'node:assert';
import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import Papa from 'papaparse';
import { tickets } from '../examples/tables.mjs';
import { PYTHON, tool } from './python-environment.mjs';

const root = fileURLToPath(new URL('..', import.meta.url));
const scratch = mkdtempSync(join(tmpdir(), 'fewlabel-package-'));
const run = (cwd, command, ...args) => execFileSync(command, args, { cwd, encoding: 'utf8', stdio: 'pipe' });

const PROGRAM = `
import { ask, learn, predict, type Rule } from 'fewlabel';
import { openJournal, readRows } from 'fewlabel/node';
const rows = await readRows('tickets.csv');
const journal = await openJournal('library.jsonl');
const rule: Rule = (await ask(rows, { text: 'message', budget: 20, ...journal }, (row) => row.topic)).rule;
// @ts-expect-error: a prediction is a string or undefined.
const wrong: number = predict(rule, rows[0]);
// The rule's type follows the input.
const byText = learn(rows.slice(0, 30), { text: 'message', label: 'topic' }).rule;
const names: string[] = byText.classes.map(({ name }) => name);
const count: number = byText.classes.length;
// @ts-expect-error: a token rule has no cut-off.
byText.cutoff;
const margin: number | undefined = predict(rule, rows[0], { explain: true }).margin;
console.log(predict(rule, { message: 'I forgot my password on the login page' }));
`;

// Arrow comes with the package, so no library of frames has to be installed.
const PYTHON_PROGRAM = `
import fewlabel, pyarrow.csv
tickets = pyarrow.csv.read_csv("tickets.csv")
result = fewlabel.label(tickets, text="message", source="topic", accuracy=0.9)
new = pyarrow.table({"message": ["I forgot my password on the login page"]})
print(result.certificate.verdict, len(result.table), result.rule.predict(new)[0])
`;

function newProject(name) {
  const project = join(scratch, name);
  mkdirSync(project);
  writeFileSync(join(project, 'tickets.csv'), Papa.unparse(tickets(600)));
  return project;
}

function checkPip(specifier) {
  if (PYTHON === undefined) throw new Error('The install by pip needs Python 3.10 or later on the PATH, with venv.');
  const project = newProject('pip');
  const environment = join(project, 'venv');
  run(project, PYTHON, '-m', 'venv', environment);
  run(project, tool('pip', environment), 'install', '--no-compile', specifier);
  strictEqual(run(project, tool('python', environment), '-c', PYTHON_PROGRAM).trim(), 'met 600 login');
  console.log('Installed from git by pip: the Python package works.');
}

function checkNpm(name, specifier) {
  const project = newProject(name);
  writeFileSync(join(project, 'package.json'), '{ "type": "module" }');
  writeFileSync(join(project, 'main.ts'), PROGRAM);
  run(project, 'npm', 'install', '--no-audit', '--no-fund', '--prefer-offline', specifier);
  const fewlabel = (command) => run(project, join(project, 'node_modules/.bin/fewlabel'), ...command.split(' '));
  fewlabel('ask tickets.csv --text message --answers-from topic --budget 20');
  strictEqual(JSON.parse(fewlabel('apply rule.json tickets.csv --out out.csv --json')).classes.length, 3);
  run(
    project,
    join(root, 'node_modules/.bin/tsc'),
    'main.ts',
    '--strict',
    '--module',
    'nodenext',
    '--target',
    'es2022',
  );
  strictEqual(run(project, process.execPath, 'main.js'), 'login\n');
  console.log(`Installed from ${name}: the binary and the library work.`);
}

try {
  run(root, 'npm', 'pack', '--pack-destination', scratch);
  checkNpm('a tarball', join(scratch, readdirSync(scratch)[0]));
  if (process.argv.includes('--git')) {
    const url = `git+${pathToFileURL(root)}`;
    checkNpm('git', url);
    checkPip(`${url}#subdirectory=python`);
  }
} finally {
  rmSync(scratch, { recursive: true });
}
