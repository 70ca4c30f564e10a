import { sum } from '../../base/math/dense.ts';
import type { ScorePool } from '../../data/dataset/score-pool.ts';
import { type Estimate, thousandths, withRange } from '../estimate.ts';
import type { Posterior } from './posterior.ts';

/** The accuracy is averaged over so many evenly spread rows, under each of so many curves. */
const [RANKS, CURVES] = [400, 20];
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
  const meanOf = (values: readonly number[]): number => sum(values) / values.length;
  const accuracyOf = (chances: readonly number[]): number =>
    meanOf(chances.map((chance, at) => (saysYes(ranks[at]) ? chance : 1 - chance)));
  const chances = ranks.map((rank) => posterior.chanceAt(rank));
  const regrets = posterior.curves(CURVES, 0.5).map((curve) => {
    const own = ranks.map((rank) => curve.chanceAt(rank));
    return meanOf(own.map((chance) => Math.max(chance, 1 - chance))) - accuracyOf(own);
  });
  const [accuracy, yesShare] = [accuracyOf(chances), meanOf(chances)];
  return {
    ...withRange(accuracy, labels),
    commonestShare: thousandths(Math.max(yesShare, 1 - yesShare)),
    gainsFromLabels: meanOf(regrets) >= LEAST_REGRET,
  };
}
