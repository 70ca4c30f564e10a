// What guesses teach, how wide a count's ranges are, and what weighted draws save. docs/benchmarks.md gives the protocols.

import { basename } from 'node:path';
import { parseArgs } from 'node:util';
import { PLANNING } from '../src/certify/planning/settings.ts';
import { ask, audit, count, learn, predict, type Rule } from '../src/index.ts';
import * as LEARNER from '../src/learn/tokens/settings.ts';
import { readTask } from './labels/tasks.ts';

const text = { type: 'string' } as const;
const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { runs: text, set: { ...text, multiple: true, default: [] } },
});
const [what, ...paths] = positionals;
const runs = Number(values.runs ?? 5);
for (const change of values.set) {
  const [group, name, value] = change.split(/[.=](?=\D)|=/);
  Reflect.set(Reflect.get({ ...LEARNER, PLANNING }, group), name, Number(value));
}

type Row = Record<string, string>;

const mean = (numbers: readonly number[]): number => numbers.reduce((sum, one) => sum + one, 0) / numbers.length;
const percent = (share: number): string => `${(100 * share).toFixed(1)}%`;
const truthOf = (row: Row): string => row.label;
const errorOf = (rule: Rule, rows: readonly Row[]): number =>
  mean(rows.map((row) => Number(predict(rule, row) !== row.label)));

async function meanOverSeeds(measure: (seed: number) => Promise<number>): Promise<number> {
  const results: number[] = [];
  for (let seed = 0; seed < runs; seed++) results.push(await measure(seed));
  return mean(results);
}

/** The error of a model on a quarter of the rows, which it has not seen. Each run holds out another quarter. */
async function teaching(rows: readonly Row[]): Promise<string> {
  const guess = Object.keys(rows[0]).filter((name) => name.startsWith('guess'));
  const guesses = { guess, ...('confidence' in rows[0] && { guessConfidence: 'confidence' }) };
  const base = { text: 'text', form: 'model' } as const;
  const errorAfter = (learned: (pool: Row[], seed: number) => Promise<{ rule: Rule }>): Promise<string> =>
    meanOverSeeds(async (seed) => {
      const [pool, held] = [false, true].map((isHeld) => rows.filter((_, at) => ((at + seed) % 4 === 0) === isHeld));
      return errorOf((await learned(pool, seed)).rule, held);
    }).then(percent);
  const vote = (row: Row): string => guess.map((name) => row[name]).sort()[guess.length >> 1];
  return [
    `50 answers ${await errorAfter((pool, seed) => ask(pool, { ...base, seed, budget: 50 }, truthOf))}`,
    `the guesses as labels ${await errorAfter(async (pool) =>
      learn(
        pool.map((row) => ({ ...row, vote: vote(row) })),
        { ...base, label: 'vote' },
      ),
    )}`,
    `the guesses alone ${await errorAfter(async (pool) => learn(pool, { ...base, ...guesses }))}`,
    `both ${await errorAfter((pool, seed) => ask(pool, { ...base, ...guesses, seed, budget: 50 }, truthOf))}`,
  ].join(', ');
}

const ANSWERS = 600;

/** The textbook range is the normal one, from as many random labels. */
async function counting(rows: readonly Row[]): Promise<string> {
  const share = mean(rows.map(({ label }) => Number(label === rows[0].label)));
  const textbook = 2 * 1.96 * Math.sqrt((share * (1 - share)) / ANSWERS);
  let holding = 0;
  const width = await meanOverSeeds(async (seed) => {
    const { shares } = await count(rows, { text: 'text', budget: ANSWERS, seed }, truthOf);
    const { lower, upper } = shares.find((one) => one.class === rows[0].label) ?? { lower: 0, upper: 1 };
    if (lower <= share && share <= upper) holding++;
    return upper - lower;
  });
  return `width ${percent(width)}, textbook ${percent(textbook)}, ratio ${(width / textbook).toFixed(2)}, holds ${holding} of ${runs}`;
}

/** The rule has 1/1.6 of the errors that its target allows. */
async function auditing(rows: readonly Row[]): Promise<string> {
  const input = 'score' in rows[0] ? { score: 'score' } : { text: 'text' };
  const { rule } = learn(
    rows.map((row, at) => ({ ...row, given: at < 200 ? row.label : '' })),
    { ...input, label: 'given' },
  );
  const accuracy = Number((1 - 1.6 * errorOf(rule, rows)).toFixed(3));
  const labels = (): Promise<number> =>
    meanOverSeeds(async (seed) => (await audit(rule, rows, { accuracy, seed }, truthOf)).labelsUsed);
  const [weighted, { closestWeight }] = [await labels(), PLANNING];
  PLANNING.closestWeight = 1;
  const uniform = await labels();
  PLANNING.closestWeight = closestWeight;
  return `target ${percent(accuracy)}, uniform ${uniform.toFixed(0)}, weighted ${weighted.toFixed(0)}, saving ${percent(1 - weighted / uniform)}`;
}

const measure = new Map(Object.entries({ teaching, counting, auditing })).get(what);
if (measure === undefined || paths.length === 0) {
  console.error(
    'Usage: npm run bench:measuring -- teaching|counting|auditing TASK.csv… [--runs N] [--set PLANNING.closestWeight=4]…',
  );
  process.exit(2);
}
for (const path of paths) {
  const { columns, cells, labels } = readTask(path);
  const rows = cells.map(
    (row, id): Row => ({
      id: String(id),
      label: labels[id],
      ...Object.fromEntries(columns.map((name, at) => [name, row[at]])),
    }),
  );
  console.log(`${basename(path, '.csv').padEnd(22)}${await measure(rows)}`);
}
