import type { Dataset } from '../../dataset/dataset.ts';
import type { Entry } from '../../journal/answer-log.ts';
import { randomIndex, randomStream } from '../../math/random.ts';
import type { RowRequest } from './agenda.ts';
import { OPENING } from './schedule.ts';
import type { TargetPlan } from './target.ts';

/**
 * Questions at a cut-off's boundary say little about its error, and close calls little about where a band may end. So after
 * the opening every second one is a random row.
 */
export function withRandomRows(
  requests: readonly RowRequest[],
  entries: readonly Entry[],
  { pool, rowCount, given }: Dataset,
  { seed, method, abstain }: TargetPlan,
): RowRequest[] {
  if ((pool.kind !== 'cutoff' && !abstain) || method.learner.outlook === undefined) return [...requests];
  const taken = new Set([...entries, ...requests].map(({ row }) => row));
  return requests.map((request, slot) => {
    const turn = entries.length + slot;
    if (given.size + turn < OPENING[pool.kind] || turn % 2 === 0) return request;
    const random = randomStream(seed, 'random row', turn);
    const row =
      pool.kind === 'cutoff'
        ? pool.rowAt(randomIndex(random, pool.sorted.length))
        : pool.rowAt(randomIndex(random, pool.rowCount));
    if (row >= rowCount || taken.has(row) || given.has(row)) return request;
    taken.add(row);
    return { row, reason: 'random' };
  });
}
