// Questions crowd where the belief expects the cut-off. No curve fits real scores exactly, so a crowd in a noisy tail would
// bend the curves to suit a few rows, and then draw more questions. Its labels therefore share a limited weight.

import { firstAtLeast } from '../../base/math/order.ts';
import type { ScorePool } from '../../data/dataset/score-pool.ts';
import type { Observation, WeightedObservation } from './curve.ts';
import type { OpenRows } from './open-rows.ts';
import { stretchesBetween, tiesAt } from './ranks.ts';

/** A label's neighbours lie within this share of the rows. They count for at most `labels` more than twice a random crowd. */
const CROWD = { reach: 0.02, labels: 3 };
/** So many neighbours turn a question aside, if some stretch with no label is at least this wide for its distance. */
const BESIDE = { crowd: 6, width: 0.6 };
/** Weights are multiples of one over this, so that their sums are exact. */
const PARTS = 64;

/** `observations` ascend by rank. */
export function weighByCrowding(observations: readonly Observation[], pool: ScorePool): WeightedObservation[] {
  const size = pool.sorted.length;
  const ties = observations.map(({ rank }) => tiesAt(pool, rank));
  const middles = ties.map(({ start, end }) => (start + end) / 2);
  return observations.map((observation, at) => {
    const { start, end } = ties[at];
    const reach = Math.floor(CROWD.reach * size) + (end - start) / 2 + 0.25;
    const crowd = firstAtLeast(middles, middles[at] + reach) - firstAtLeast(middles, middles[at] - reach);
    const crowdIfRandom = (observations.length * 2 * reach) / size;
    const allowed = CROWD.labels + 2 * crowdIfRandom;
    return { ...observation, weight: Math.ceil(PARTS * Math.min(1, allowed / crowd)) / PARTS };
  });
}

/**
 * A question that would join a crowd goes instead to the middle of the unlabeled stretch that is widest for its distance,
 * since that is where a better cut-off could lie unseen. `observations` ascend by rank.
 */
export function rankBesideCrowd(
  rank: number,
  observations: readonly Observation[],
  pool: ScorePool,
  open: OpenRows,
): number | undefined {
  const reach = CROWD.reach * pool.sorted.length;
  const near = observations.filter((other) => Math.abs(other.rank - rank) <= reach).length;
  if (near < BESIDE.crowd) return undefined;
  let best: number | undefined;
  let most = BESIDE.width;
  for (const { start, end } of stretchesBetween(pool, observations)) {
    const distance = Math.max(0, start - rank, rank - end);
    const worth = (end - start) / (distance + reach);
    const middle = worth > most ? open.middleOf(start, end) : undefined;
    if (middle !== undefined) [best, most] = [middle, worth];
  }
  return best;
}
