// Learns and applies both kinds of rule on generated tables, with the commands that you would type.
import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import Papa from 'papaparse';
import { exampleTables } from './tables.mjs';

const here = fileURLToPath(new URL('.', import.meta.url));
const folder = process.argv[2] ?? join(here, 'output');

function fewlabel(command) {
  console.log(`\n$ fewlabel ${command}\n`);
  execFileSync(process.execPath, [join(here, '../dist/cli.js'), ...command.split(' ')], {
    cwd: folder,
    stdio: 'inherit',
  });
}

function peek(file) {
  console.log(`\n$ head -4 ${file}\n\n${readFileSync(join(folder, file), 'utf8').split('\n', 4).join('\n')}`);
}

mkdirSync(folder, { recursive: true });
for (const name of ['topics.json', 'topics.labels.jsonl', 'later-pairs.labels.jsonl'])
  rmSync(join(folder, name), { force: true });
for (const [name, rows] of Object.entries(exampleTables())) writeFileSync(join(folder, name), Papa.unparse(rows));
console.log(`The example tables in ${folder} are generated, not real data.`);

console.log('\n1. A token rule from 20 questions. The topic column stands in for you.');
fewlabel('ask tickets.csv --text message --answers-from topic --budget 20 --max-tokens 30 --out topics.json');
fewlabel('apply topics.json tickets.csv --explain --out tickets-tagged.csv');
peek('tickets-tagged.csv');

console.log('\n2. A cut-off from the 40 labels that the table already has.');
fewlabel('learn pairs.csv --score similarity --label checked --out matches.json');
fewlabel('apply matches.json pairs.csv --out pairs-decided.csv');
peek('pairs-decided.csv');

console.log('\n3. The whole table, labelled at a certified 95%.');
fewlabel(
  'label pairs.csv --score similarity --answers-from verdict --accuracy 0.95 --out pairs-labelled.csv --rule later-pairs.json',
);

console.log('\nNow answer the questions yourself:\n');
console.log(
  '  npx fewlabel ask examples/output/tickets.csv --text message --show message --out examples/output/mine.json',
);
