// The time from an answer to the next row, while twenty simulated people each answer once a second.
import { spawn } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import Papa from 'papaparse';
import { randomStream } from '../src/base/math/random.ts';
import { readRows } from '../src/node.ts';
import { PAGE_ADDRESS } from './browser.ts';
import { CLI, median, scratchFolder } from './command.ts';

const [folder, task = 'snips_intents', ...words] = process.argv.slice(2);
const [PEOPLE, ROWS, SECONDS, SLIPS] = [20, 100_000, 60, 0.03];

const source = await readRows(join(folder, `tokens/${task}.csv`));
const classes = [...new Set(source.map(({ label }) => label))];
const [cwd, random] = [scratchFolder(), randomStream('team')];
// Each copy of a text gains a word, so that no two rows are equal.
const texts = Array.from({ length: ROWS }, (_, row) => ({
  text: `${source[row % source.length].text} n${row % 9973}`,
}));
writeFileSync(join(cwd, 'in.csv'), Papa.unparse(texts));
const names = Array.from({ length: PEOPLE }, (_, at) => `person${at}`);
const job = words.length > 0 ? words : ['label', '--accuracy', '0.97', '--out', 'out.csv'];
const server = spawn(
  process.execPath,
  [CLI, ...job, 'in.csv', '--text', 'text', '--classes', String(classes), '--web', '--people', String(names)],
  { cwd },
);
const [leader, ...links] = await new Promise<string[]>((found) => {
  let printed = '';
  server.stderr.on('data', (text) => {
    printed += text;
    const addresses = printed.match(new RegExp(PAGE_ADDRESS, 'g')) ?? [];
    if (addresses.length > PEOPLE) found(addresses);
  });
});

const [waits, until] = [[] as number[], performance.now() + 1000 * SECONDS];
const stateAt = async (link: string) => (await fetch(`${link}state`)).json();
let isOver = false;

async function lead(): Promise<void> {
  while (!isOver && performance.now() < until) {
    const { ending, isAuditing } = await stateAt(leader);
    isOver = ending !== undefined;
    if (!isAuditing) void fetch(`${leader}preview`).catch(() => {});
    await pause(1500);
  }
}

async function answer(link: string): Promise<void> {
  let state = await stateAt(link);
  await pause(1000 * random());
  while (state.question && performance.now() < until) {
    const { index } = state.question;
    const label =
      random() < SLIPS ? classes[Math.floor(random() * classes.length)] : source[index % source.length].label;
    const [start, body] = [
      performance.now(),
      JSON.stringify({ version: state.version, change: { action: 'answer', index, label } }),
    ];
    ({ state } = await (await fetch(`${link}change`, { method: 'POST', body })).json());
    while (!state.question && !isOver && performance.now() < until) state = await pause(100).then(() => stateAt(link));
    if (state.question) waits.push(performance.now() - start);
    // People do not keep time with each other, so the pause is a second only on average.
    await pause(500 + 1000 * random());
  }
}

await Promise.all([lead(), ...links.map(answer)]);
server.kill('SIGKILL');
const sorted = waits.toSorted((a, b) => a - b);
console.log(
  `${waits.length} answers${isOver ? ', to the end' : ''}: median ${median(waits).toFixed(0)} ms, 95th percentile ${sorted[Math.ceil(0.95 * waits.length) - 1].toFixed(0)} ms, longest ${sorted.at(-1)?.toFixed(0)} ms, ${((100 * waits.filter((wait) => wait <= 200).length) / waits.length).toFixed(1)}% within 200 ms`,
);
