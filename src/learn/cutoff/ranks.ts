import { firstAtLeast, firstWhere } from '../../base/math/order.ts';
import type { ScorePool } from '../../data/dataset/score-pool.ts';

/** The ranks from `start` up to but not including `end`, which all hold the same score. */
export interface Ties {
  readonly start: number;
  readonly end: number;
}

export function tiesAt({ sorted }: ScorePool, rank: number): Ties {
  const score = sorted[rank];
  const start = sorted[rank - 1] === score ? firstAtLeast(sorted, score) : rank;
  const end = sorted[rank + 1] === score ? firstRankWhere(rank, sorted.length, (at) => sorted[at] > score) : rank + 1;
  return { start, end };
}

/** The first rank from `start` that passes a test which, once passed, stays passed; `end` if none before it does. */
export function firstRankWhere(start: number, end: number, passes: (rank: number) => boolean): number {
  return start + firstWhere(end - start, (offset) => passes(start + offset));
}

export function distinctAscending(ranks: readonly number[]): number[] {
  return [...new Set(ranks)].sort((one, other) => one - other);
}
