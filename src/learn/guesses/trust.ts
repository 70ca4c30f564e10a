// How far the answers bear the guesses out: a logistic regression for the chance that a row's leading guess is right.
// It is conditional on all that steers the questions, so it holds for the other rows although the answered ones were chosen.

import { fitLogistic, logitOf, type Prior, sigmoid, type Trial } from '../../base/math/logistic.ts';
import type { Guesses, LabelledAnswer } from '../learner.ts';
import { leadsOf } from './leads.ts';
import { TRUST } from './settings.ts';

export interface Trust {
  /** The log chance of the answers under it. */
  readonly logEvidence: number;
  /** The row must have a guess. `believed` is a learner's chance for that class, if the trust was fitted beside a learner. */
  chanceRight(row: number, believed?: number): number;
}

/** An answer for a row that has a guess, with the chance that a learner gave that guess before it saw the answer. */
export interface Checked extends Pick<LabelledAnswer, 'row' | 'label'> {
  readonly believed?: number;
}

/**
 * The effect of confidence bends at these log odds of its rank. The questions crowd at the low end, and with one slope
 * they would speak for the high end too.
 */
const KNOTS = [-Infinity, -2, -1, 0, 1, Infinity];

const [BASE, LEARNER, MISSING, CONFIDENCE, BENDS] = [0, 1, 2, 3, 4];
const GUESSERS = BENDS + KNOTS.length - 1;

/** No learner or rank is taken to be surer than this. */
const SUREST = 0.995;
const logOdds = (chance: number): number => logitOf(Math.max(1 - SUREST, Math.min(SUREST, chance)));

export function fitTrust(guesses: Guesses, checked: readonly Checked[]): Trust {
  const { picks, ranks } = guesses;
  const { classes, ofRow, classOf, guessOf } = leadsOf(guesses);
  // A learner's chance is measured from that of a learner which knows nothing, so that the base means the same with it and without.
  const ignorant = logOdds(1 / Math.max(2, classes.length));
  const priors: Prior[] = [
    TRUST.base,
    TRUST.learner,
    TRUST.other,
    TRUST.confidence,
    ...KNOTS.slice(1).map(() => TRUST.bend),
  ];
  priors.push(...picks.map(() => TRUST.agreement), ...classes.map(() => TRUST.other));

  function featuresOf(row: number, believed: number | undefined): Trial['features'] {
    const features: [number, number][] = [
      [BASE, 1],
      [GUESSERS + picks.length + ofRow[row] - 1, 1],
    ];
    if (believed !== undefined) features.push([LEARNER, logOdds(believed) - ignorant]);
    const rank = ranks?.[row] ?? 0.5;
    if (Number.isNaN(rank)) features.push([MISSING, 1]);
    else if (ranks) {
      const odds = logOdds(rank);
      const within = (value: number, at: number): number => Math.max(KNOTS[at], Math.min(KNOTS[at + 1], value));
      features.push([CONFIDENCE, odds]);
      for (let at = 0; at < KNOTS.length - 1; at++)
        if (within(odds, at) !== within(0, at)) features.push([BENDS + at, within(odds, at) - within(0, at)]);
    }
    picks.forEach((_, guesser) => {
      if ((guessOf(guesser, row) ?? classOf(row)) !== classOf(row)) features.push([GUESSERS + guesser, -1]);
    });
    return features;
  }

  const { weights, logEvidence } = fitLogistic(
    checked.map(({ row, label, believed }) => ({
      isSuccess: label === classOf(row),
      features: featuresOf(row, believed),
    })),
    priors,
  );
  return {
    logEvidence,
    chanceRight: (row, believed) =>
      sigmoid(featuresOf(row, believed).reduce((total, [at, value]) => total + weights[at] * value, 0)),
  };
}
