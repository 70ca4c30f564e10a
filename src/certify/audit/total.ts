// A confidence sequence for the total of a value from -1 to 1 for each row, which is scored from 0 to 1. The total is over
// t just if the hits outnumber the misses once t more misses are added, so it uses the betting test with a target of a half.

import { sum } from '../../base/math/dense.ts';
import { firstWhere } from '../../base/math/order.ts';
import type { Score } from './betting.ts';
import { type Bets, endsPassing, hitsIn, mirrored, missesIn, passes, ShareTest, type TestDesign } from './betting.ts';
import type { MetricTest } from './metric-test.ts';

/** The best stake depends on how often the value is 0, which differs from class to class, so the wealth is spread widely. */
export const TOTAL_BETS: Bets = [
  [0.9, 0.2],
  [0.5, 0.25],
  [0.25, 0.25],
  [0.11, 0.2],
  [0.04, 0.1],
];

export interface Range {
  readonly estimate: number;
  readonly lower: number;
  readonly upper: number;
}

/** The scores of a row that gains 1 if `is` holds and loses 1 if `was` does. A skip leaves either open. */
export function differenceScores(is: boolean | undefined, was: boolean | undefined): [worst: number, best: number] {
  return [(1 + Number(is ?? false) - Number(was ?? true)) / 2, (1 + Number(is ?? true) - Number(was ?? false)) / 2];
}

/** The total over a test's whole frame, from its draws. The range holds it, whenever one looks, but for a chance of `delta`. */
export function totalOf(
  test: MetricTest,
  scoresOf: (row: number) => readonly [worst: Score, best: Score],
  { delta, bets }: Pick<TestDesign, 'delta' | 'bets'>,
): Range {
  const { drawn, weights, setup } = test;
  const design = { ...setup.design, bets, betsFollowOdds: false, delta: delta / 2, anchor: 0.5 };
  const scores = Array.from(drawn, scoresOf);
  const [worsts, bests] = [scores.map(([worst]) => worst), scores.map(([, best]) => mirrored(best))];
  const [lower, upper] = [leastTotal(worsts, weights, design), -leastTotal(bests, weights, design)];
  // The bounds cross only if one of them is wrong, and then neither is known to be the right one.
  const [low, high] = [Math.min(lower, upper), Math.max(lower, upper)];
  const values = scores.map(([worst, best]) => (worst === best ? hitsIn(worst) - missesIn(worst) : 0));
  const estimate = sum(test.drawnFor().map((rows, at) => rows * values[at]));
  return { estimate: Math.max(low, Math.min(high, estimate)), lower: low, upper: high };
}

function leastTotal(scores: readonly Score[], weights: readonly number[], design: TestDesign): number {
  const { rows } = design;
  // Equal numbers of hits and misses are added too, since the test never passes without a hit.
  const isOver = (total: number): boolean =>
    (design.keepsPeak ? passes : endsPassing)(
      new ShareTest(0.5, { ...design, known: { hits: rows + 1, misses: rows + 1 + total } }, true),
      scores,
      weights,
    );
  return firstWhere(2 * rows, (step) => !isOver(step - rows)) - rows;
}
