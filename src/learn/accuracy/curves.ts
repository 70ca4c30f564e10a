// How far a learner's sureness can be believed. A curve gives the log odds that an opinion is right as
// offset + slope × sureness, and the held-out labels weigh a grid of such curves by Bayes's rule.

import { softmaxRows, sum } from '../../base/math/dense.ts';
import { sigmoid } from '../../base/math/logistic.ts';

export interface Test {
  readonly sureness: number;
  readonly isRight: boolean;
  /** Set if the row was drawn at random, and unset if the learner chose it. */
  readonly isDrawn: boolean;
  /** Set if it was chosen for lying far from every label. */
  readonly isRemote: boolean;
}

export interface Curve {
  readonly weight: number;
  chanceAt(sureness: number): number;
}

/** The slope's spread is that of its logarithm. The tails are Student's, so that a few draws can overrule a learner that is sure and wrong. */
const PRIOR = { offsetSpread: 0.7, slope: 0.8, slopeSpread: 0.45, freedom: 4 };
/** Where the input says next to nothing of the class, a learner is as sure as ever. These curves have that share of the prior. */
const FLAT = { slopes: [0.02, 0.07, 0.12, 0.17, 0.22, 0.27], share: 0.15 };
/** In spreads from the middle of the prior. */
const GRID = Array.from({ length: 31 }, (_, at) => (at - 15) / 3);
/**
 * A chosen row is harder than its sureness says, so its curve is flatter, and a remote row's is lower too. It counts for a part of a draw, and all such rows
 * together for so many draws at most.
 */
const CHOSEN = { slope: 0.25, remoteness: 0.8, weight: 0.25, draws: 25 };

/** The steps are too fine to matter, and a curve need then be read at few places. */
export const binOf = (sureness: number): number => Math.round(4 * sureness) / 4;

/** Adds up weights by their sureness. */
export function binned(items: readonly (readonly [sureness: number, weight: number])[]): [number, number][] {
  const bins = new Map<number, number>();
  for (const [sureness, weight] of items) {
    const bin = binOf(sureness);
    bins.set(bin, (bins.get(bin) ?? 0) + weight);
  }
  return [...bins].sort(([left], [right]) => left - right);
}

function priorCurves(): { offset: number; slope: number; weight: number }[] {
  const grid = GRID.flatMap((across) =>
    GRID.map((up) => ({
      offset: PRIOR.offsetSpread * across,
      slope: PRIOR.slope * Math.exp(PRIOR.slopeSpread * up),
      weight: (1 + (across ** 2 + up ** 2) / PRIOR.freedom) ** -(PRIOR.freedom / 2 + 1),
    })),
  );
  const each = (sum(grid.map(({ weight }) => weight)) * FLAT.share) / (1 - FLAT.share) / FLAT.slopes.length;
  return [...grid, ...FLAT.slopes.map((slope) => ({ offset: 0, slope, weight: each }))];
}

export function curvesGiven(tests: readonly Test[]): Curve[] {
  const ofChosen = Math.min(CHOSEN.weight, CHOSEN.draws / tests.filter(({ isDrawn }) => !isDrawn).length);
  const [right, wrong] = [true, false].map((outcome) =>
    binned(
      tests
        .filter(({ isRight }) => isRight === outcome)
        .map(({ sureness, isDrawn, isRemote }) =>
          isDrawn ? [sureness, 1] : [CHOSEN.slope * sureness - (isRemote ? CHOSEN.remoteness : 0), ofChosen],
        ),
    ),
  );
  const curves = priorCurves().map(({ offset, slope, weight: prior }) => {
    let logWeight = Math.log(prior);
    for (const [sureness, weight] of right) logWeight += weight * Math.log(sigmoid(offset + slope * sureness));
    for (const [sureness, weight] of wrong) logWeight += weight * Math.log(sigmoid(-offset - slope * sureness));
    return { logWeight, chanceAt: (sureness: number) => sigmoid(offset + slope * sureness) };
  });
  const weights = softmaxRows(
    Float64Array.from(curves, ({ logWeight }) => logWeight),
    curves.length,
  );
  return curves.map(({ chanceAt }, at) => ({ weight: weights[at], chanceAt }));
}
