// How many of three slips among a person's first 40 answers the page lists, and how many right answers it lists with them.

import { basename } from 'node:path';
import { parseArgs } from 'node:util';
import { randomIndex, randomStream, shuffle } from '../src/base/math/random.ts';
import { createInterview } from '../src/index.ts';
import { readTask } from './labels/tasks.ts';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { runs: { type: 'string', default: '8' }, answers: { type: 'string', default: '40' } },
});
if (positionals.length === 0) {
  console.error('Usage: npm run bench:slips -- TASK.csv… [--runs N] [--answers N]');
  process.exit(2);
}
const [SLIPS, ROWS, runs, budget] = [3, 5000, Number(values.runs), Number(values.answers)];

for (const path of positionals) {
  const { cells, labels } = readTask(path);
  const rows = cells.slice(0, ROWS).map(([cell]) => ({ cell }));
  const input = rows.every(({ cell }) => Number.isFinite(Number(cell))) ? { score: 'cell' } : { text: 'cell' };
  const classes = [...new Set(labels)];
  let [found, others] = [0, 0];
  for (let seed = 0; seed < runs; seed++) {
    const random = randomStream(seed, 'slips');
    const turns = shuffle([...Array(budget).keys()], random).slice(0, SLIPS);
    const [interview, slipped] = [
      createInterview(rows, { ...input, classes, seed, budget }),
      new Set<number | undefined>(),
    ];
    for (let turn = 0, question = await interview.next(); question; question = await interview.next()) {
      const wrong = classes.filter((name) => name !== labels[question.index]);
      if (turns.includes(turn++)) slipped.add(question.index);
      await interview.answer(
        question,
        slipped.has(question.index) ? wrong[randomIndex(random, wrong.length)] : labels[question.index],
      );
    }
    const { doubts, contradictions } = interview.result();
    const listed = new Set([...doubts, ...contradictions].map(({ index }) => index));
    found += [...listed].filter((index) => slipped.has(index)).length;
    others += [...listed].filter((index) => !slipped.has(index)).length;
  }
  console.log(
    `${basename(path, '.csv')}: ${found} of ${SLIPS * runs} slips listed, with ${(others / runs).toFixed(1)} right answers a run`,
  );
}
