// A scale is a transformation of the score on which the curve may be a sigmoid, with a prior for where the
// cut-off lies.

import { firstAtLeast } from '../../base/math/order.ts';
import type { ScorePool } from '../../data/dataset/score-pool.ts';
import { poolShape } from './pool-shape.ts';
import { firstRankWhere, tiesAt } from './ranks.ts';

/** Places every rank between 0 and 1. Equal scores share a place, and stretching or mirroring the scores changes nothing. */
export interface Scale {
  /** The prior belief in this scale. */
  readonly weight: number;
  /** The prior belief in a sigmoid grows with this power of its width. */
  readonly gentleness: number;
  placeOf(rank: number): number;
  /** The prior belief that the cut-off lies under a place. */
  beliefBelow(place: number): number;
}

const TRIMMED = { weight: 0.35, gentleness: 1 };
const LINEAR = { weight: 0.55, gentleness: 0.5 };
const BY_RANK = { weight: 0.03, gentleness: 1 };
const BY_LOG_ODDS = { weight: 0.06, gentleness: 0 };
/** On the trimmed scale, this share of the rows at each end gets this share of the places. */
const TAIL = { rows: 0.02, places: 0.1 };
/** How strongly a scale is favoured when the pool falls into two groups on it. The floor keeps every scale in play. */
const GROUPING_POWER = 4;
const GROUPING_FLOOR = 0.01;
/** The log-odds scale does not tell apart scores this close to an end of the range. */
const LOG_ODDS_MARGIN = 1e-7;
const BINS = 128;

const eighthRoot = (value: number): number => Math.sqrt(Math.sqrt(Math.sqrt(value)));

/** Tukey's quantile function with λ = ⅛, which has nearly the shape of the normal one and is far cheaper. */
const bell = (share: number): number => eighthRoot(share) - eighthRoot(1 - share);

export function scalesOf(pool: ScorePool): Scale[] {
  const size = pool.sorted.length;
  const linear = linearPlaces(pool.sorted);
  const logOdds = (share: number): number => Math.log((share + LOG_ODDS_MARGIN) / (1 - share + LOG_ODDS_MARGIN));
  const bellEnd = bell(1 - 0.25 / size);
  const logOddsEnd = logOdds(1);
  const byLogOdds = (rank: number): number => 0.5 + logOdds(linear(rank)) / logOddsEnd / 2;
  const byRank = (rank: number): number => {
    const { start, end } = tiesAt(pool, rank);
    return 0.5 + bell((start + end) / 2 / size) / bellEnd / 2;
  };
  const scales = [
    scale(BY_RANK, byRank, size),
    scale(TRIMMED, trimmed(linear, size), size),
    scale(LINEAR, linear, size),
    scale(BY_LOG_ODDS, byLogOdds, size),
  ];
  const total = scales.reduce((sum, { weight }) => sum + weight, 0);
  return scales.map((each) => ({ ...each, weight: each.weight / total }));
}

/** From the least finite score to the greatest. Infinite scores stand with those two. */
function linearPlaces(sorted: Float64Array): (rank: number) => number {
  const least = sorted[firstAtLeast(sorted, -Number.MAX_VALUE)] / 2;
  const halfRange = sorted[firstAtLeast(sorted, Infinity) - 1] / 2 - least;
  if (!(halfRange > 0)) return () => 0.5;
  return (rank) => Math.min(1, Math.max(0, (sorted[rank] / 2 - least) / halfRange));
}

/** A long tail would squeeze the bulk of the rows into a corner of the linear scale, so each tail is fitted to a fixed width. */
function trimmed(linear: (rank: number) => number, size: number): (rank: number) => number {
  const tail = Math.floor(TAIL.rows * size);
  const [low, high] = [linear(tail), linear(size - 1 - tail)];
  if (low === high) return linear;
  return (rank) => {
    const place = linear(rank);
    if (place < low) return (TAIL.places * place) / low;
    if (place > high) return 1 - (TAIL.places * (1 - place)) / (1 - high);
    return TAIL.places + ((1 - 2 * TAIL.places) * (place - low)) / (high - low);
  };
}

function scale(
  { weight, gentleness }: Pick<Scale, 'weight' | 'gentleness'>,
  placeOf: (rank: number) => number,
  size: number,
): Scale {
  const { beliefs, separation } = poolShape(histogram(placeOf, size));
  const below = [0];
  for (const belief of beliefs) below.push(below[below.length - 1] + belief);
  const beliefBelow = (place: number): number => {
    const bin = Math.min(BINS - 1, Math.floor(place * BINS));
    return below[bin] + beliefs[bin] * (place * BINS - bin);
  };
  return { weight: weight * (separation ** GROUPING_POWER + GROUPING_FLOOR), gentleness, placeOf, beliefBelow };
}

/** The share of rows in each bin, by binary search, so that a large pool costs no more than a small one. */
function histogram(placeOf: (rank: number) => number, size: number): number[] {
  const rowsBelow = (place: number): number => firstRankWhere(0, size, (rank) => placeOf(rank) >= place);
  // Rows on an edge go half to each side, or rounding would decide for them.
  const edges = Array.from({ length: BINS + 1 }, (_, edge) => {
    if (edge === 0 || edge === BINS) return edge / BINS;
    return (rowsBelow(edge / BINS - 1e-9) + rowsBelow(edge / BINS + 1e-9)) / 2 / size;
  });
  return edges.slice(1).map((edge, bin) => edge - edges[bin]);
}
