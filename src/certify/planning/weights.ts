// How much likelier each row is to be drawn. Any weights are valid, so the choice affects only the cost.

import { PLANNING } from './settings.ts';

/** Weights grow as a power of the chance of a miss. They are 1 up to about `unit`, and all are 1 if that is Infinity. */
export interface Weighting {
  readonly unit: number;
  readonly power: number;
}

export const WEIGHTS = [64, 32, 16, 8, 4, 2, 1];

/** The least chance of a miss that has a weight. */
export const leastMissFor = (weight: number, { unit, power }: Weighting): number =>
  weight > 1 ? unit * weight ** (1 / power) : -Infinity;

export function weigher(weighting: Weighting): (miss: number) => number {
  const edges = WEIGHTS.map((weight) => leastMissFor(weight, weighting));
  return (miss) => WEIGHTS[edges.findIndex((edge) => miss >= edge)] ?? 1;
}

/**
 * For a given rule, of whose errors nothing is believed but that they crowd among its closest calls. `margins` are those of an
 * even sample of the rows that are drawn from. It is undefined if weights would not help.
 */
export function weightsByMargin(margins: Float64Array, level: number): ((margin: number) => number) | undefined {
  if (level < PLANNING.leastWeightedLevel) return undefined;
  const ascending = margins.toSorted();
  const edges: [edge: number, weight: number][] = [];
  for (
    let weight = PLANNING.closestWeight, share = Math.min(PLANNING.closestShare, 2 * (1 - level));
    weight > 1;
    weight /= 2, share *= 2
  ) {
    const count = Math.ceil(share * ascending.length);
    // Rows that tie at the edge come in unless they would double the number.
    const beyond = ascending[Math.min(ascending.length - 1, 2 * count)];
    const edge = ascending.findLast((one) => one <= ascending[count - 1] && one < beyond);
    if (edge !== undefined) edges.push([edge, weight]);
  }
  return edges.length === 0 ? undefined : (margin) => edges.find(([edge]) => margin <= edge)?.[1] ?? 1;
}
