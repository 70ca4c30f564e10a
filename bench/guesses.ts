// The answers that it takes to mend a column of guesses, beside those of PAC labels. docs/benchmarks.md gives the protocol.

import { basename } from 'node:path';
import { parseArgs } from 'node:util';
import { randomIndex, randomStream } from '../src/base/math/random.ts';
import { PLANNING } from '../src/certify/planning/settings.ts';
import { type JournalRecord, label } from '../src/index.ts';
import { readTask } from './labels/tasks.ts';

/** At 95% accuracy and 95% confidence, as means of 5 seeds. */
const PAC_LABELS: Record<string, number> = {
  banking_gpt: 920,
  imagenet_v2: 6121,
  media_bias: 2097,
  misinfo_headlines: 1518,
  newsgroups: 1363,
};

const text = { type: 'string' } as const;
const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { runs: text, guesses: text, set: { ...text, multiple: true, default: [] }, 'no-text': { type: 'boolean' } },
});
if (positionals.length === 0) {
  console.error('Usage: npm run bench:guesses -- TASK.csv… [--runs N] [--no-text] [--set tableErrorFactor=1]…');
  console.error('       [--guesses none|random|constant|opposite], which replaces those of the table');
  process.exit(2);
}
for (const change of values.set) Reflect.set(PLANNING, change.split('=')[0], Number(change.split('=')[1]));

/** Guesses that say nothing, or that are wrong on every row. */
function madeUp(kind: string, labels: readonly string[]): string[] {
  const [classes, random] = [[...new Set(labels)], randomStream('guesses')];
  return labels.map((truth) => {
    const choices = kind === 'constant' ? [classes[0]] : classes.filter((name) => kind === 'random' || name !== truth);
    return choices[randomIndex(random, choices.length)];
  });
}

const ratios: number[] = [];
for (const path of positionals) {
  const { columns, cells, labels } = readTask(path);
  const made = values.guesses === undefined ? undefined : madeUp(values.guesses, labels);
  const rows = cells.map((row, id) => ({
    id,
    made: made?.[id],
    ...Object.fromEntries(columns.map((name, at) => [name, row[at]])),
  }));
  const own = {
    guess: columns.filter((name) => name.startsWith('guess')),
    guessConfidence: columns.find((name) => name === 'confidence'),
  };
  const guesses = values.guesses === 'none' ? {} : made ? { guess: 'made' } : own;
  const input = columns.includes('text') && !values['no-text'] ? { text: 'text' } : {};
  const [runs, start] = [[] as string[], performance.now()];
  let total = 0;
  for (let seed = 0; seed < Number(values.runs ?? 5); seed++) {
    const journal: JournalRecord[] = [];
    const options = {
      ...input,
      ...guesses,
      accuracy: 0.95,
      seed,
      onRecord: (record: JournalRecord) => void journal.push(record),
    };
    const { labelsUsed, predictions, certificate } = await label(rows, options, ({ id }) => labels[id]);
    if (certificate.verdict !== 'met') throw new Error(`${path} was not certified with the seed ${seed}.`);
    const right = predictions.filter((name, row) => name === labels[row]).length / labels.length;
    const before = journal.findIndex(({ type }) => type === 'attempt');
    runs.push([labelsUsed, before - 2, certificate.draws, certificate.attempt, right.toFixed(3)].join('/'));
    total += labelsUsed;
  }
  const [name, mean] = [basename(path, '.csv'), total / runs.length];
  const ratio = made ? Number.NaN : mean / PAC_LABELS[name];
  if (ratio > 0) ratios.push(ratio);
  const seconds = ((performance.now() - start) / 1000 / runs.length).toFixed(1);
  console.log(
    `${name.padEnd(22)}mean ${mean.toFixed(0)}${ratio > 0 ? `, ratio ${ratio.toFixed(3)}` : ''}, ${seconds} s a run`,
  );
  console.log(`  answers/before the freeze/draws/attempt/true accuracy: ${runs.join(' ')}`);
}
if (ratios.length > 0)
  console.log(`Geometric mean of the ratios: ${(ratios.reduce((a, b) => a * b) ** (1 / ratios.length)).toFixed(3)}`);
