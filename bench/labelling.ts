// The labels that it takes to certify a whole table, beside a cascade's. docs/benchmarks.md gives the protocol.

import { basename } from 'node:path';
import { parseArgs } from 'node:util';
import { createLabelling, type JournalRecord } from '../src/index.ts';
import { openEncoder } from '../src/node.ts';
import { median } from './command.ts';
import { readTask } from './labels/tasks.ts';

/** BARGAIN_A at 95% accuracy and 95% confidence. */
const CASCADE: Record<string, number> = {
  sms_spam: 472,
  polblogs_links: 473,
  youtube_spam: 687,
  news_sports: 2049,
  snips_intents: 2983,
  clinc_banking: 2351,
  card_fuel: 3612,
  clickbait: 5624,
};

const text = { type: 'string' } as const;
const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { runs: text, embed: text, recall: text },
});
if (positionals.length === 0) {
  console.error('Usage: npm run bench:labelling -- TASK.csv… [--runs N] [--embed MODEL] [--recall CLASS]');
  process.exit(2);
}
const encoder = values.embed === undefined ? {} : await openEncoder(values.embed);
const target = values.recall === undefined ? { accuracy: 0.95 } : { recall: 0.95, positive: values.recall };

const ratios: number[] = [];
for (const path of positionals) {
  const { columns, cells, labels } = readTask(path);
  const rows = cells.map((row, id) => ({ id, ...Object.fromEntries(columns.map((name, at) => [name, row[at]])) }));
  const input =
    columns[0] === 'score' ? { score: 'score' } : columns[0] === 'text' ? { text: columns } : { categories: columns };
  const runs: { used: number; truth: number; attempts: number }[] = [];
  for (let seed = 0; seed < Number(values.runs ?? 10); seed++) {
    let attempts = 0;
    const onRecord = ({ type }: JournalRecord): void => {
      if (type === 'attempt') attempts++;
    };
    const interview = createLabelling(rows, { ...input, ...target, ...encoder, seed, onRecord });
    for (let question = await interview.next(); question; question = await interview.next())
      await interview.answer(question, labels[question.index]);
    const { labelsUsed: used, predictions, certificate } = interview.result();
    if (certificate.verdict !== 'met') throw new Error(`${path} was not certified with the seed ${seed}.`);
    const counted = [...labels.keys()].filter((row) => (values.recall ?? labels[row]) === labels[row]);
    const truth = counted.filter((row) => predictions[row] === labels[row]).length / counted.length;
    runs.push({ used, truth, attempts });
  }
  const name = basename(path, '.csv');
  const mean = runs.reduce((total, { used }) => total + used, 0) / runs.length;
  const ratio = values.recall === undefined ? mean / CASCADE[name] : Number.NaN;
  if (ratio > 0) ratios.push(ratio);
  console.log(
    `${name.padEnd(22)}mean ${mean.toFixed(0)}, median ${median(runs.map(({ used }) => used))}${ratio > 0 ? `, ratio ${ratio.toFixed(2)}` : ''}; ` +
      `under the target ${runs.filter(({ truth }) => truth < 0.95).length} of ${runs.length}`,
  );
  console.log(
    `  used/attempts/true: ${runs.map((run) => `${run.used}/${run.attempts}/${run.truth.toFixed(3)}`).join(' ')}`,
  );
}
if (ratios.length > 0)
  console.log(`Geometric mean of the ratios: ${(ratios.reduce((a, b) => a * b) ** (1 / ratios.length)).toFixed(3)}`);
