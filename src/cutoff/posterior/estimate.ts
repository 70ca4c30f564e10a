import type { ScorePool } from '../../dataset/score-pool.ts';
import { type Estimate, thousandths, withRange } from '../../learner/estimate.ts';
import { sum } from '../../math/dense.ts';
import type { Posterior } from './posterior.ts';

/** The accuracy is averaged over so many evenly spread rows, under each of so many curves. */
const [RANKS, CURVES] = [400, 60];
/** More labels are likely to help while a better cut-off is expected to gain this much. */
const LEAST_REGRET = 0.005;

/** `saysYes` is the rule, by rank. Rows with no score are left out. */
export function cutoffEstimate(
  { sorted }: ScorePool,
  posterior: Posterior,
  labels: number,
  saysYes: (rank: number) => boolean,
): Estimate {
  const ranks = Array.from({ length: RANKS }, (_, at) => Math.floor(((at + 0.5) * sorted.length) / RANKS));
  const meanOf = (valueAt: (rank: number) => number): number => sum(ranks.map(valueAt)) / RANKS;
  const accuracyUnder = (curve: Pick<Posterior, 'chanceAt'>): number =>
    meanOf((rank) => (saysYes(rank) ? curve.chanceAt(rank) : 1 - curve.chanceAt(rank)));
  const curves = posterior.curves(CURVES, 0.5);
  const [accuracy, yesShare] = [accuracyUnder(posterior), meanOf(posterior.chanceAt)];
  const regrets = curves.map(
    (curve) => meanOf((rank) => 0.5 + Math.abs(curve.chanceAt(rank) - 0.5)) - accuracyUnder(curve),
  );
  return {
    ...withRange(accuracy, labels),
    commonestShare: thousandths(Math.max(yesShare, 1 - yesShare)),
    gainsFromLabels: sum(regrets) / CURVES >= LEAST_REGRET,
  };
}
