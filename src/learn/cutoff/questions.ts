import type { Random } from '../../base/math/random.ts';
import type { RowRequest } from '../learner.ts';
import { uncheckedEnd } from './both-ends.ts';
import { cleanGap } from './clean-gap.ts';
import { rankBesideCrowd } from './crowding.ts';
import type { Observation } from './curve.ts';
import { mostUsefulRank, spreadCuts } from './most-useful.ts';
import type { OpenRows } from './open-rows.ts';
import type { Posterior, Prior } from './posterior.ts';
import { stretchesBetween } from './ranks.ts';
import { avoiding, type SkippedBand } from './skipped-band.ts';

/** With n labels, no stretch of the pool larger than this share over √n is left without one. */
const UNSEEN_SHARE = 1.8;
/** Once so many labels fit one cut-off without exception, the scores are taken to be clean until a label says otherwise. */
const CLEAN_LABELS = 10;
/** At each of these counts of labels, one more label in the bulk of the pool must agree with the posterior. */
const CONFIRM_AT = [4, 7];
/** The greatest share of the labels that is spent on that. */
const CONFIRMING_SHARE = 0.7;
/** With fewer labels than this, finding the cut-off matters more than looking at the ends. */
const ENDS_LABELS = 22;
/** The cut-off has nearly settled after so many labels. From then on, one question in so many is a random row, for the estimate. */
const DRAWS = { from: 20, every: 3 };
const CONFIRMING_CURVES = 33;
const BATCH_CURVES = 256;

/** `observations` ascend by rank. */
export function questions(
  prior: Prior,
  observations: readonly Observation[],
  bands: readonly SkippedBand[],
  open: OpenRows,
  count: number,
  random: Random,
  draws: boolean,
): RowRequest[] {
  const posterior = prior.given(observations);
  const reason = observations.some(({ yes }) => yes !== observations[0].yes) ? 'boundary' : 'explore';
  const requests: RowRequest[] = [];
  const ask = (rank: number | undefined, why: string): void => {
    if (rank === undefined || requests.length >= count || open.count === 0) return;
    const turn = observations.length + requests.length;
    if (draws && reason === 'boundary' && turn >= DRAWS.from && turn % DRAWS.every === 0) {
      requests.push({ row: open.take(open.drawn(random), random), reason: 'random' });
      return;
    }
    const wanted = open.nearest(Math.min(rank, prior.size - 1));
    const band = bands.find(({ start, end }) => wanted >= start && wanted < end);
    requests.push({ row: open.take((band && avoiding(band, open, prior.size)) ?? wanted, random), reason: why });
  };
  ask(unseenRank(prior, observations, open), 'explore');
  if (requests.length === 0) ask(unconfirmedRank(prior, posterior, observations, open), 'explore');
  if (requests.length === 0) ask(endRank(prior, posterior, observations, open), 'explore');
  ask(bisectingRank(prior, observations, open), reason);
  if (requests.length === 0) {
    const useful = mostUsefulRank(prior, posterior, open, random);
    ask(rankBesideCrowd(useful, observations, prior.pool, open) ?? useful, reason);
  }
  const more = Math.min(count - requests.length, open.count);
  if (more > 0) for (const cut of spreadCuts(posterior.curves(BATCH_CURVES, random()), more, 0.5)) ask(cut, reason);
  return requests;
}

/** Guards against a confident mistake: two unlucky labels can suggest the wrong direction, and only a far row shows it. */
function unseenRank({ pool, size }: Prior, observations: readonly Observation[], open: OpenRows): number | undefined {
  const limit = (size * UNSEEN_SHARE) / Math.sqrt(observations.length);
  for (const { start, end } of stretchesBetween(pool, observations)) {
    const middle = end - start > limit ? open.middleOf(start, end) : undefined;
    if (middle !== undefined) return middle;
  }
  return undefined;
}

/**
 * The posterior can explain a distant label as noise when in truth it has the direction wrong. So the outer two thirds
 * of the larger side are asked about until most labels there agree with it.
 */
function unconfirmedRank(
  { size }: Prior,
  posterior: Posterior,
  observations: readonly Observation[],
  open: OpenRows,
): number | undefined {
  const margin = CONFIRM_AT.filter((count) => observations.length >= count).length;
  if (margin === 0) return undefined;
  const curves = posterior.curves(CONFIRMING_CURVES, 0.5);
  const [cut] = spreadCuts(curves, 1, 0.5);
  const [start, end] = cut < size / 2 ? [Math.floor((2 * cut + size) / 3), size] : [0, Math.ceil((2 * cut) / 3)];
  const middle = (start + end - 1) >>> 1;
  const expectsYes = curves.reduce((sum, curve) => sum + curve.chanceAt(middle), 0) > curves.length / 2;
  const inside = observations.filter(({ rank }) => rank >= start && rank < end);
  const agreeing = inside.filter(({ yes }) => yes === expectsYes).length;
  const isSettled = 2 * agreeing - inside.length >= margin || inside.length >= CONFIRMING_SHARE * observations.length;
  return isSettled ? undefined : open.middleOf(start, end);
}

function endRank(
  { size }: Prior,
  posterior: Posterior,
  observations: readonly Observation[],
  open: OpenRows,
): number | undefined {
  if (observations.length < ENDS_LABELS) return undefined;
  return uncheckedEnd(observations, open, size, (isTop) => posterior.chanceAt(isTop ? size - 1 : 0) > 0.5);
}

/** The last few rows hardly change the regret, so the exact gap of clean scores is found by plain halving. */
function bisectingRank({ pool }: Prior, observations: readonly Observation[], open: OpenRows): number | undefined {
  if (observations.length < CLEAN_LABELS) return undefined;
  const gap = cleanGap(pool, observations);
  return gap && open.middleOf(gap.start, gap.end);
}
