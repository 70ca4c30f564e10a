// What the unlabeled scores say about where a cut-off lies: between two groups, and where rows are sparse.

import { sum } from '../../base/math/dense.ts';

export interface PoolShape {
  /** The prior belief that the cut-off lies in each bin. */
  readonly beliefs: readonly number[];
  /** The greatest share of the variance that one split explains (Otsu's measure): 1 for two tight groups. */
  readonly separation: number;
}

/** How strongly a split is favoured for explaining variance. */
const SEPARATION_POWER = 3;
/** Otsu's measure leans towards equal halves. This offsets it, since one class is often rare. */
const IMBALANCE_POWER = 0.6;
/** How strongly a split is favoured for lying where rows are sparse, and the density that counts as empty. */
const SPARSENESS_POWER = 0.25;
const EMPTY_DENSITY = 0.05;
/** Density is averaged over this many bins on either side. */
const SMOOTHING_REACH = 6;
/** The share of the belief that is spread evenly, whatever the shape. */
const EVEN_SHARE = 0.08;

/** `shares` is a histogram with equal bins, summing to 1. */
export function poolShape(shares: readonly number[]): PoolShape {
  const bins = shares.length;
  const mean = sum(shares.map((share, bin) => share * bin));
  // Rows spread evenly within a bin add a twelfth.
  const variance = sum(shares.map((share, bin) => share * (bin - mean) ** 2)) + 1 / 12;
  let shareBefore = 0;
  let offsetBefore = 0;
  let separation = 0;
  const merits = shares.map((share, bin) => {
    const below = shareBefore + share / 2;
    const offset = offsetBefore + (share * (bin - mean)) / 2;
    shareBefore += share;
    offsetBefore += share * (bin - mean);
    const balance = below * (1 - below);
    if (balance < 1e-12) return 0;
    const explained = offset ** 2 / balance / variance;
    separation = Math.max(separation, explained);
    const nearby = shares.slice(Math.max(0, bin - SMOOTHING_REACH), bin + SMOOTHING_REACH + 1);
    const density = (bins * sum(nearby)) / nearby.length;
    return explained ** SEPARATION_POWER / balance ** IMBALANCE_POWER / (density + EMPTY_DENSITY) ** SPARSENESS_POWER;
  });
  const total = sum(merits);
  const beliefs = merits.map((merit) =>
    total > 0 ? EVEN_SHARE / bins + ((1 - EVEN_SHARE) * merit) / total : 1 / bins,
  );
  return { beliefs, separation };
}
