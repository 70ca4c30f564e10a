// Time and peak memory on a large table with the columns text, label and given (its first labels, then blanks).

import { execFileSync } from 'node:child_process';
import { closeSync, openSync, readFileSync, writeFileSync, writeSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { randomStream } from '../src/base/math/random.ts';
import { createInterview, parseRule, predict } from '../src/index.ts';
import { readRows } from '../src/node.ts';
import { CLI, median, scratchFolder, timed } from './command.ts';
import { compareOnNumbers } from './speed-numbers.ts';

const { values, positionals } = parseArgs({ allowPositionals: true, options: { numbers: { type: 'string' } } });
const [path] = positionals;
const folder = scratchFolder();
if (values.numbers !== undefined) compareOnNumbers(folder, values.numbers);
if (path === undefined) {
  if (values.numbers === undefined) console.error('Usage: npm run bench:speed -- [TABLE.csv] [--numbers PYTHON]');
  process.exit(values.numbers === undefined ? 2 : 0);
}

const table = resolve(path);
const RUNS = 3;
const QUESTIONS = 20;
const SCORES = 10_000_000;

function report(name: string, command: readonly string[]): void {
  const runs = Array.from({ length: RUNS }, () => timed(folder, command));
  const seconds = median(runs.map((run) => run.seconds)).toFixed(2);
  const peak = Math.max(...runs.map(({ peakMiB }) => peakMiB));
  console.log(`${name.padEnd(28)} ${seconds.padStart(6)} s ${String(peak).padStart(5)} MiB`);
}

function learnAndApply(file: string, name: string, input: readonly string[]): void {
  report(`learn, ${name}`, ['learn', file, ...input, '--label', 'given']);
  report(`apply, ${name}`, ['apply', 'rule.json', file, '--out', '/dev/null']);
}

function writeScores(file: string): void {
  const [output, random] = [openSync(file, 'w'), randomStream('scores')];
  writeSync(output, 'id,score,given\n');
  for (let start = 0; start < SCORES; start += 10_000) {
    const lines = Array.from({ length: 10_000 }, (_, at) => {
      const score = random();
      return `${start + at},${score.toFixed(7)},${start + at < 100 ? Number(score + 0.1 * random() > 0.7) : ''}\n`;
    });
    writeSync(output, lines.join(''));
  }
  closeSync(output);
}

function startUp(args: readonly string[]): string {
  const times = Array.from({ length: 15 }, () => {
    const start = performance.now();
    execFileSync(process.execPath, args);
    return performance.now() - start;
  });
  return `${median(times).toFixed(0)} ms`;
}

console.log(`--help takes ${startUp([CLI, '--help'])}, and node -e 0 takes ${startUp(['-e', '0'])}`);

writeScores(join(folder, 'scores.csv'));
learnAndApply('scores.csv', `${SCORES} scores`, ['--score', 'score']);

const lines = readFileSync(table, 'utf8').trimEnd().split('\n');
const tenth = Math.floor((lines.length - 1) / 10);
writeFileSync(join(folder, 'tenth.csv'), lines.slice(0, tenth + 1).join('\n'));
learnAndApply('tenth.csv', `${tenth} texts`, ['--text', 'text']);
learnAndApply(table, `${lines.length - 1} texts`, ['--text', 'text']);

const labelling = [
  'label',
  table,
  '--text',
  'text',
  '--answers-from',
  'label',
  '--accuracy',
  '0.95',
  '--out',
  '/dev/null',
];
const { seconds, peakMiB } = timed(folder, [...labelling, '--rule', 'later.json']);
console.log(`label, once: ${seconds.toFixed(2)} s, ${peakMiB} MiB`);

const rows = await readRows(table);
const rule = parseRule(readFileSync(join(folder, 'rule.json'), 'utf8'));
console.log(
  `error ${((100 * rows.filter((row) => predict(rule, row) !== row.label).length) / rows.length).toFixed(2)}%`,
);

const interview = createInterview(rows, { text: 'text', label: 'given' });
const waits: number[] = [];
for (let question = await interview.next(); question && waits.length < QUESTIONS; ) {
  const start = performance.now();
  await interview.answer(question, question.row.label);
  question = await interview.next();
  waits.push(performance.now() - start);
}
console.log(
  `next question: median ${median(waits).toFixed(0)} ms, mean ${(waits.reduce((a, b) => a + b) / waits.length).toFixed(0)} ms`,
);
