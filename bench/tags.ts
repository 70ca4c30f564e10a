// Asks about the first three quarters of a table of tags, and scores the last. It also times a question, beside one about
// the same rows with only the rarest of each row's tags as its class.

import { basename } from 'node:path';
import { parseArgs } from 'node:util';
import { ask, predict, type Row } from '../src/index.ts';
import { readRows } from '../src/node.ts';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { form: { type: 'string', default: 'model' }, runs: { type: 'string', default: '3' } },
});
if (positionals.length === 0) {
  console.error(
    'Usage: npm run bench:tags -- TASK.csv… [--form rule] [--runs N]. A task has the columns text and labels.',
  );
  process.exit(2);
}
const [form, runs, budgets] = [values.form as 'rule' | 'model', Number(values.runs), [50, 100, 200]];
const tagsIn = (cell: unknown): string[] =>
  String(cell ?? '')
    .split(';')
    .filter(Boolean);

async function millisecondsPerQuestion(
  pool: readonly Row[],
  options: object,
  answer: (row: Row) => string | string[],
): Promise<string> {
  const times: number[] = [];
  await ask(pool, { text: ['text'], budget: 200, ...options }, (_, { index }) => {
    const { user, system } = process.cpuUsage();
    times.push((user + system) / 1000);
    return answer(pool[index]);
  });
  return ((times[times.length - 1] - times[0]) / (times.length - 1)).toFixed(1);
}

for (const path of positionals) {
  const rows = await readRows(path);
  const split = Math.floor((3 * rows.length) / 4);
  const [pool, test, all] = [rows.slice(0, split), rows.slice(split), rows.flatMap(({ labels }) => tagsIn(labels))];
  const classes = [...new Set(all)].sort();
  const scores = budgets.map(() => 0);
  for (const [at, budget] of budgets.entries()) {
    for (let seed = 0; seed < runs; seed++) {
      const options = { text: ['text'], tags: true, classes, form, budget, seed };
      const { rule } = await ask(pool, options, (_, { index }) => tagsIn(pool[index].labels));
      const pairs = test.map((row) => [tagsIn(row.labels), tagsIn(predict(rule, row))]);
      const found = pairs.flatMap(([truth, called]) => called.filter((tag) => truth.includes(tag)));
      scores[at] += (200 * found.length) / pairs.flat(2).length / runs;
    }
  }
  const sizes = new Map(classes.map((name) => [name, all.filter((tag) => tag === name).length]));
  const rarest = (row: Row): string =>
    tagsIn(row.labels).sort((a, b) => (sizes.get(a) ?? 0) - (sizes.get(b) ?? 0))[0] ?? classes[0];
  const ofTags = await millisecondsPerQuestion(pool, { tags: true, classes }, (row) => tagsIn(row.labels));
  const ofClasses = await millisecondsPerQuestion(pool, { classes }, rarest);
  console.log(
    `${basename(path)}: micro-F1 ${scores.map((score) => score.toFixed(1)).join(', ')}. A question takes ${ofTags} ms with ${classes.length} tags, and ${ofClasses} ms with as many classes.`,
  );
}
