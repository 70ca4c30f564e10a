// The passive rules of Helmbold and Long (2012), as cut-offs that can be saved.

import type { ScorePool } from '../../../data/dataset/score-pool.ts';
import type { Learned, Learner } from '../../../learn/learner.ts';
import { cutoffRule } from '../../../rule/rule.ts';
import type { PaperOptions } from '../../paper-method.ts';
import { byScore, cutoffAtRank, findGap, halfway, requireScored, type ScoredAnswer } from './gap.ts';
import { posteriorMedianRule } from './posterior-median.ts';

type CutInGap = (pool: ScorePool, low: number, high: number) => number;

/** The middle of the gap, measured in rows of the pool. */
export const rankMidpoint: CutInGap = (pool, low, high) =>
  cutoffAtRank(pool, (pool.countAtMost(low) + pool.countBelow(high)) / 2) as number;

/** Cuts the gap between the classes. With one class there is no gap, and the rule is constant. */
export function ruleInGap(pool: ScorePool, points: readonly ScoredAnswer[], cut: CutInGap): Learned {
  requireScored(points);
  const gap = findGap(points);
  if (gap === undefined) return { rule: cutoffRule(pool.column, 0, points[0].label, points[0].label), warnings: [] };
  const [low, high] = gap;
  return { rule: cutoffRule(pool.column, cut(pool, low.score, high.score), high.label, low.label), warnings: [] };
}

/** The geometric midpoint, which has the greatest margin and ignores the unlabeled rows. */
export function createMidpointLearner(pool: ScorePool): Learner {
  return {
    next: () => [],
    rule: ({ answers }) => ruleInGap(pool, byScore(pool, answers), (_, low, high) => halfway(low, high)),
  };
}

export function createRankMidpointLearner(pool: ScorePool, { noise }: PaperOptions): Learner {
  return {
    next: () => [],
    rule({ answers }) {
      const points = byScore(pool, answers);
      const isMixed = points.some(({ label }) => label !== points[0].label);
      return noise !== undefined && isMixed
        ? posteriorMedianRule(pool, points, noise)
        : ruleInGap(pool, points, rankMidpoint);
    },
  };
}
