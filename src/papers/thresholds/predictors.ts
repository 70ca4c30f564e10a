// The rules that Helmbold and Long (2012) analyse. As in the paper, a point is positive if it is at most the threshold.

import { firstWhere } from '../../base/math/order.ts';
import type { Random } from '../../base/math/random.ts';
import { InputError } from '../../base/messages.ts';
import { cutWeights } from './methods/posterior-median.ts';

export interface LabelledPoint {
  readonly x: number;
  readonly positive: boolean;
}

/** True for positive. A randomised one draws afresh at each call. */
export type ThresholdPredictor = (x: number) => boolean;

export interface Distribution {
  /** P(X ≤ x) */
  atMost(x: number): number;
  /** P(X < x). It may be left out if no value has positive probability. */
  below?(x: number): number;
}

/** The largest positive point and the smallest negative one, or the ends of `domain` where there is none. */
export function gapOf(
  sample: readonly LabelledPoint[],
  domain: readonly [number, number] = [-Infinity, Infinity],
): [number, number] {
  let [a, b] = [-Infinity, Infinity];
  for (const { x, positive } of sample) {
    if (positive) a = Math.max(a, x);
    else b = Math.min(b, x);
  }
  if (a >= b)
    throw new InputError(
      `No threshold fits: ${a} is positive and ${b} negative. Use posteriorMedian for noisy labels.`,
    );
  return [a === -Infinity ? domain[0] : a, b === Infinity ? domain[1] : b];
}

/** Positive only up to the largest positive point. Its error is at most 1/(m + 1). */
export function closure(sample: readonly LabelledPoint[]): ThresholdPredictor {
  const [a] = gapOf(sample);
  return (x) => x <= a;
}

/** The rule of greatest margin. Its error can approach 1.5/(m + 1). */
export function geometricMidpoint(
  sample: readonly LabelledPoint[],
  domain: readonly [number, number] = [0, 1],
): ThresholdPredictor {
  const [a, b] = gapOf(sample, domain);
  return (x) => x <= (a + b) / 2;
}

/** The middle of the gap by mass (Theorem 2). Its error is at most 1/(2m + 2), whatever the distribution. */
export function massMidpoint(
  sample: readonly LabelledPoint[],
  distribution: Distribution,
  random: Random,
): ThresholdPredictor {
  gapOf(sample);
  // Each occurrence of a value gets a key of its own inside that value's mass, which makes keys uniform.
  const keyOf = (x: number): number => {
    const upTo = distribution.atMost(x);
    return upTo - random() * (upTo - (distribution.below?.(x) ?? upTo));
  };
  let [low, high] = [0, 1];
  for (const { x, positive } of sample) {
    if (positive) low = Math.max(low, keyOf(x));
    else high = Math.min(high, keyOf(x));
  }
  return (x) => keyOf(x) <= (low + high) / 2;
}

/** The mass midpoint with the sample's keys averaged out. The bound holds, and only one value needs a coin. */
export function meanKeyMidpoint(
  sample: readonly LabelledPoint[],
  distribution: Distribution,
  random: Random,
): ThresholdPredictor {
  const [a, b] = gapOf(sample);
  const below = (x: number): number => distribution.below?.(x) ?? distribution.atMost(x);
  const massOf = (x: number): number => distribution.atMost(x) - below(x);
  const inset = (x: number): number =>
    Number.isFinite(x) ? massOf(x) / (sample.filter((point) => point.x === x).length + 1) : 0;
  const [start, end] = [Number.isFinite(a) ? distribution.atMost(a) : 0, Number.isFinite(b) ? below(b) : 1];
  const threshold = Math.max(start, Math.min(end, (start - inset(a) + end + inset(b)) / 2));
  return (x) => (massOf(x) === 0 ? below(x) <= threshold : random() < (threshold - below(x)) / massOf(x));
}

interface Ranked {
  readonly x: number;
  readonly tieBreak: number;
  readonly positive?: boolean;
}

/** All points in order of value, with ties broken at random, and how many of them come before a fresh point. */
function rankAll(
  sample: readonly LabelledPoint[],
  unlabeled: readonly number[],
  random: Random,
): { points: Ranked[]; rankOf(x: number): number } {
  const compare = (p: Ranked, q: Ranked): number => p.x - q.x || p.tieBreak - q.tieBreak;
  const points: Ranked[] = [
    ...sample.map(({ x, positive }) => ({ x, tieBreak: random(), positive })),
    ...unlabeled.map((x) => ({ x, tieBreak: random(), positive: undefined })),
  ].sort(compare);
  return {
    points,
    rankOf(x) {
      const fresh = { x, tieBreak: random() };
      return firstWhere(points.length, (rank) => compare(points[rank], fresh) > 0);
    },
  };
}

/** The middle of the gap by unlabeled points. With none, it tosses a coin inside the gap. */
export function rankMidpoint(
  sample: readonly LabelledPoint[],
  unlabeled: readonly number[],
  random: Random,
): ThresholdPredictor {
  gapOf(sample);
  const { points, rankOf } = rankAll(sample, unlabeled, random);
  const start = points.findLastIndex(({ positive }) => positive) + 1;
  const end = points.length - (points.toReversed().findLastIndex(({ positive }) => positive === false) + 1);
  return (x) => {
    const lead = start + end - 2 * rankOf(x);
    return lead === 0 ? random() < 0.5 : lead > 0;
  };
}

/** The Bayes rule on ranks when each label is flipped with probability `noise`. At 0 it is the rank midpoint. */
export function posteriorMedian(
  sample: readonly LabelledPoint[],
  unlabeled: readonly number[],
  noise: number,
  random: Random,
): ThresholdPredictor {
  if (!(noise >= 0 && noise < 0.5)) throw new InputError(`noise must be at least 0 and below 0.5, not ${noise}.`);
  const { points, rankOf } = rankAll(sample, unlabeled, random);
  const mistakes = [sample.filter(({ positive }) => positive).length];
  for (const { positive } of points)
    mistakes.push(mistakes[mistakes.length - 1] + (positive === undefined ? 0 : positive ? -1 : 1));
  const weights = cutWeights(mistakes, noise);
  const fromHere = [...weights];
  for (let cut = weights.length - 2; cut >= 0; cut--) fromHere[cut] += fromHere[cut + 1];
  return (x) => {
    const rank = rankOf(x);
    // The fresh point splits the cut at its rank into two, one on either side of it.
    const belief = fromHere[rank] / (fromHere[0] + weights[rank]);
    return Math.abs(belief - 0.5) < 1e-12 ? random() < 0.5 : belief > 0.5;
  };
}
