import { dot } from '../../base/math/dense.ts';
import { sigmoid } from '../../base/math/logistic.ts';
import type { SparseRows } from '../../base/math/sparse.ts';
import { TAGS } from './settings.ts';

/** Rows of sparse entries, which are all `scales[row]`, and of `width` dense ones. */
export interface Design {
  readonly tokens: SparseRows;
  readonly scales: Float64Array;
  readonly dense: Float64Array;
  readonly width: number;
}

/**
 * Logistic regression with a normal prior, by coordinate ascent on the dual. `weights` holds the tokens' and then the dense
 * entries' prior means, and is changed in place. The dense entries have a variance of 1.
 */
export function fitTag(
  { tokens: { starts, columns, columnCount }, scales, dense, width }: Design,
  outcomes: ArrayLike<number>,
  variances: Float64Array,
  weights: Float64Array,
): void {
  const duals = new Float64Array(outcomes.length);
  for (let pass = 0; pass < TAGS.passes; pass++) {
    for (let row = 0; row < outcomes.length; row++) {
      const scale = scales[row];
      let logit = dot(dense, row * width, weights, columnCount, width);
      let length = dot(dense, row * width, dense, row * width, width);
      for (let at = starts[row]; at < starts[row + 1]; at++) {
        logit += scale * weights[columns[at]];
        length += scale * scale * variances[columns[at]];
      }
      const step = bestDual(logit - length * duals[row], length, outcomes[row]) - duals[row];
      if (Math.abs(step) < 1e-4) continue;
      duals[row] += step;
      for (let at = starts[row]; at < starts[row + 1]; at++)
        weights[columns[at]] += step * scale * variances[columns[at]];
      for (let k = 0; k < width; k++) weights[columnCount + k] += step * dense[row * width + k];
    }
  }
}

/** Solves dual = outcome − σ(rest + length × dual). From the logit 0 the curve is convex or concave, so Newton's steps converge. */
function bestDual(rest: number, length: number, outcome: number): number {
  let logit = Math.max(rest + length * (outcome - 1), Math.min(rest + length * outcome, 0));
  for (let step = 0, change = 1; step < 20 && Math.abs(change) > 1e-2; step++) {
    const chance = sigmoid(logit);
    change = (rest + length * (outcome - chance) - logit) / (1 + length * chance * (1 - chance));
    logit += change;
  }
  return (logit - rest) / (length || 1);
}
