// These curves are sigmoids on one scale. They have a fixed grid of centres and widths, each with every pair of
// asymptotes.
import { type Curve, type Family, LEVELS, type Levels, type WeightedObservation, Weights } from './curve.ts';
import { firstRankWhere } from './ranks.ts';
import type { Scale } from './scales.ts';

/** Widths, as shares of the scale, and how many centres each needs. */
const WIDTHS = [1 / 5, 1 / 9, 1 / 16, 1 / 30, 1 / 60, 1 / 120];
const CENTRE_COUNTS = [12, 20, 32, 48, 64, 96];

/** Labels this close together on the scale are counted as one group, which bounds the work for any number of them. */
const PLACES = 1024;
/** Log likelihoods are tabled out to this many widths from the centre, at so many entries a width. */
const REACH = 10;
const ENTRIES_PER_WIDTH = 16;
const MIDDLE_ENTRY = REACH * ENTRIES_PER_WIDTH;

const sigmoid = (value: number): number => 1 / (1 + Math.exp(-value));

/** Sums of these are exact, so neither the order of the labels nor their arriving one by one can change a total. */
const summable = (logarithm: number): number => Math.round(logarithm * 2 ** 20) / 2 ** 20;

/** The log likelihood of a label, by distance from the centre and then by levels. */
function likelihoodTable(yes: boolean): Float64Array {
  const table = new Float64Array((2 * MIDDLE_ENTRY + 1) * LEVELS.length);
  for (let at = 0; at < table.length; at++) {
    const { low, high } = LEVELS[at % LEVELS.length];
    const chance = low + (high - low) * sigmoid((Math.floor(at / LEVELS.length) - MIDDLE_ENTRY) / ENTRIES_PER_WIDTH);
    table[at] = summable(Math.log(yes ? chance : 1 - chance));
  }
  return table;
}

let tables: readonly [no: Float64Array, yes: Float64Array] | undefined;

interface Shape {
  readonly centre: number;
  readonly width: number;
  /** The distance to the next centre. */
  readonly spacing: number;
  readonly prior: number;
}

function shapesOn(scale: Scale): Shape[] {
  const total = WIDTHS.reduce((sum, width) => sum + width ** scale.gentleness, 0);
  return WIDTHS.flatMap((width, at) => {
    const count = CENTRE_COUNTS[at];
    return Array.from({ length: count }, (_, step) => {
      const belief = scale.beliefBelow((step + 1) / count) - scale.beliefBelow(step / count);
      return {
        centre: (step + 0.5) / count,
        width,
        spacing: 1 / count,
        prior: (scale.weight * belief * width ** scale.gentleness) / total,
      };
    });
  });
}

export class Sigmoids {
  private readonly shapes: readonly Shape[];
  /** By shape and then by levels, given the labels in `counts`. */
  private readonly logWeights: Float64Array;
  /** The labels' weights, by place and then by class. */
  private counts = new Float64Array(2 * (PLACES + 1));

  constructor(
    private readonly scale: Scale,
    private readonly size: number,
  ) {
    this.shapes = shapesOn(scale);
    const levelPriors = LEVELS.map(({ prior }) => summable(Math.log(prior)));
    this.logWeights = new Float64Array(this.shapes.length * LEVELS.length);
    this.shapes.forEach(({ prior }, shape) => {
      const shapePrior = summable(Math.log(prior));
      for (let at = 0; at < LEVELS.length; at++)
        this.logWeights[shape * LEVELS.length + at] = shapePrior + levelPriors[at];
    });
  }

  /** Only the labels that differ from the last call's cost any work. */
  given(observations: readonly WeightedObservation[]): Family {
    const counts = new Float64Array(this.counts.length);
    for (const { rank, yes, weight } of observations)
      counts[2 * Math.round(this.scale.placeOf(rank) * PLACES) + Number(yes)] += weight;
    tables ??= [likelihoodTable(false), likelihoodTable(true)];
    for (let at = 0; at < counts.length; at++) {
      if (counts[at] !== this.counts[at]) this.add((at >> 1) / PLACES, tables[at & 1], counts[at] - this.counts[at]);
    }
    this.counts = counts;
    const weights = new Weights(this.logWeights);
    let mean: ((rank: number) => number) | undefined;
    return {
      logWeight: weights.logTotal,
      chanceAt: (rank) => {
        mean ??= this.meanCurve(weights);
        return mean(rank);
      },
      curvesAt: (shares) =>
        weights.locate(shares).map(({ index, within }) => {
          const { centre, width, spacing } = this.shapes[Math.floor(index / LEVELS.length)];
          // A grid point stands for all the centres around it. Otherwise many labels would shrink the credible
          // interval to a point.
          return this.curve(centre + (within - 0.5) * spacing, width, LEVELS[index % LEVELS.length]);
        }),
    };
  }

  private add(place: number, table: Float64Array, count: number): void {
    const { shapes, logWeights } = this;
    const levelCount = LEVELS.length;
    for (let shape = 0, at = 0; shape < shapes.length; shape++) {
      const distance = ((place - shapes[shape].centre) / shapes[shape].width) * ENTRIES_PER_WIDTH;
      // Halves round away from the centre on both sides, so mirrored scores give the same weights.
      const entry = Math.sign(distance) * Math.min(MIDDLE_ENTRY, Math.floor(Math.abs(distance) + 0.500001));
      const first = (MIDDLE_ENTRY + entry) * levelCount;
      for (let levels = 0; levels < levelCount; levels++) logWeights[at++] += count * table[first + levels];
    }
  }

  private meanCurve({ shares }: Weights): (rank: number) => number {
    let base = 0;
    const rises = new Float64Array(this.shapes.length);
    for (let shape = 0, at = 0; shape < rises.length; shape++) {
      for (let levels = 0; levels < LEVELS.length; levels++, at++) {
        if (shares[at] === 0) continue;
        base += shares[at] * LEVELS[levels].low;
        rises[shape] += shares[at] * (LEVELS[levels].high - LEVELS[levels].low);
      }
    }
    return (rank) => {
      const place = this.scale.placeOf(rank);
      let chance = base;
      let shape = 0;
      for (let at = 0; at < WIDTHS.length; at++) {
        const count = CENTRE_COUNTS[at];
        // Centres are evenly spaced, so the sigmoid's odds change by a fixed factor from one to the next.
        const factor = Math.exp(1 / count / WIDTHS[at]);
        let odds = Math.exp((0.5 / count - place) / WIDTHS[at]);
        for (let step = 0; step < count; step++, shape++, odds *= factor)
          if (rises[shape] !== 0) chance += rises[shape] / (1 + odds);
      }
      return chance;
    };
  }

  private curve(centre: number, width: number, { low, high }: Levels): Curve {
    const climb = Math.min(1, Math.max(0, (0.5 - low) / (high - low)));
    const crossing = centre + width * Math.log(climb / (1 - climb));
    return {
      cut: firstRankWhere(0, this.size, (rank) => this.scale.placeOf(rank) >= crossing),
      chanceAt: (rank) => low + (high - low) * sigmoid((this.scale.placeOf(rank) - centre) / width),
    };
  }
}
