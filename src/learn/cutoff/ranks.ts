import { firstAtLeast, firstWhere } from '../../base/math/order.ts';
import type { ScorePool } from '../../data/dataset/score-pool.ts';

/** The ranks from `start` up to but not including `end`. */
export interface Stretch {
  readonly start: number;
  readonly end: number;
}

/** The ranks that hold the same score as this one. */
export function tiesAt({ sorted }: ScorePool, rank: number): Stretch {
  const score = sorted[rank];
  const start = sorted[rank - 1] === score ? firstAtLeast(sorted, score) : rank;
  const end = sorted[rank + 1] === score ? firstRankWhere(rank, sorted.length, (at) => sorted[at] > score) : rank + 1;
  return { start, end };
}

/** The stretches that have no label, in order. `labels` ascend by rank, and two on one score leave an end before its start. */
export function stretchesBetween(pool: ScorePool, labels: readonly { readonly rank: number }[]): Stretch[] {
  const starts = [0, ...labels.map(({ rank }) => tiesAt(pool, rank).end)];
  return starts.map((start, at) => ({ start, end: labels[at]?.rank ?? pool.sorted.length }));
}

/** The first rank from `start` that passes a test which, once passed, stays passed; `end` if none before it does. */
export function firstRankWhere(start: number, end: number, passes: (rank: number) => boolean): number {
  return start + firstWhere(end - start, (offset) => passes(start + offset));
}

export function distinctAscending(ranks: readonly number[]): number[] {
  return [...new Set(ranks)].sort((one, other) => one - other);
}
