// A curve is one hypothesis for how the probability of "yes" changes with the score. Which class is called "yes" is
// arbitrary.

/** A labelled row, known by the first rank that holds its score. */
export interface Observation {
  readonly rank: number;
  readonly yes: boolean;
}

export interface WeightedObservation extends Observation {
  /** What it counts for in the likelihood, up to 1. */
  readonly weight: number;
}

/** The levels are a curve's asymptotes, for low scores and for high ones. */
export interface Levels {
  readonly low: number;
  readonly high: number;
  readonly prior: number;
}

export interface Curve {
  /** How many rows lie before the curve crosses ½. */
  readonly cut: number;
  chanceAt(rank: number): number;
}

/** Curves of one kind, each weighted by its prior and by the likelihood of the labels. */
export interface Family {
  /** The log of the total weight. */
  readonly logWeight: number;
  /** The weighted mean of the curves. */
  chanceAt(rank: number): number;
  /** The curves found at these ascending shares of the total weight. */
  curvesAt(shares: readonly number[]): Curve[];
}

/** How often the other class turns up far from the cut-off, with the prior belief in each rate. */
const STRAY_RATES = [
  [0.002, 0.65],
  [0.06, 0.23],
  [0.25, 0.12],
];
/** The prior belief that both sides have the same rate, as they do when labels are flipped at random. */
const SAME_RATE = 0.4;
/** The prior belief in a score so weak that one class is the majority everywhere. */
const ONE_SIDED = 0.1;

function risingLevels(): Levels[] {
  const crossing = STRAY_RATES.flatMap(([low, lowPrior]) =>
    STRAY_RATES.map(([stray, highPrior]) => ({
      low,
      high: 1 - stray,
      prior: (1 - ONE_SIDED) * lowPrior * ((1 - SAME_RATE) * highPrior + (low === stray ? SAME_RATE : 0)),
    })),
  );
  const oneSided = [
    { low: 0.02, high: 0.35, prior: ONE_SIDED / 2 },
    { low: 0.65, high: 0.98, prior: ONE_SIDED / 2 },
  ];
  return [...crossing, ...oneSided];
}

export const LEVELS: readonly Levels[] = risingLevels().flatMap(({ low, high, prior }) => [
  { low, high, prior: prior / 2 },
  { low: high, high: low, prior: prior / 2 },
]);

/** A curve whose log weight is this far below the best one's is ignored. */
const NEGLIGIBLE = 10;

/** Weights that sum to 1. */
export class Weights {
  readonly shares: Float64Array;
  readonly logTotal: number;

  constructor(logWeights: Float64Array) {
    let best = -Infinity;
    for (let at = 0; at < logWeights.length; at++) if (logWeights[at] > best) best = logWeights[at];
    const shares = new Float64Array(logWeights.length);
    let total = 0;
    for (let at = 0; at < shares.length; at++) {
      if (logWeights[at] > best - NEGLIGIBLE) {
        shares[at] = Math.exp(logWeights[at] - best);
        total += shares[at];
      }
    }
    if (total > 0) for (let at = 0; at < shares.length; at++) shares[at] /= total;
    this.shares = shares;
    this.logTotal = best + Math.log(total);
  }

  /** For each of the ascending `targets`: the index at which the running total passes it, and how far into that index. */
  locate(targets: readonly number[]): { index: number; within: number }[] {
    const { shares } = this;
    let last = shares.length - 1;
    while (last > 0 && shares[last] === 0) last--;
    let index = 0;
    let before = 0;
    return targets.map((target) => {
      while (index < last && before + shares[index] <= target) before += shares[index++];
      return { index, within: Math.min(1, (target - before) / shares[index]) };
    });
  }
}
