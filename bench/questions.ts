// The processor time of reading a table, choosing questions one at a time, and predicting its rows by the rule that they teach.

import { basename } from 'node:path';
import { parseArgs } from 'node:util';
import { TokenPoolBuilder } from '../src/data/dataset/token-pool.ts';
import type { Answer } from '../src/learn/learner.ts';
import { createTokenLearner } from '../src/learn/tokens/default-learner.ts';
import { createPredictor } from '../src/rule/predictor.ts';
import { readTask } from './labels/tasks.ts';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { answers: { type: 'string', default: '200' } },
});
// A second table would find the code compiled already.
if (positionals.length !== 1) {
  console.error('Usage: npm run bench:questions -- TASK.csv [--answers N]');
  process.exit(2);
}

const start = process.cpuUsage();
function seconds(): string {
  const { user, system } = process.cpuUsage(start);
  return ((user + system) / 1e6).toFixed(2);
}

const { columns, cells, labels } = readTask(positionals[0]);
const builder = new TokenPoolBuilder({ text: columns, categories: [] });
for (const row of cells) builder.add(row);
const learner = createTokenLearner(builder.build(), { seed: 0 });
let answers: Answer[] = [];
while (answers.length < Number(values.answers)) {
  const [request] = learner.next({ answers, classes: [] }, 1);
  if (request === undefined) break;
  answers = [...answers, { ...request, label: labels[request.row] }];
}
const asking = seconds();
const predictor = createPredictor(learner.rule({ answers, classes: [] }).rule);
const wrong = cells.filter((row, at) => predictor.predict(row) !== labels[at]).length;
const error = ((100 * wrong) / cells.length).toFixed(1);
console.log(
  `${basename(positionals[0], '.csv')}: ${answers.length} questions take ${asking} s, and ${seconds()} s with the rule, which errs on ${error}%.`,
);
