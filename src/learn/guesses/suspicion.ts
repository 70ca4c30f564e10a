// How much a row's guess looks wrong before any label is read. Wrong guesses stand out on this, and random rows do not.

import { sum } from '../../base/math/dense.ts';
import { firstAtLeast } from '../../base/math/order.ts';
import type { Pool } from '../../data/dataset/dataset.ts';
import type { Guesses } from '../learner.ts';
import { leadsOf } from './leads.ts';

/** A number counts as one word for each of these ways to cut its column into equal parts. */
const PARTS = [3, 8];

/**
 * For rows that have a guess, in standard deviations from their mean. It adds up a low confidence, the dissent of other
 * guessers, and an input like those of rows with another guess. It is undefined if none of these tells any rows apart.
 */
export function suspicionOf(pool: Pool, guesses: Guesses, rows: readonly number[]): number[] | undefined {
  const { classOf, guessOf } = leadsOf(guesses);
  const signs = [
    rows.map((row) => (Number.isNaN(guesses.ranks?.[row]) ? -0.5 : -(guesses.ranks?.[row] ?? 0))),
    rows.map((row) => guesses.picks.filter((_, at) => (guessOf(at, row) ?? classOf(row)) !== classOf(row)).length),
    oddnessOf(wordsOf(pool, rows), rows.map(classOf)),
  ].map(standardised);
  return standardised(rows.map((_, at) => sum(signs.map((sign) => sign?.[at] ?? 0))));
}

function standardised(values: readonly number[]): number[] | undefined {
  const mean = sum(values) / values.length;
  const spread = Math.sqrt(sum(values.map((value) => (value - mean) ** 2)) / values.length);
  return spread > 1e-9 ? values.map((value) => (value - mean) / spread) : undefined;
}

function wordsOf(pool: Pool, rows: readonly number[]): (number | string)[][] {
  const numbers = rows.map((row) => Array.from(pool.numbersOf(pool.groupOf(row))));
  const columns = numbers[0].map((_, at) => Float64Array.from(numbers, (own) => own[at]).sort());
  return rows.map((row, at) => [
    ...new Set(pool.termsOf(pool.groupOf(row))),
    ...numbers[at].flatMap((value, column) =>
      PARTS.map(
        (parts) => `${column} ${parts} ${Math.floor((parts * firstAtLeast(columns[column], value)) / rows.length)}`,
      ),
    ),
  ]);
}

/** The share of the rows with the same guess whose words bear it out better. Each row is judged by the others alone. */
function oddnessOf(words: readonly (number | string)[][], guessed: readonly (string | undefined)[]): number[] {
  const holders = new Map<number | string, number>();
  const oddness = words.map(() => 0);
  for (const word of words.flat()) holders.set(word, (holders.get(word) ?? 0) + 1);
  for (const name of new Set(guessed)) {
    const alike = [...guessed.keys()].filter((at) => guessed[at] === name);
    const [share, own] = [alike.length / words.length, new Map<number | string, number>()];
    for (const word of alike.flatMap((at) => words[at])) own.set(word, (own.get(word) ?? 0) + 1);
    const lift = (word: number | string): number =>
      Math.log(((own.get(word) as number) - 1 + 2 * share) / ((holders.get(word) as number) + 1) / share);
    // Rounding keeps ties as ties, whatever the order of the words.
    const supports = alike.map((at) => Math.round((1e6 * sum(words[at].map(lift))) / Math.sqrt(words[at].length || 1)));
    const sorted = Float64Array.from(supports).sort();
    alike.forEach((at, place) => {
      const rank = (firstAtLeast(sorted, supports[place]) + firstAtLeast(sorted, supports[place] + 1)) / 2;
      oddness[at] = 1 - rank / alike.length;
    });
  }
  return oddness;
}
