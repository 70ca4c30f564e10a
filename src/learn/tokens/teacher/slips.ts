// Mistaken labels, or slips, are found by cross-validation: each label is judged by a regression that never saw it.

import { argMax, softmaxRows } from '../../../base/math/dense.ts';
import type { TokenPool } from '../../../data/dataset/token-pool.ts';
import { type Answer, type DoubtedLabel, labelled } from '../../learner.ts';
import { SLIPS } from '../settings.ts';
import type { Examples } from './examples.ts';
import { Regression } from './regression.ts';

/** What is believed of the labelled groups' labels. */
export interface Slips {
  /** For each, the chance that its label is a slip. It is 0 for a group with several labels, which check each other. */
  readonly chances: Float64Array;
  /** For each, the chance of each class if it is one. */
  readonly others: Float64Array;
  /** The share of slips that fits the labels best. */
  readonly rate: number;
}

/** The second round's teachers are no longer misled by the slips that the first one found. */
const ROUNDS = 2;

/** The scale of the logits and the rate of label noise are fitted to the labels on these grids. */
const SHARPNESSES = [0.5, 0.7, 1, 1.4, 2, 3, 4.5, 7];
const RATES = [0.02, 0.05, 0.1, 0.2];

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
  let slips = judge(examples, heldOutLogits(judged));
  for (let round = 1; round < ROUNDS; round++) slips = judge(examples, heldOutLogits(allowForSlips(judged, slips)));
  return slips;
}

/** The examples with each label shared out among the classes, by the chance that it is a slip. */
export function allowForSlips(examples: Examples, { chances, others }: Slips): Examples {
  const width = examples.classes.length;
  const shares = examples.shares.map((share, at) => {
    const chance = chances[Math.floor(at / width)];
    return chance > 0 ? share + chance * (others[at] - share) : share;
  });
  return { ...examples, shares };
}

export function doubtedLabels(
  pool: TokenPool,
  answers: readonly Answer[],
  examples: Examples,
  { chances, others, rate }: Slips,
): DoubtedLabel[] {
  const { groups, classes } = examples;
  const rowOfGroup = new Map(labelled(answers).map(({ row }) => [pool.groupOfRow[row], row]));
  return Array.from(chances.keys())
    .filter((example) => chances[example] > SLIPS.doubted * rate)
    .sort((left, right) => chances[right] - chances[left])
    .map((example) => ({
      row: rowOfGroup.get(groups[example]) as number,
      chance: chances[example],
      likelier: classes[argMax(others.subarray(example * classes.length, (example + 1) * classes.length))],
    }));
}

function heldOutLogits(examples: Examples): Float64Array {
  const { groups, classes, features, headStarts, guessed } = examples;
  const logits = new Float64Array(groups.length * classes.length);
  for (let fold = 0; fold < SLIPS.folds; fold++) {
    // Groups are ordered by a hash, so folds by index are as good as random.
    const regression = new Regression(
      examples,
      (example) => example >= guessed.to || (example < groups.length && example % SLIPS.folds !== fold),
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
  const bySlip = (belief: number, rate: number): number => ((1 - belief) * rate) / (width - 1);
  const accounts = SHARPNESSES.flatMap((sharpness) => {
    const beliefs = softmaxRows(
      logits.map((logit) => sharpness * logit),
      width,
    );
    return RATES.map((rate) => {
      const fit = labels.reduce(
        (total, at) => total + Math.log((1 - rate) * beliefs[at] + bySlip(beliefs[at], rate)),
        0,
      );
      return { beliefs, rate, fit };
    });
  });
  const { beliefs, rate } = accounts[argMax(accounts.map(({ fit }) => fit))];
  const chances = Float64Array.from(labels, (at, example) => {
    const slip = bySlip(beliefs[at], rate);
    return counts[example] > 1 ? 0 : slip / (slip + (1 - rate) * beliefs[at]);
  });
  const others = logits.slice();
  for (const at of labels) others[at] = -Infinity;
  return { chances, others: softmaxRows(others, width), rate };
}
