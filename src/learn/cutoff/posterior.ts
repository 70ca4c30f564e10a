import type { ScorePool } from '../../data/dataset/score-pool.ts';
import { weighByCrowding } from './crowding.ts';
import { type Curve, type Observation, Weights } from './curve.ts';
import { distinctAscending, firstRankWhere } from './ranks.ts';
import { type Scale, scalesOf } from './scales.ts';
import { Sigmoids } from './sigmoids.ts';
import { stepsGiven } from './steps.ts';

/** What the labels say about the chance of a "yes" along the pool. */
export interface Posterior {
  /** The posterior mean of P(yes | score), for the score at this rank. */
  chanceAt(rank: number): number;
  /**
   * The curves are a systematic sample from the posterior. `offset` is between 0 and 1, and picks one curve from
   * each stratum.
   */
  curves(count: number, offset: number): Curve[];
}

/** The prior probability that the curve is a step and not a sigmoid. */
const STEP_PRIOR = 0.04;

/** The prior over curves depends on the unlabeled scores alone. */
export class Prior {
  private readonly scales: readonly Scale[];
  private readonly sigmoids: readonly Sigmoids[];
  readonly size: number;

  constructor(readonly pool: ScorePool) {
    this.size = pool.sorted.length;
    this.scales = scalesOf(pool);
    this.sigmoids = this.scales.map((scale) => new Sigmoids(scale, this.size));
  }

  /** `observations` ascend by rank. */
  given(observations: readonly Observation[]): Posterior {
    const weighted = weighByCrowding(observations, this.pool);
    const steps = stepsGiven(weighted, (rank) => this.beliefUpTo(rank), this.size);
    const families = [steps, ...this.sigmoids.map((sigmoids) => sigmoids.given(weighted))];
    const weights = new Weights(
      Float64Array.from(
        families,
        (family) => family.logWeight + Math.log(family === steps ? STEP_PRIOR : 1 - STEP_PRIOR),
      ),
    );
    const { shares } = weights;
    return {
      chanceAt: (rank) =>
        families.reduce((sum, family, at) => (shares[at] > 0 ? sum + shares[at] * family.chanceAt(rank) : sum), 0),
      curves: (count, offset) => {
        const picks = weights.locate(Array.from({ length: count }, (_, at) => (at + offset) / count));
        return families.flatMap((family, at) =>
          family.curvesAt(picks.filter(({ index }) => index === at).map(({ within }) => within)),
        );
      },
    };
  }

  /** Gaps that split the pool into runs of rows that are close on every scale: ascending ranks, from 0 to the size. */
  edges(perScale: number): number[] {
    const edges = this.scales.flatMap(({ placeOf }) =>
      Array.from({ length: perScale }, (_, at) => {
        // The places are moved slightly inward, so that they miss the round values on which whole-number scores fall.
        const place = 0.5 + ((at + 0.5) / perScale - 0.5) * 0.99731;
        return firstRankWhere(0, this.size, (rank) => placeOf(rank) >= place);
      }),
    );
    return distinctAscending([0, ...edges, this.size]);
  }

  private beliefUpTo(rank: number): number {
    return this.scales.reduce((sum, scale) => sum + scale.weight * scale.beliefBelow(scale.placeOf(rank)), 0);
  }
}
