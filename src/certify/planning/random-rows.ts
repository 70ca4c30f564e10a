import { randomIndex, randomStream } from '../../base/math/random.ts';
import type { Dataset } from '../../data/dataset/dataset.ts';
import type { RowRequest } from '../../learn/learner.ts';

/**
 * Questions at a cut-off's boundary say little about its error, and close calls little about where a band may end. So for
 * those, every second question is a random row. `turn` is the number of answers before the first of `requests`.
 */
export function withRandomRows(
  requests: readonly RowRequest[],
  taken: ReadonlySet<number>,
  turn: number,
  { pool, rowCount, setAside }: Dataset,
  seed: number,
): RowRequest[] {
  const inBatch = new Set(requests.map(({ row }) => row));
  return requests.map((request, slot) => {
    if ((turn + slot) % 2 === 0) return request;
    const row = pool.rowAt(randomIndex(randomStream(seed, 'random row', turn + slot), pool.usableCount));
    if (row >= rowCount || setAside?.[row] || taken.has(row) || inBatch.has(row)) return request;
    inBatch.add(row);
    return { row, reason: 'random' };
  });
}
