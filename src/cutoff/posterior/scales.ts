// The ways of reading a score on which the chance of a class may climb smoothly, and where a cut-off is expected on each.
import { firstAtLeast } from '../../math/order.ts';
import type { ScorePool } from '../score-pool.ts';

/** Places every rank between 0 and 1. Equal scores share a place, and stretching or mirroring the scores changes nothing. */
export interface Scale {
  /** The prior belief in this scale. */
  readonly weight: number;
  placeOf(rank: number): number;
  /** The prior belief that the cut-off lies under a place. */
  beliefBelow(place: number): number;
}

const RANK_WEIGHT = 0.35;
const LINEAR_WEIGHT = 0.45;
const LOG_ODDS_WEIGHT = 0.2;
/** How strongly the prior favours cut-offs that split the pool into two tight groups. */
const SEPARATION_POWER = 3;
/** The share of the prior that is spread evenly, whatever the shape of the pool. */
const EVEN_SHARE = 0.15;
/** The log-odds scale does not tell apart scores this close to an end of the range. */
const LOG_ODDS_MARGIN = 1e-7;
/** Tukey's lambda at which his quantile function has the shape of the normal one. */
const NORMAL_LAMBDA = 0.14;
const BINS = 128;

/** The ranks from `start` up to but not including `end`, which all hold the same score. */
export interface Ties {
  readonly start: number;
  readonly end: number;
}

export function tiesAt({ sorted }: ScorePool, rank: number): Ties {
  const score = sorted[rank];
  const start = sorted[rank - 1] === score ? firstAtLeast(sorted, score) : rank;
  const end = sorted[rank + 1] === score ? firstRankWhere(rank, sorted.length, (at) => sorted[at] > score) : rank + 1;
  return { start, end };
}

/** The first rank from `start` that passes a test which, once passed, stays passed; `end` if none before it does. */
export function firstRankWhere(start: number, end: number, passes: (rank: number) => boolean): number {
  let low = start;
  let high = end;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (passes(middle)) high = middle;
    else low = middle + 1;
  }
  return low;
}

export function scalesOf(pool: ScorePool): Scale[] {
  const size = pool.sorted.length;
  const linear = linearPlaces(pool.sorted);
  const logOdds = (share: number): number => Math.log((share + LOG_ODDS_MARGIN) / (1 - share + LOG_ODDS_MARGIN));
  const bell = (share: number): number => share ** NORMAL_LAMBDA - (1 - share) ** NORMAL_LAMBDA;
  const bellEnd = bell(1 - 0.25 / size);
  const logOddsEnd = logOdds(1);
  const byLogOdds = (rank: number): number => 0.5 + logOdds(linear(rank)) / logOddsEnd / 2;
  const byRank = (rank: number): number => {
    const { start, end } = tiesAt(pool, rank);
    return 0.5 + bell((start + end) / 2 / size) / bellEnd / 2;
  };
  return [
    scale(RANK_WEIGHT, byRank, size),
    scale(LINEAR_WEIGHT, linear, size),
    scale(LOG_ODDS_WEIGHT, byLogOdds, size),
  ];
}

/** From the least finite score to the greatest. Infinite scores stand with those two. */
function linearPlaces(sorted: Float64Array): (rank: number) => number {
  const least = sorted[firstAtLeast(sorted, -Number.MAX_VALUE)] / 2;
  const halfRange = sorted[firstAtLeast(sorted, Infinity) - 1] / 2 - least;
  if (!(halfRange > 0)) return () => 0.5;
  return (rank) => Math.min(1, Math.max(0, (sorted[rank] / 2 - least) / halfRange));
}

function scale(weight: number, placeOf: (rank: number) => number, size: number): Scale {
  const beliefs = cutoffBeliefs(histogram(placeOf, size));
  const below = [0];
  for (const belief of beliefs) below.push(below[below.length - 1] + belief);
  const beliefBelow = (place: number): number => {
    const bin = Math.min(BINS - 1, Math.floor(place * BINS));
    return below[bin] + beliefs[bin] * (place * BINS - bin);
  };
  return { weight, placeOf, beliefBelow };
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

/** Favours the bins where a split explains much of the variance (Otsu's measure), such as a valley between two humps. */
function cutoffBeliefs(shares: readonly number[]): number[] {
  const mean = shares.reduce((sum, share, bin) => sum + share * bin, 0);
  let shareBelow = 0;
  let offsetBelow = 0;
  const separations = shares.map((share, bin) => {
    const below = shareBelow + share / 2;
    const offset = offsetBelow + (share * (bin - mean)) / 2;
    shareBelow += share;
    offsetBelow += share * (bin - mean);
    const balance = below * (1 - below);
    return balance > 1e-12 ? (offset ** 2 / balance) ** SEPARATION_POWER : 0;
  });
  const total = separations.reduce((sum, separation) => sum + separation);
  return separations.map((value) => (total > 0 ? EVEN_SHARE / BINS + ((1 - EVEN_SHARE) * value) / total : 1 / BINS));
}
