// What one table and two have in common: from a model and the answers, which records match and what to ask.

import type { RecordPool } from '../../data/records/record-pool.ts';
import type { Links } from '../../data/records/records.ts';
import type { Pairs } from './candidates.ts';
import type { Comparisons, Score } from './comparisons.ts';
import type { MatchBeliefs, MatchEvidence, MatchOptions } from './match-learner.ts';
import type { Model } from './model.ts';

export interface Problem {
  readonly pool: RecordPool;
  readonly options: MatchOptions;
  readonly comparisons: Comparisons;
  readonly pairs: Pairs;
}

export interface Solution {
  /** The log odds that two different groups match, given all other pairs. */
  readonly logitOf: Score;
  /** Pairs of groups whose answers are not yet implied, the most useful first. */
  questions(): Iterable<readonly [number, number]>;
  outcome(): { links: Links; chanceOf(one: number, other: number): number; beliefs(): MatchBeliefs };
}

export type Solver = (problem: Problem, model: Model, evidence: MatchEvidence) => Solution;

export const NO_EVIDENCE: MatchEvidence = { pairs: [], reviews: [] };

export function scoresOf({ firsts, seconds }: Pairs, score: Score, onPair?: (done: number) => void): Float32Array {
  const scores = new Float32Array(firsts.length);
  for (let at = 0; at < scores.length; at++) {
    onPair?.(at);
    scores[at] = score(firsts[at], seconds[at]);
  }
  return scores;
}
