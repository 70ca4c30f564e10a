import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { guessedTickets, listings, pairs, tickets } from '../examples/tables.mjs';
import { parseRule } from '../src/index.ts';
import { CLI, ROOT, workspace } from './support/workspace.ts';

const PAGES = [
  'README.md',
  'CONTRIBUTING.md',
  ...readdirSync(join(ROOT, 'docs'))
    .filter((name) => name.endsWith('.md'))
    .map((name) => `docs/${name}`),
].map((name) => {
  const text = readFileSync(join(ROOT, name), 'utf8');
  return {
    name,
    text,
    blocks: Array.from(text.matchAll(/^```(\w+)\n(.*?)^```/gms), ([, language, code]) => ({ language, code })),
  };
});

/** A comment after a console.log says what it prints. */
function runScript(code, { folder, write }) {
  write('example.mjs', code);
  const printed = execFileSync(process.execPath, ['example.mjs'], { cwd: folder, encoding: 'utf8' }).split('\n');
  for (const [, promised] of code.matchAll(/^console\.log\(.*\); \/\/ (.+)$/gm)) expect(printed).toContain(promised);
}

function runCommands(code, { folder }) {
  for (const line of code
    .replaceAll('\\\n', '')
    .split('\n')
    .filter((one) => /^(?:fewlabel|cp) /.test(one))) {
    execFileSync('sh', ['-c', line.replace(/^fewlabel/, `"${process.execPath}" "${CLI}"`)], {
      cwd: folder,
      stdio: 'pipe',
    });
  }
}

const RUNNERS = { js: runScript, sh: runCommands, json: (code) => parseRule(code) };

test.each(PAGES.filter(({ blocks }) => blocks.some(({ language }) => language in RUNNERS)))(
  'the examples in $name run',
  ({ blocks }) => {
    const space = workspace({
      'tickets.csv': tickets(),
      'pairs.csv': pairs(),
      'listings.csv': listings(),
      'guessed.csv': guessedTickets(),
    });
    mkdirSync(space.path('node_modules'));
    symlinkSync(ROOT, space.path('node_modules/fewlabel'), 'dir');
    for (const { language, code } of blocks) expect(() => RUNNERS[language]?.(code, space), code).not.toThrow();
  },
);

test.each(PAGES)('the links and scripts in $name exist', ({ name, text }) => {
  const { scripts } = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'));
  const links = Array.from(text.matchAll(/\]\((?!https?:|#)([^)#]+)/g), ([, path]) => path);
  expect(links.filter((path) => !existsSync(join(ROOT, dirname(name), path)))).toEqual([]);
  expect(
    Array.from(text.matchAll(/npm run ([\w:]+)/g), ([, script]) => script).filter((script) => !(script in scripts)),
  ).toEqual([]);
});
