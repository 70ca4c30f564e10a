// What the learner of matches is given, and what it gives.

import type { Review } from '../../data/records/matching.ts';
import type { Links } from '../../data/records/records.ts';
import type { MatchWeights } from '../../rule/matcher/weights.ts';
import type { Learner } from '../learner.ts';

export interface PairAnswer {
  readonly rows: readonly [number, number];
  /** It is undefined for a skip. */
  readonly isSame: boolean | undefined;
}

export type { Review };

export interface MatchEvidence {
  /** In order, at most one for each pair. */
  readonly pairs: readonly PairAnswer[];
  readonly reviews: readonly Review[];
}

export interface MatchOptions {
  readonly seed: number;
  /** With two tables: no record has two matches. Unless it is set, the learner works that out. */
  readonly oneToOne?: boolean;
  /** The weights of a saved matcher. Answers are then obeyed, and teach nothing. */
  readonly weights?: MatchWeights;
  /** With one table: each row's earlier cluster, or 0 for a new row. Earlier clusters are never split or joined, unless an answer says so. */
  readonly earlierClusters?: Int32Array;
  onProgress?(sentence: string): void;
}

/** For each row, what is believed of its matches. It steers the questions and proves nothing. */
export interface MatchBeliefs {
  /** The expected share of its predicted matches that are false. It is 0 if it has none. */
  readonly falseShares: Float32Array;
  /** The expected share of its true matches that are not predicted, counting 0 where it has none. */
  readonly missedShares: Float32Array;
}

export interface LearnedMatches {
  readonly weights: MatchWeights;
  /** They obey the answers. */
  readonly links: Links;
  /** Whole sentences for the person who will use the matches. */
  readonly warnings: readonly string[];
  /** The believed chance that any two rows are the same. */
  chanceOf(one: number, other: number): number;
  /** What each compared column adds to their log odds, and last what all else does. */
  pointsOf(one: number, other: number): number[];
  beliefs(): MatchBeliefs;
}

/** It asks about pairs, by the index that `pairQuestion` gives. It needs no answer to give a rule. */
export type MatchLearner = Pick<Learner<MatchEvidence, LearnedMatches>, 'next' | 'rule'>;
