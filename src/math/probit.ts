// Two-class Gaussian process by expectation propagation (Minka 2001), where each label is flipped with a set chance.

export interface ProbitProcess {
  /** The prior covariance of the examples' scores, as a square matrix. Only its lower triangle is read. */
  readonly covariance: Float64Array;
  readonly means: Float64Array;
  /** Each example's label, 1 or −1. Unless flipped, it is the sign of the score plus standard normal noise. */
  readonly signs: Float64Array;
  readonly flipRate: number;
}

/** The log of the chance of the labels, each foretold from those before it. */
export function logEvidence(model: ProbitProcess): number {
  const belief = new Belief(model);
  return model.signs.reduce((total, _, at) => total + Math.log(belief.absorb(at, at + 1).labelChance), 0);
}

/** For each label, the chance that it was flipped, given all the others. */
export function flipChances(model: ProbitProcess, sweeps: number): Float64Array {
  const belief = new Belief(model);
  let chances = new Float64Array(model.signs.length);
  for (let sweep = 0; sweep < sweeps; sweep++) chances = chances.map((_, at) => belief.absorb(at, 0).flipChance);
  return chances;
}

/** A normal belief about the scores less their prior means, in which a normal factor stands for each label. */
class Belief {
  private readonly covariance: Float64Array;
  private readonly means: Float64Array;
  private readonly precisions: Float64Array;
  private readonly shifts: Float64Array;
  private readonly column: Float64Array;

  constructor(private readonly model: ProbitProcess) {
    const count = model.signs.length;
    this.covariance = model.covariance.slice();
    this.means = new Float64Array(count);
    this.precisions = new Float64Array(count);
    this.shifts = new Float64Array(count);
    this.column = new Float64Array(count);
  }

  /** Judges a label without its own factor, then refits that factor. Only examples from `first` on are updated. */
  absorb(at: number, first: number): { labelChance: number; flipChance: number } {
    const { signs, flipRate } = this.model;
    const ownVariance = this.covariance[at * signs.length + at];
    const variance = 1 / (1 / ownVariance - this.precisions[at]);
    const mean = variance * (this.means[at] / ownVariance - this.shifts[at]);
    const spread = Math.sqrt(1 + variance);
    const lead = (signs[at] * (mean + this.model.means[at])) / spread;
    const agreement = normalBelow(lead);
    const labelChance = flipRate + (1 - 2 * flipRate) * agreement;
    const surprise = ((1 - 2 * flipRate) * normalDensity(lead)) / labelChance;
    const slope = (signs[at] * surprise) / spread;
    // A label that looks flipped would widen the belief, which can make the sweeps diverge.
    const curvature = Math.max(0, surprise * (surprise + lead)) / spread ** 2;
    const precision = curvature / (1 - curvature * variance);
    this.replaceFactor(at, first, precision, (mean + variance * slope) * precision + slope);
    return { labelChance, flipChance: (flipRate * (1 - agreement)) / labelChance };
  }

  private replaceFactor(at: number, first: number, precision: number, shift: number): void {
    const { covariance, means, column } = this;
    const count = means.length;
    const gained = precision - this.precisions[at];
    const damping = 1 / (1 + gained * covariance[at * count + at]);
    const step = (shift - this.shifts[at] - gained * means[at]) * damping;
    this.precisions[at] = precision;
    this.shifts[at] = shift;
    for (let row = first; row < count; row++) {
      column[row] = covariance[row <= at ? at * count + row : row * count + at];
      means[row] += step * column[row];
      const factor = gained * damping * column[row];
      const start = row * count;
      for (let other = first; other <= row; other++) covariance[start + other] -= factor * column[other];
    }
  }
}

function normalDensity(z: number): number {
  return Math.exp((-z * z) / 2) / Math.sqrt(2 * Math.PI);
}

/** Abramowitz and Stegun 26.2.17, good to 1e-7. */
function normalBelow(z: number): number {
  const t = 1 / (1 + 0.2316419 * Math.abs(z));
  const series = t * (0.31938153 + t * (-0.356563782 + t * (1.781477937 + t * (-1.821255978 + t * 1.330274429))));
  return z > 0 ? 1 - normalDensity(z) * series : normalDensity(z) * series;
}
