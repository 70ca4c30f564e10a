// Picks the score whose label is expected to lower the regret most, judged on a sample of the posterior's curves.
import { type Random, randomIndex } from '../../base/math/random.ts';
import type { Curve } from './curve.ts';
import type { OpenRows } from './open-rows.ts';
import type { Posterior, Prior } from './posterior.ts';
import { distinctAscending } from './ranks.ts';

const CURVES = 96;
/** The cuts that are compared: so many where the posterior sits, and a few on each scale for the rest of the pool. */
const LIKELY_CUTS = 12;
const CUTS_PER_SCALE = 4;

export function mostUsefulRank(prior: Prior, posterior: Posterior, open: OpenRows, random: Random): number {
  const curves = posterior.curves(CURVES, random());
  const edges = distinctAscending([...prior.edges(CUTS_PER_SCALE), ...spreadCuts(curves, LIKELY_CUTS, random())]);
  const losses = curves.map((curve) => lossesUnder(curve, edges));
  const candidates = edges.slice(1).map((end, at) => open.nearest(edges[at] + randomIndex(random, end - edges[at])));
  const meanLosses = weightedMean(
    losses,
    curves.map(() => 1),
  );
  const values = candidates.map((rank) =>
    valueOfLabel(
      curves.map((curve) => curve.chanceAt(rank)),
      losses,
      meanLosses,
    ),
  );
  return candidates[values.indexOf(Math.max(...values))];
}

/** Evenly spaced quantiles of the curves' cuts. */
export function spreadCuts(curves: readonly Curve[], count: number, offset: number): number[] {
  const cuts = curves.map(({ cut }) => cut).sort((one, other) => one - other);
  return Array.from({ length: count }, (_, at) => cuts[Math.floor(((at + offset) / count) * cuts.length)]);
}

/**
 * The loss of a cut at each edge if the curve is true, first with "yes" above and then with "yes" below. It is the root
 * of the regret, so that a few wild curves in the sample do not steer every question.
 */
function lossesUnder(curve: Curve, edges: readonly number[]): Float64Array {
  const leads = new Float64Array(edges.length);
  for (let at = 1; at < edges.length; at++) {
    const chance = curve.chanceAt((edges[at - 1] + edges[at]) >>> 1);
    leads[at] = leads[at - 1] + (chance - 0.5) * (edges[at] - edges[at - 1]);
  }
  const whole = leads[edges.length - 1];
  let best = 0;
  for (const lead of leads) best = Math.max(best, Math.abs(whole - 2 * lead));
  const losses = new Float64Array(2 * edges.length);
  for (let at = 0; at < edges.length; at++) {
    const gain = whole - 2 * leads[at];
    losses[at] = Math.sqrt(best - gain);
    losses[edges.length + at] = Math.sqrt(best + gain);
  }
  return losses;
}

function weightedMean(losses: readonly Float64Array[], weights: readonly number[]): Float64Array {
  const mean = new Float64Array(losses[0].length);
  for (let curve = 0; curve < losses.length; curve++) {
    const loss = losses[curve];
    const weight = weights[curve] / losses.length;
    for (let at = 0; at < mean.length; at++) mean[at] += weight * loss[at];
  }
  return mean;
}

/**
 * A label's value of information is approximated. Each other cut adds the expected gain from learning that
 * it is better than the leading one.
 */
function valueOfLabel(chances: readonly number[], losses: readonly Float64Array[], meanLosses: Float64Array): number {
  const mean = chances.reduce((sum, chance) => sum + chance) / chances.length;
  const covariances = weightedMean(
    losses,
    chances.map((chance) => chance - mean),
  );
  const leader = meanLosses.indexOf(Math.min(...meanLosses));
  let value = 0;
  for (let rival = 0; rival < meanLosses.length; rival++) {
    const swing = Math.abs(covariances[rival] - covariances[leader]) / Math.sqrt(mean * (1 - mean));
    if (swing > 0) value += swing * overshoot((meanLosses[rival] - meanLosses[leader]) / swing);
  }
  return value;
}

/** Close to the mean amount by which a standard normal variable passes `gap`, relative to that at a gap of 0. */
const overshoot = (gap: number): number => Math.exp(-1.25 * gap - 0.35 * gap ** 2);
