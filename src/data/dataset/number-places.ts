import { memoised } from '../../base/math/memoised.ts';
import { countAtMost, firstAtLeast } from '../../base/math/order.ts';
import { numberColumns } from '../../rule/rule.ts';
import type { Pool } from './dataset.ts';
import type { TokenPool } from './token-pool.ts';

/** Enough to place a number within a percent. */
const SAMPLED_ROWS = 10_000;

/** For each number column, an even sample of the numbers that its rows hold, ascending. The file's order does not matter. */
export const sortedNumbers = memoised((pool: TokenPool): Float64Array[] => {
  const count = Math.min(SAMPLED_ROWS, pool.rowCount);
  const rows = Array.from({ length: count }, (_, at) =>
    pool.numbersOf(pool.groupOfRow[pool.rowAt(Math.floor((at * pool.rowCount) / count))]),
  );
  return numberColumns(pool.input).map((_, column) =>
    Float64Array.from(rows, (numbers) => numbers[column])
      .filter((number) => !Number.isNaN(number))
      .sort(),
  );
});

/** The shares of the rows whose number is less, and is at most this row's. Undefined unless the row has a number in that column, and the rule reads it as one of its `numbers`. */
export function placeOfNumber(pool: Pool, row: number, name: string): [number, number] | undefined {
  if (pool.kind !== 'tokens') return undefined;
  const column = numberColumns(pool.input).indexOf(name);
  const number = pool.numbersOf(pool.groupOfRow[row])[column] ?? Number.NaN;
  const sorted = sortedNumbers(pool)[column];
  if (Number.isNaN(number) || sorted.length === 0) return undefined;
  return [firstAtLeast(sorted, number) / sorted.length, countAtMost(sorted, number) / sorted.length];
}
