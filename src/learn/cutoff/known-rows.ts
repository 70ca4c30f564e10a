import type { ScorePool } from '../../data/dataset/score-pool.ts';
import type { Split } from './best-split.ts';
import type { Observation } from './curve.ts';
import type { Posterior } from './posterior.ts';
import { distinctAscending, firstRankWhere, tiesAt } from './ranks.ts';

/** The cut may move past this many labels on either side. */
const REACH = 40;

/**
 * The cut is adjusted for the labelled rows, whose classes are known. That hardly matters in a large pool. In a small
 * one most rows near the cut may be labelled, and counting their errors is then more accurate than any curve.
 */
export function settleOnKnownRows(
  split: Split,
  posterior: Posterior,
  observations: readonly Observation[],
  pool: ScorePool,
): Split {
  const size = pool.sorted.length;
  if (split.cut === 0 || split.cut === size) return split;
  const middle = firstRankWhere(0, observations.length, (at) => observations[at].rank >= split.cut);
  const near = observations.slice(Math.max(0, middle - REACH), middle + REACH);
  const edges = distinctAscending([split.cut, ...near.flatMap(({ rank }) => [rank, tiesAt(pool, rank).end])]);
  const sign = split.yesAbove ? 1 : -1;

  // For each edge, the errors that moving the cut up to it from the first would add, halved.
  const costs = [0];
  let known = firstRankWhere(0, observations.length, (at) => observations[at].rank >= edges[0]);
  for (let at = 1; at < edges.length; at++) {
    const [start, end] = [edges[at - 1], edges[at]];
    let [lead, unknown] = [0, end - start];
    for (; observations[known]?.rank < end; known++, unknown--) lead += observations[known].yes ? 0.5 : -0.5;
    const chance = (posterior.chanceAt((start + end - 1) >>> 1) + posterior.chanceAt((start + end) >>> 1)) / 2;
    const lean = chance - 0.5;
    // The predicted class changes only at the cut, so an unlabelled stretch never counts against the side that it is
    // on.
    const agreeing = start >= split.cut ? Math.max(0, sign * lean) : Math.min(0, sign * lean);
    costs.push(costs[at - 1] + sign * lead + unknown * agreeing);
  }
  const distance = (at: number): number => Math.abs(edges[at] - split.cut);
  const [best] = [...edges.keys()]
    .filter((at) => edges[at] > 0 && edges[at] < size)
    .sort((one, other) => Math.round(1e6 * (costs[one] - costs[other])) || distance(one) - distance(other));
  return { ...split, cut: edges[best] };
}
