import type { Dataset } from '../../dataset/dataset.ts';
import type { Entry } from '../../journal/answer-log.ts';
import { randomIndex, randomStream } from '../../math/random.ts';
import type { RowRequest } from './agenda.ts';
import type { LearnPlan } from './learn.ts';
import { OPENING } from './schedule.ts';

/** Questions at a cut-off's boundary say little about its error, so after the opening every second one is a random row. */
export function withRandomRows(
  requests: readonly RowRequest[],
  entries: readonly Entry[],
  { pool, rowCount, given }: Dataset,
  { seed, method }: LearnPlan,
): RowRequest[] {
  if (pool.kind !== 'cutoff' || method.learner.outlook === undefined) return [...requests];
  const taken = new Set([...entries, ...requests].map(({ row }) => row));
  return requests.map((request, slot) => {
    const turn = entries.length + slot;
    if (given.size + turn < OPENING.cutoff || turn % 2 === 0) return request;
    const row = pool.rowAt(randomIndex(randomStream(seed, 'random row', turn), pool.sorted.length));
    if (row >= rowCount || taken.has(row) || given.has(row)) return request;
    taken.add(row);
    return { row, reason: 'random' };
  });
}
