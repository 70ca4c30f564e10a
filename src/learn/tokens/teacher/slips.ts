// Mistaken labels, or slips, are found by judging each label by what a regression would say without it.

import { addScaled, argMax, softmaxRows } from '../../../base/math/dense.ts';
import type { TokenPool } from '../../../data/dataset/token-pool.ts';
import { doubtsAmong } from '../../doubts.ts';
import { type Answer, type DoubtedLabel, labelled } from '../../learner.ts';
import { SAMPLE, SLIPS } from '../settings.ts';
import type { Examples } from './examples.ts';
import { HOPELESS, Regression } from './regression.ts';

/** What is believed of the labelled groups' labels. */
export interface Slips {
  /** For each, the chance that its label is a slip. It is 0 for a group with several labels, which check each other. */
  readonly chances: Float64Array;
  /** For each, the chance of each class if it is one. */
  readonly others: Float64Array;
  /** The same chances, averaged over all the ways to account for the labels. A few labels do not settle which is best. */
  readonly averaged: Float64Array;
}

/** The scale of the logits and the rate of label noise are fitted to the labels on these grids. */
const SHARPNESSES = [0.5, 0.7, 1, 1.4, 2, 3, 4.5, 7];
const RATES = [0.02, 0.05, 0.1, 0.2];
/** The prior odds of each rate. Hard rows pass for a high one, so it needs more evidence. */
const RATE_ODDS = [1, 1, 0.3, 0.05];

/** Labels are not discounted when there are guesses, since those would outvote the very answers that correct them. */
export function areSlipsTrusted({ classes, groups, guessedGroups }: Examples): boolean {
  return guessedGroups.length === 0 && groups.length >= SLIPS.trustedFrom * classes.length;
}

export function findSlips(examples: Examples): Slips {
  const { token, position, intercept } = examples.variances;
  const judged = {
    ...examples,
    variances: { token: SLIPS.shrinking * token, position: SLIPS.shrinking * position, intercept },
  };
  return judge(examples, heldOutLogits(judged));
}

/** The examples with each label shared out among the classes, by the chance that it is a slip. */
export function allowForSlips(examples: Examples, { chances, others }: Slips): Examples {
  const width = examples.classes.length;
  const shares = examples.shares.slice();
  for (let example = 0; example < chances.length; example++) {
    if (!(chances[example] > 0)) continue;
    for (let at = example * width; at < (example + 1) * width; at++)
      shares[at] += chances[example] * (others[at] - shares[at]);
  }
  return { ...examples, shares };
}

export function doubtedLabels(
  pool: TokenPool,
  answers: readonly Answer[],
  examples: Examples,
  { averaged, others }: Slips,
): DoubtedLabel[] {
  const { groups, classes } = examples;
  const rowOfGroup = new Map(labelled(answers).map(({ row }) => [pool.groupOfRow[row], row]));
  return doubtsAmong(
    Array.from(averaged, (chance, example) => ({
      row: rowOfGroup.get(groups[example]) as number,
      chance,
      likelier: classes[argMax(others.subarray(example * classes.length, (example + 1) * classes.length))],
    })),
    groups.length,
  );
}

/**
 * One fit is enough for many labels. Its approximation is rough for a few, and for numbers, whose weights depend on each
 * other. So those take folds.
 */
function heldOutLogits(examples: Examples): Float64Array {
  const { groups, classes, features, headStarts, guessed } = examples;
  const isLabel = (example: number): boolean => example >= guessed.to || example < groups.length;
  if (examples.numbers.size === 0 && groups.length > SAMPLE.standIns)
    return new Regression(examples, isLabel).leftOutLogits(groups.length);
  const logits = new Float64Array(groups.length * classes.length);
  for (let fold = 0; fold < SLIPS.folds; fold++) {
    // Groups are ordered by a hash, so folds by index are as good as random.
    const regression = new Regression(
      examples,
      (example) => isLabel(example) && (example >= groups.length || example % SLIPS.folds !== fold),
    );
    for (let example = fold; example < groups.length; example += SLIPS.folds)
      regression.score(features, example, logits.subarray(example * classes.length, (example + 1) * classes.length));
  }
  return logits.map((logit, at) => logit + headStarts[at]);
}

/** The label noise is taken to be symmetric, so that a slip is equally likely to be any other class. */
function judge({ groups, classes, shares, counts }: Examples, logits: Float64Array): Slips {
  const width = classes.length;
  const labels = groups.map(
    (_, example) => example * width + argMax(shares.subarray(example * width, (example + 1) * width)),
  );
  const accounts = SHARPNESSES.flatMap((sharpness) => {
    const beliefs = new Float64Array(labels.length);
    for (let example = 0; example < labels.length; example++) {
      let odds = 1;
      for (let at = example * width; at < (example + 1) * width; at++) {
        const lead = sharpness * (logits[at] - logits[labels[example]]);
        if (at !== labels[example] && lead > HOPELESS) odds += Math.exp(lead);
      }
      beliefs[example] = 1 / odds;
    }
    return RATES.map((rate, place) => {
      const chances = new Float64Array(labels.length);
      let fit = 0;
      for (let example = 0; example < labels.length; example++) {
        const slip = ((1 - beliefs[example]) * rate) / (width - 1);
        const likelihood = slip + (1 - rate) * beliefs[example];
        fit += Math.log(likelihood);
        if (counts[example] === 1) chances[example] = slip / likelihood;
      }
      return { chances, fit, logOdds: fit + Math.log(RATE_ODDS[place]) };
    });
  });
  const { chances } = accounts[argMax(accounts.map(({ fit }) => fit))];
  const weights = softmaxRows(
    Float64Array.from(accounts, ({ logOdds }) => logOdds),
    accounts.length,
  );
  const averaged = new Float64Array(labels.length);
  for (const [at, account] of accounts.entries())
    addScaled(averaged, 0, account.chances, 0, labels.length, weights[at]);
  const others = logits.slice();
  for (const at of labels) others[at] = -Infinity;
  return { chances, others: softmaxRows(others, width), averaged };
}
