import { countAtMost, firstAtLeast } from '../math/order.ts';
import { numberColumns } from '../rule/rule.ts';
import type { Pool } from './dataset.ts';
import type { TokenPool } from './token-pool.ts';

/** Enough to place a number within a percent. */
const SAMPLED_ROWS = 10_000;

const sortedColumns = new WeakMap<TokenPool, Float64Array[]>();

/** For each number column, an even sample of the numbers that its rows hold, ascending. The file's order does not matter. */
export function sortedNumbers(pool: TokenPool): Float64Array[] {
  const known = sortedColumns.get(pool);
  if (known) return known;
  const count = Math.min(SAMPLED_ROWS, pool.rowCount);
  const rows = Array.from({ length: count }, (_, at) =>
    pool.numbersOf(pool.groupOfRow[pool.rowAt(Math.floor((at * pool.rowCount) / count))]),
  );
  const columns = numberColumns(pool.input).map((_, column) =>
    Float64Array.from(rows, (numbers) => numbers[column])
      .filter((number) => !Number.isNaN(number))
      .sort(),
  );
  sortedColumns.set(pool, columns);
  return columns;
}

/** The share of `sorted` that is less than a number, with equal ones counted half. */
export function placeAmong(sorted: Float64Array, number: number): number {
  return (firstAtLeast(sorted, number) + countAtMost(sorted, number) + 1) / (2 * sorted.length + 2);
}

/** The shares of the rows whose number is less, and is at most this row's. Undefined unless the row has a number in that column, and the rule reads it as one of its `numbers`. */
export function placeOfNumber(pool: Pool, row: number, name: string): [number, number] | undefined {
  if (pool.kind !== 'tokens') return undefined;
  const column = numberColumns(pool.input).indexOf(name);
  const number = pool.numbersOf(pool.groupOfRow[row])[column] ?? Number.NaN;
  const sorted = sortedNumbers(pool)[column];
  if (Number.isNaN(number) || sorted.length === 0) return undefined;
  return [firstAtLeast(sorted, number) / sorted.length, countAtMost(sorted, number) / sorted.length];
}
