import type { ScorePool } from '../../dataset/score-pool.ts';
import { type Estimate, thousandths } from '../../learner/estimate.ts';
import { sum } from '../../math/dense.ts';
import type { Posterior } from './posterior.ts';

/** The accuracy is averaged over so many evenly spread rows, under each of so many curves. */
const [RANKS, CURVES] = [400, 60];
/** The curves level off at only a few rates, so the range allows this much for a poor fit. */
const MISFIT = 0.06;
/** More labels are likely to help while a better cut-off is expected to gain this much. */
const LEAST_REGRET = 0.005;

/** `saysYes` is the rule, by rank. Rows with no score are left out. */
export function cutoffEstimate(
  { sorted }: ScorePool,
  posterior: Posterior,
  saysYes: (rank: number) => boolean,
): Estimate {
  const ranks = Array.from({ length: RANKS }, (_, at) => Math.floor(((at + 0.5) * sorted.length) / RANKS));
  const meanOf = (valueAt: (rank: number) => number): number => sum(ranks.map(valueAt)) / RANKS;
  const accuracyUnder = (curve: Pick<Posterior, 'chanceAt'>): number =>
    meanOf((rank) => (saysYes(rank) ? curve.chanceAt(rank) : 1 - curve.chanceAt(rank)));
  const curves = posterior.curves(CURVES, 0.5);
  const [accuracy, yesShare] = [accuracyUnder(posterior), meanOf(posterior.chanceAt)];
  const variance = sum(curves.map((curve) => (accuracyUnder(curve) - accuracy) ** 2)) / CURVES;
  const regrets = curves.map(
    (curve) => meanOf((rank) => 0.5 + Math.abs(curve.chanceAt(rank) - 0.5)) - accuracyUnder(curve),
  );
  const reach = 1.645 * Math.sqrt(variance + MISFIT ** 2 * accuracy * (1 - accuracy));
  return {
    accuracy: thousandths(accuracy),
    lower: thousandths(Math.max(0, accuracy - reach)),
    upper: thousandths(Math.min(1, accuracy + reach)),
    commonestShare: thousandths(Math.max(yesShare, 1 - yesShare)),
    gainsFromLabels: sum(regrets) / CURVES >= LEAST_REGRET,
  };
}
