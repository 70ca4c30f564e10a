// How often the classes that the page offers first hold the true one, on the rows that the learner asks about.

import { basename } from 'node:path';
import { parseArgs } from 'node:util';
import { createInterview } from '../src/index.ts';
import { openEncoder } from '../src/node.ts';
import { readTask } from './labels/tasks.ts';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { embed: { type: 'string' }, runs: { type: 'string', default: '3' } },
});
if (positionals.length === 0) {
  console.error('Usage: npm run bench:suggestions -- TASK.csv… [--embed MODEL] [--runs N]');
  process.exit(2);
}
const [FIRST, LAST] = [51, 200];
const encoder = values.embed === undefined ? {} : await openEncoder(values.embed);

for (const path of positionals) {
  const { cells, labels } = readTask(path);
  const rows = cells.map(([text]) => ({ text }));
  const shares: number[] = [];
  for (let seed = 0; seed < Number(values.runs); seed++) {
    const interview = createInterview(rows, {
      text: 'text',
      classes: [...new Set(labels)],
      seed,
      budget: LAST,
      ...encoder,
    });
    let [asked, hits] = [0, 0];
    for (let question = await interview.next(); question; question = await interview.next()) {
      if (++asked >= FIRST && (await interview.suggestions(question)).includes(labels[question.index])) hits++;
      await interview.answer(question, labels[question.index]);
    }
    shares.push((100 * hits) / (LAST - FIRST + 1));
  }
  const mean = shares.reduce((total, share) => total + share) / shares.length;
  console.log(
    `${basename(path, '.csv')}: ${mean.toFixed(1)}% of questions ${FIRST} to ${LAST} (${shares.map((share) => share.toFixed(0)).join(', ')})`,
  );
}
