// No curve fits real scores exactly, and more labels only make the posterior surer of the nearest one. So the smoothed
// residuals of nearby labels are added to the posterior mean. Many labels can then overrule the model, while a few
// change little.

import { firstAtLeast } from '../../base/math/order.ts';
import type { ScorePool } from '../../data/dataset/score-pool.ts';
import type { Observation } from './curve.ts';
import type { Posterior } from './posterior.ts';
import { tiesAt } from './ranks.ts';

/** Residuals are averaged twice over this multiple of √n labels on either side. */
const REACH = 1;
/** The model counts as this many labels with no residual. */
const MODEL_LABELS = 30;

/** `observations` ascend by rank. */
export function withLocalFit(posterior: Posterior, observations: readonly Observation[], pool: ScorePool): Posterior {
  const ranks = observations.map(({ rank }) => rank);
  const reach = Math.round(REACH * Math.sqrt(ranks.length));
  const trust = (2 * reach + 1) / (2 * reach + 1 + MODEL_LABELS);
  const smooth = movingMean(movingMean(residuals(posterior, observations), reach), reach);
  const smoothAt = (index: number): number => smooth[Math.min(smooth.length - 1, Math.max(0, index))];
  return {
    curves: posterior.curves,
    chanceAt: (rank) => {
      const { start, end } = tiesAt(pool, rank);
      const place = (firstAtLeast(ranks, start) + firstAtLeast(ranks, end) - 1) / 2;
      const correction = (trust * (smoothAt(Math.floor(place)) + smoothAt(Math.ceil(place)))) / 2;
      return Math.min(1, Math.max(0, posterior.chanceAt(rank) + correction));
    },
  };
}

/** Labels on equal scores share their mean residual, so their order does not matter. */
function residuals(posterior: Posterior, observations: readonly Observation[]): Float64Array {
  const result = new Float64Array(observations.length);
  for (let start = 0, end = 0; start < observations.length; start = end) {
    const { rank } = observations[start];
    let yeses = 0;
    for (; observations[end]?.rank === rank; end++) yeses += Number(observations[end].yes);
    result.fill(yeses / (end - start) - posterior.chanceAt(rank), start, end);
  }
  return result;
}

/** Values past the ends count as 0. */
function movingMean(values: Float64Array, reach: number): Float64Array {
  const sums = new Float64Array(values.length + 1);
  for (let at = 0; at < values.length; at++) sums[at + 1] = sums[at] + values[at];
  return values.map(
    (_, at) => (sums[Math.min(values.length, at + reach + 1)] - sums[Math.max(0, at - reach)]) / (2 * reach + 1),
  );
}
