// Logistic regression with a normal prior on dense, correlated features, by Newton's method.

import { choleskySolver } from '../../base/math/cholesky.ts';
import { dot } from '../../base/math/dense.ts';
import { sigmoid } from '../../base/math/logistic.ts';

export interface Example {
  readonly features: Float64Array;
  /** Its log odds while every weight is 0. */
  readonly offset: number;
  /** From 0 to 1. */
  readonly target: number;
  readonly weight: number;
}

const MOST_STEPS = 12;
const SETTLED = 0.02;

/** The likeliest weights, if each is a priori normal about 0 with its spread. */
export function fitWeights(examples: readonly Example[], spreads: Float64Array): Float64Array {
  const size = spreads.length;
  const logitAt = (weights: Float64Array, { features, offset }: Example) => offset + dot(weights, 0, features, 0, size);
  const lossAt = (weights: Float64Array): number =>
    examples.reduce(
      (total, example) => {
        const logit = logitAt(weights, example);
        return total + example.weight * (softPlus(logit) - example.target * logit);
      },
      weights.reduce((total, weight, at) => total + (weight / spreads[at]) ** 2 / 2, 0),
    );
  let weights = new Float64Array(size);
  let loss = lossAt(weights);
  for (let count = 0, gain = Infinity; count < MOST_STEPS && gain > SETTLED; count++) {
    const step = weights.map((weight, at) => -weight / spreads[at] ** 2);
    const curvature = new Float64Array(size * size);
    for (let at = 0; at < size; at++) curvature[at * size + at] = spreads[at] ** -2;
    for (const example of examples) {
      const { features, target, weight } = example;
      const chance = sigmoid(logitAt(weights, example));
      for (let i = 0; i < size; i++) step[i] += weight * (target - chance) * features[i];
      // Most examples are far from the boundary, and add next to no curvature.
      if (chance * (1 - chance) < 0.002) continue;
      for (let i = 0; i < size; i++) {
        const factor = weight * chance * (1 - chance) * features[i];
        for (let j = 0; j <= i; j++) curvature[i * size + j] += factor * features[j];
      }
    }
    choleskySolver(curvature, size)(step);
    gain = 0;
    for (let length = 1; length > 0.01 && gain <= 0; length /= 2) {
      const tried = weights.map((weight, at) => weight + length * step[at]);
      gain = loss - lossAt(tried);
      if (gain > 0) [weights, loss] = [tried, loss - gain];
    }
  }
  return weights;
}

export const softPlus = (logit: number): number => (logit > 30 ? logit : Math.log1p(Math.exp(logit)));
