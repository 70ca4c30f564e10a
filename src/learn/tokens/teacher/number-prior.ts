// The prior for the effect of numbers has a linear part, and a Gaussian process for nonlinear effects and
// interactions.

import { choleskySolver } from '../../../base/math/cholesky.ts';
import { dot, sum } from '../../../base/math/dense.ts';
import {
  coordinatesOf,
  ENTRIES,
  expandNumbers,
  likeness,
  type NumberFeatures,
  numberFeatureCount,
} from '../../../rule/model/numbers.ts';
import type { NumberColumns } from '../features/numbers.ts';
import { NUMBERS, SAMPLE } from '../settings.ts';
import { type NumberPrior, Regression, type Taught } from './regression.ts';

/** It keeps the kernel's matrix invertible when two centres coincide. */
const JITTER = 1e-4;

/**
 * Most tables have only a few columns that matter. So each column is scaled by how much a linear fit relies on it,
 * which is a form of automatic relevance determination.
 */
export function numberPrior(
  columns: NumberColumns,
  examples: Omit<Taught, 'numbers'>,
  centreCount: number,
): NumberPrior {
  const { scales, width } = columns;
  const even = new Float64Array(scales.length).fill(1 / scales.length);
  const centres = Math.min(centreCount, SAMPLE.standIns);
  if (width === 0 || examples.classes.length < 2) return priorWith(columns, even, examples, centres);
  const { numberWeights } = new Regression({ ...examples, numbers: priorWith(columns, even, examples, 0) });
  const effects = even.map((_, column) => {
    let squares = 0;
    for (let from = column * ENTRIES; from < numberWeights.length; from += width)
      squares += dot(numberWeights, from, numberWeights, from, ENTRIES);
    return Math.sqrt(squares) + Number.EPSILON;
  });
  const total = sum(effects);
  return priorWith(
    columns,
    effects.map((effect) => effect / total),
    examples,
    centres,
  );
}

/** With no centre there is only the linear part. Examples beyond the centres get the Nyström approximation. */
function priorWith(
  { scales: plain, width }: NumberColumns,
  weights: Float64Array,
  { features: { numbers, rowScales } }: Pick<Taught, 'features'>,
  centreCount: number,
): NumberPrior {
  const count = width > 0 ? centreCount : 0;
  const scales = plain.map((scale, at) => ({ ...scale, weight: NUMBERS.decay * weights[at] }));
  const places = Array.from({ length: count }, (_, row) => coordinatesOf(scales, numbers, row * width).map(rounded));
  const features: NumberFeatures = { scales, centres: places.flatMap((place) => Array.from(place)) };
  const kernel = new Float64Array(count * count).map((_, at) => {
    const [i, j] = [Math.floor(at / count), at % count];
    return j > i ? 0 : likeness(places[i], places[j], 0) + JITTER * Number(i === j);
  });
  const solve = choleskySolver(kernel, count);
  const size = numberFeatureCount(features);
  const [values, directions] = [0, 1].map(() => new Float64Array(rowScales.length * size));
  for (let row = 0; row < rowScales.length && size > 0; row++) {
    const [own, direction] = [values, directions].map((matrix) => matrix.subarray(row * size, (row + 1) * size));
    expandNumbers(features, numbers, row * width, own);
    for (let at = 0; at < size; at++)
      direction[at] =
        own[at] * (at < width ? NUMBERS.slopeVariance * weights[Math.floor(at / ENTRIES)] : NUMBERS.kernelVariance);
    solve(direction.subarray(width));
  }
  return { features, size, values, directions };
}

/** Rounding keeps a saved model's file small. */
const rounded = (coordinate: number): number => Number(coordinate.toPrecision(5));
