import type { ScorePool } from '../../data/dataset/score-pool.ts';
import type { Observation } from './curve.ts';
import { tiesAt } from './ranks.ts';

/** The ranks from `start` up to `end` lie between all the labels of one class and all those of the other. */
export interface CleanGap {
  readonly start: number;
  readonly end: number;
  readonly yesAbove: boolean;
}

/** Undefined unless some cut-off fits every label, with both classes seen. `observations` ascend by rank. */
export function cleanGap(pool: ScorePool, observations: readonly Observation[]): CleanGap | undefined {
  const change = observations.findIndex(({ yes }) => yes !== observations[0].yes);
  if (change < 0) return undefined;
  const { rank: end, yes: yesAbove } = observations[change];
  const { end: start } = tiesAt(pool, observations[change - 1].rank);
  const isClean = start <= end && observations.slice(change).every(({ yes }) => yes === yesAbove);
  return isClean ? { start, end, yesAbove } : undefined;
}
