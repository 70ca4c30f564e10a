// Judges each label by teachers that never saw it. Unlike the Gaussian process, it suits any number of classes and labels.

import { argMax, softmaxRows } from '../../../math/dense.ts';
import { SLIPS } from '../../settings.ts';
import type { Examples } from './examples.ts';
import { allowForSlips, type Slips } from './slips.ts';
import { Teacher } from './teacher.ts';

/** The second round's teachers are no longer misled by the slips that the first one found. */
const ROUNDS = 2;

/** The labels choose among these: how sure the teachers should be, and how often a label slips. */
const SHARPNESSES = [0.35, 0.5, 0.7, 1, 1.4, 2, 3];
const RATES = [0.02, 0.05, 0.1, 0.2];

export function slipsByFolds(examples: Examples): Slips {
  const { features } = examples;
  const { positions, lengths } = features;
  const scale = (entry: number): number => SLIPS.position * entry;
  const judged = {
    ...examples,
    features: {
      ...features,
      positions: positions.map(scale),
      lengths: (lengths ?? features.rowScales.map(() => 1)).map(scale),
    },
  };
  let slips = judge(examples, heldOutLogits(judged));
  for (let round = 1; round < ROUNDS; round++) slips = judge(examples, heldOutLogits(allowForSlips(judged, slips)));
  return slips;
}

function heldOutLogits(examples: Examples): Float64Array {
  const { groups, classes, features } = examples;
  const logits = new Float64Array(groups.length * classes.length);
  const own = new Float64Array(classes.length);
  for (let fold = 0; fold < SLIPS.folds; fold++) {
    // Groups are in an order as good as random.
    const teacher = new Teacher(
      examples,
      undefined,
      (example) => example >= groups.length || example % SLIPS.folds !== fold,
    );
    for (let example = fold; example < groups.length; example += SLIPS.folds) {
      teacher.score(features, example, own);
      logits.set(own, example * own.length);
    }
  }
  return logits;
}

/** A slip is taken to land on any other class alike. */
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
  return { chances, others: softmaxRows(others, width) };
}
