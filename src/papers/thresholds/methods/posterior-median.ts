// The rank midpoint under label flips: every cut of the pool is weighed by the labels that it gets wrong.

import { sum } from '../../../base/math/dense.ts';
import type { ScorePool } from '../../../data/dataset/score-pool.ts';
import type { Learned } from '../../../learn/learner.ts';
import { cutoffRule } from '../../../rule/rule.ts';
import { cutoffAtRank, type ScoredAnswer } from './gap.ts';

/** Relative to the best cut, since powers of the odds soon underflow. At no noise, only the best cuts count. */
export function cutWeights(mistakes: readonly number[], noise: number): number[] {
  const fewest = mistakes.reduce((a, b) => Math.min(a, b));
  return mistakes.map((count) => (noise / (1 - noise)) ** (count - fewest));
}

/** The cuts between two neighbouring labelled scores, which all make the same mistakes. */
interface Stretch {
  readonly firstRank: number;
  readonly cuts: number;
  readonly mistakes: number;
}

function stretchesOf(pool: ScorePool, points: readonly ScoredAnswer[], lowerClass: string): Stretch[] {
  const stretches: Stretch[] = [];
  let mistakes = points.filter(({ label }) => label === lowerClass).length;
  let firstRank = 0;
  points.forEach(({ score, label }, at) => {
    if (score !== points[at - 1]?.score) {
      stretches.push({ firstRank, cuts: pool.countBelow(score) - firstRank + 1, mistakes });
      firstRank = pool.countAtMost(score);
    }
    mistakes += label === lowerClass ? -1 : 1;
  });
  return [...stretches, { firstRank, cuts: pool.sorted.length - firstRank + 1, mistakes }];
}

/** `points` hold two classes. The one that lies above is whichever has the greater total weight. */
export function posteriorMedianRule(pool: ScorePool, points: readonly ScoredAnswer[], noise: number): Learned {
  const classes = [...new Set(points.map(({ label }) => label))].sort();
  const stretches = stretchesOf(pool, points, classes[0]);
  const both = cutWeights(
    [...stretches.map(({ mistakes }) => mistakes), ...stretches.map(({ mistakes }) => points.length - mistakes)],
    noise,
  );
  const [forward, backward] = [0, stretches.length].map((start) =>
    stretches.map(({ cuts }, at) => cuts * both[start + at]),
  );
  const [masses, below, above] =
    sum(forward) >= sum(backward) ? [forward, classes[0], classes[1]] : [backward, classes[1], classes[0]];

  let remaining = sum(masses) / 2;
  let at = 0;
  while (remaining > masses[at]) remaining -= masses[at++];
  const { firstRank, cuts } = stretches[at];
  const position = firstRank + Math.max(0, Math.min(cuts - 1, (cuts * remaining) / masses[at] - 0.5));
  const cutoff = cutoffAtRank(pool, position);
  if (cutoff !== undefined) return { rule: cutoffRule(pool.column, cutoff, above, below), warnings: [] };
  const everywhere = position < pool.sorted.length / 2 ? above : below;
  const warning = 'The labels fit no cut-off better than a constant, so this rule separates nothing. Add labels.';
  return { rule: cutoffRule(pool.column, 0, everywhere, everywhere), warnings: [warning] };
}
