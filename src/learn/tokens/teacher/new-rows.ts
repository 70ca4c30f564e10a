// A regression has seen the rare words of the rows that it was fitted to, and new rows lack those. So it is less sure of
// new rows, and gives too many of them to the commonest class, unless its logits are adjusted.

import { softmaxRows } from '../../../base/math/dense.ts';

const STEPS = 12;

/**
 * What to add to each class's logit. Bounded Newton steps find the scale and the shifts under which the first rows' left-out
 * logits agree best with their wanted chances. The scale decides nothing, so the shifts are given in its units.
 */
export function newRowOffsets(leftOut: Float64Array, wanted: Float64Array, width: number): Float64Array {
  const shifts = new Float64Array(width);
  let scale = 1;
  for (let step = 0; step < STEPS; step++) {
    const chances = softmaxRows(
      leftOut.map((logit, at) => scale * logit + shifts[at % width]),
      width,
    );
    // A class's logits are measured from their mean where it is in doubt, so that the scale and the shifts move independently.
    const [slopes, curvatures, centres] = [0, 1, 0].map((start) => new Float64Array(width).fill(start));
    for (let at = 0; at < chances.length; at++) {
      const curvature = chances[at] * (1 - chances[at]);
      slopes[at % width] += wanted[at] - chances[at];
      curvatures[at % width] += curvature;
      centres[at % width] += curvature * leftOut[at];
    }
    for (let k = 0; k < width; k++) centres[k] /= curvatures[k];
    let [slope, curvature] = [0, 1];
    for (let from = 0; from < chances.length; from += width) {
      let [mean, meanSquare] = [0, 0];
      for (let k = 0; k < width; k++) {
        const logit = leftOut[from + k] - centres[k];
        slope += (wanted[from + k] - chances[from + k]) * logit;
        mean += chances[from + k] * logit;
        meanSquare += chances[from + k] * logit * logit;
      }
      curvature += meanSquare - mean * mean;
    }
    const growth = Math.max(-scale / 3, Math.min(scale / 2, slope / curvature));
    scale += growth;
    for (let k = 0; k < width; k++)
      shifts[k] += Math.max(-1, Math.min(1, ((slopes[k] / curvatures[k]) * (width - 1)) / width)) - growth * centres[k];
  }
  return shifts.map((shift) => shift / scale);
}
