// How the time of `ask` grows with its answers, and what choosing late questions in blocks does to the error.

import { readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { QUESTIONS } from '../src/learn/tokens/settings.ts';
import { scratchFolder, timed } from './command.ts';
import { measure, tokenTrial } from './labels/measure.ts';
import { readTask } from './labels/tasks.ts';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { runs: { type: 'string', default: '2' } },
});
if (positionals.length !== 1) {
  console.error('Usage: npm run bench:long-runs -- TASK.csv [--runs N]');
  process.exit(2);
}
const [path, folder, budgets] = [resolve(positionals[0]), scratchFolder(), [300, 1500]];

const [short, long] = budgets.map((budget) => {
  const flags = `--text text --answers-from label --budget ${budget} --out ${budget}.json`;
  const { seconds } = timed(folder, ['ask', path, ...flags.split(' ')]);
  const answers = readFileSync(join(folder, `${budget}.labels.jsonl`), 'utf8').match(/"type":"answer"/g)?.length;
  console.log(`${answers} answers take ${seconds.toFixed(1)} s.`);
  return seconds;
});
console.log(`The ratio is ${(long / short).toFixed(1)}.`);

const task = readTask(path);
const settings = { kind: 'tokens', mode: 'active', runs: Number(values.runs), budgets, forms: ['rule'] } as const;
for (const [name, singly] of Object.entries({ 'In blocks': QUESTIONS.singly, 'One at a time': Infinity })) {
  QUESTIONS.singly = singly;
  const [{ losses }] = measure(task, tokenTrial(task), settings);
  console.log(
    `${name}, the rule errs on ${losses.map((loss) => `${(100 * loss).toFixed(2)}%`).join(' and ')} of held-out rows.`,
  );
}
