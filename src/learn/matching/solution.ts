// What one table and two have in common: from a model and the answers, which records match and what to ask.

import type { RecordPool } from '../../data/records/record-pool.ts';
import type { Pairs } from './candidates.ts';
import type { Comparisons, Score } from './comparisons.ts';
import type { LearnedMatches, MatchOptions } from './match-learner.ts';
import type { Model } from './model.ts';

/** Records are linked above these log odds. F1 is best served by a chance of half the F1, so a little under one half. */
export const LINK_AT = -0.35;

/** The believed chance that a record has a match which is no candidate. */
export const UNSEEN = 0.005;

export type Pair = readonly [number, number];

export interface Problem {
  readonly pool: RecordPool;
  readonly options: MatchOptions;
  readonly comparisons: Comparisons;
  readonly pairs: Pairs;
}

export interface Solution {
  readonly model: Model;
  /** The log odds that two different groups match, given all other pairs. */
  logitOf(one: number, other: number): number;
  /** Pairs of groups whose answers are not yet implied, the most useful first. */
  questions(): Iterable<Pair>;
  outcome(): Outcome;
}

export interface Outcome extends Pick<LearnedMatches, 'links' | 'chanceOf' | 'beliefs'> {
  /** How many pairs were called the same and are not linked. */
  readonly unmet: number;
}

/** An answer, as an example to learn from. `one` is the lower group. */
export interface Lesson {
  readonly one: number;
  readonly other: number;
  readonly target: number;
}

export function scoresOf({ firsts, seconds }: Pairs, score: Score, onPair?: (done: number) => void): Float32Array {
  const scores = new Float32Array(firsts.length);
  for (let at = 0; at < scores.length; at++) {
    onPair?.(at);
    scores[at] = score(firsts[at], seconds[at]);
  }
  return scores;
}
