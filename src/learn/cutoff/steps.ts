// Curves that jump at one gap of the pool. Every gap between two neighbouring labels has the same likelihood, so these
// need no grid, and they find the exact gap in a pool of any size.
import { sum } from '../../base/math/dense.ts';
import { firstAtLeast } from '../../base/math/order.ts';
import { type Curve, type Family, LEVELS, type Levels, type WeightedObservation, Weights } from './curve.ts';
import { firstRankWhere } from './ranks.ts';

/**
 * `observations` ascend by rank. `beliefUpTo` is the prior belief that the jump comes before a rank; it is the same for
 * equal scores.
 */
export function stepsGiven(
  observations: readonly WeightedObservation[],
  beliefUpTo: (rank: number) => number,
  size: number,
): Family {
  // Stretch i holds the jumps between the labelled ranks edges[i] and edges[i + 1].
  const edges = [0, ...observations.map(({ rank }) => rank), size - 1];
  const beliefs = edges.map(beliefUpTo);
  const weights = new Weights(logWeightsOf(observations, beliefs));
  let means: Float64Array | undefined;
  return {
    logWeight: weights.logTotal,
    chanceAt: (rank) => {
      means ??= meansAtEdges(weights);
      const belief = beliefUpTo(rank);
      const edge = Math.min(edges.length - 1, firstAtLeast(beliefs, belief));
      if (edge === 0 || belief >= beliefs[edge]) return means[edge];
      const short = (beliefs[edge] - belief) / (beliefs[edge] - beliefs[edge - 1]);
      return means[edge] - short * (means[edge] - means[edge - 1]);
    },
    curvesAt: (shares) =>
      weights.locate(shares).map(({ index, within }) => {
        const stretch = index % (edges.length - 1);
        const belief = beliefs[stretch] + within * (beliefs[stretch + 1] - beliefs[stretch]);
        const jump = firstRankWhere(edges[stretch], edges[stretch + 1], (rank) => beliefUpTo(rank) > belief);
        return step(jump, LEVELS[Math.floor(index / (edges.length - 1))], size);
      }),
  };
}

/** By levels and then by stretch. */
function logWeightsOf(observations: readonly WeightedObservation[], beliefs: readonly number[]): Float64Array {
  const stretches = observations.length + 1;
  const logPriors = beliefs.slice(1).map((belief, at) => Math.log(Math.max(0, belief - beliefs[at])));
  const [noes, yeses] = [false, true].map((side) =>
    sum(observations.map(({ yes, weight }) => (yes === side ? weight : 0))),
  );
  const logWeights = new Float64Array(LEVELS.length * stretches);
  LEVELS.forEach(({ low, high, prior }, levels) => {
    const allAbove = Math.log(prior) + yeses * Math.log(high) + noes * Math.log(1 - high);
    const perYes = Math.log(low / high);
    const perNo = Math.log((1 - low) / (1 - high));
    for (let stretch = 0, yesesBelow = 0, noesBelow = 0; stretch < stretches; stretch++) {
      const passed = observations[stretch - 1];
      if (passed?.yes) yesesBelow += passed.weight;
      else if (passed) noesBelow += passed.weight;
      logWeights[levels * stretches + stretch] =
        logPriors[stretch] + allAbove + yesesBelow * perYes + noesBelow * perNo;
    }
  });
  return logWeights;
}

function meansAtEdges({ shares }: Weights): Float64Array {
  const stretches = shares.length / LEVELS.length;
  const means = new Float64Array(stretches + 1);
  shares.forEach((share, at) => {
    const { low, high } = LEVELS[Math.floor(at / stretches)];
    means[0] += share * low;
    means[(at % stretches) + 1] += share * (high - low);
  });
  for (let edge = 1; edge < means.length; edge++) means[edge] += means[edge - 1];
  return means;
}

function step(jump: number, { low, high }: Levels, size: number): Curve {
  const crosses = low < 0.5 !== high < 0.5;
  const nearerEnd = Math.abs(low - 0.5) < Math.abs(high - 0.5) ? 0 : size;
  return { cut: crosses ? jump : nearerEnd, chanceAt: (rank) => (rank < jump ? low : high) };
}
