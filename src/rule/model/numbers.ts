// How a model reads numbers. Saved models depend on all of this, so it must never change.

import { countAtMost, firstAtLeast } from '../../base/math/order.ts';
import type { ModelFeatures, NumberScale } from '../rule.ts';

/** A column's standardised entries: its value, its rank, and 1 if it is missing. */
export const [VALUE, RANK, MISSING, ENTRIES] = [0, 1, 2, 3];

/** In standard deviations, so that one wild value cannot outweigh the rest. */
const FARTHEST = 5;
/** A coordinate is mostly the value. The rank spreads out a column whose tail has squeezed the other rows together. */
const RANK_SHARE = 0.3;

/** Writes a row's entries from `to` on. Values and ranks have mean 0 and variance 1. */
export function standardise(
  scales: readonly Omit<NumberScale, 'weight'>[],
  numbers: Float64Array,
  entries: Float64Array,
  to: number,
): void {
  scales.forEach(({ mean, spread, quantiles }, column) => {
    const [number, at, count] = [numbers[column], to + column * ENTRIES, quantiles.length];
    const isMissing = Number.isNaN(number);
    const ranks = firstAtLeast(quantiles, number) + countAtMost(quantiles, number);
    entries[at + VALUE] = Math.max(-FARTHEST, Math.min(FARTHEST, (number - mean) / spread || 0));
    entries[at + RANK] = isMissing ? 0 : Math.sqrt(12) * ((ranks + 1) / (2 * count + 2) - 0.5);
    entries[at + MISSING] = Number(isMissing);
  });
}

/** Where a row lies, such that the sum of the differences between two rows is their distance. */
export function coordinatesOf(scales: readonly NumberScale[], entries: Float64Array, from: number): Float64Array {
  const coordinates = new Float64Array(scales.length);
  for (let column = 0, at = from; column < scales.length; column++, at += ENTRIES)
    coordinates[column] =
      scales[column].weight * ((1 - RANK_SHARE) * entries[at + VALUE] + RANK_SHARE * entries[at + RANK]);
  return coordinates;
}

/** The Laplace kernel, which is what an endless forest of random trees would give. */
export function likeness(coordinates: Float64Array, centres: ArrayLike<number>, from: number): number {
  let distance = 0;
  for (let at = 0; at < coordinates.length; at++) distance += Math.abs(coordinates[at] - centres[from + at]);
  return Math.exp(-distance);
}

export type NumberFeatures = Pick<ModelFeatures, 'scales' | 'centres'>;

export function numberFeatureCount({ scales, centres }: NumberFeatures): number {
  return scales.length * ENTRIES + Math.floor(centres.length / scales.length || 0);
}

/** Fills `features` with the standardised entries at `from`, and then with the row's likeness to each centre. */
export function expandNumbers(
  { scales, centres }: NumberFeatures,
  entries: Float64Array,
  from: number,
  features: Float64Array,
): void {
  const [count, coordinates] = [scales.length * ENTRIES, coordinatesOf(scales, entries, from)];
  for (let at = 0; at < count; at++) features[at] = entries[from + at];
  for (let at = count; at < features.length; at++)
    features[at] = likeness(coordinates, centres, (at - count) * scales.length);
}
