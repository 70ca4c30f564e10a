import type { ScorePool } from '../../data/dataset/score-pool.ts';
import { type CutoffRule, cutoffRule } from '../../rule/rule.ts';
import type { Beliefs, OperatingPoint } from '../beliefs.ts';
import type { Posterior } from './posterior.ts';
import { tiesAt } from './ranks.ts';
import { readableCutoff } from './readable-cutoff.ts';

/** Each operating point calls this many times more rows positive than the one before. */
const GROWTH = 1.02;

const MOST_KEPT = 20_000;

/** The posterior is about the first of the two classes, which is the positive one. */
export function cutoffBeliefs(
  pool: ScorePool,
  rule: CutoffRule,
  [positive, negative]: readonly [string, string],
  { chanceAt }: Posterior,
): Beliefs {
  const { sorted, column } = pool;
  const size = sorted.length;
  const isConstant = rule.above === rule.below;
  const isAbove = isConstant
    ? chanceAt(Math.floor(0.95 * size)) >= chanceAt(Math.floor(0.05 * size))
    : rule.above === positive;
  const rankOf = (fromPositiveEnd: number): number => (isAbove ? size - 1 - fromPositiveEnd : fromPositiveEnd);

  const steps: { count: number; truePositive: number }[] = [];
  for (let count = 0, truePositive = 0; count < size; ) {
    const ties = tiesAt(pool, rankOf(Math.min(size - 1, Math.floor(count * GROWTH))));
    const next = isAbove ? size - ties.start : ties.end;
    truePositive += (next - count) * chanceAt(rankOf((count + next) >>> 1));
    count = next;
    steps.push({ count, truePositive });
  }
  const positives = steps[steps.length - 1].truePositive;
  const expect = ({ count, truePositive }: (typeof steps)[number]): Beliefs['expected'] => ({
    predictedPositive: count,
    truePositive,
    correct: size - positives - count + 2 * truePositive,
  });
  const operatingPoints = steps.slice(0, -1).map((step): OperatingPoint => {
    const cut = isAbove ? size - step.count : step.count;
    return { ...expect(step), setting: readableCutoff(sorted[cut - 1], sorted[cut]) };
  });
  const below = pool.countBelow(rule.cutoff);
  const called = isConstant ? (rule.above === positive ? size : 0) : isAbove ? size - below : below;
  // Scores are often tied, and a chance is a sum over hundreds of curves.
  const chances = new Map<number, number>();
  return {
    rule,
    expected: expect(steps.findLast(({ count }) => count <= called) ?? { count: 0, truePositive: 0 }),
    rows: pool.rowCount,
    positives,
    adjustable: cutoffRule(column, rule.cutoff, isAbove ? positive : negative, isAbove ? negative : positive),
    operatingPoints,
    classes: [positive, negative],
    chancesOf(row) {
      const score = pool.scores[row];
      const chance = chances.get(score) ?? (Number.isNaN(score) ? positives / size : chanceAt(pool.countBelow(score)));
      if (chances.size < MOST_KEPT) chances.set(score, chance);
      return [chance, 1 - chance];
    },
  };
}
