// A sequential test by betting, after Waudby-Smith and Ramdas. docs/how-it-works/guarantees.md gives the argument.
import { firstWhere } from '../../base/math/order.ts';

/**
 * What a drawn row counts as, from 0 for a miss to 1 for a hit. A score between is part hit and part miss. A neutral row
 * is outside the metric, as a negative is for recall, and scores the target itself.
 */
export type Score = number | 'neutral';

export const hitsIn = (score: Score): number => (score === 'neutral' ? 0 : score);
export const missesIn = (score: Score): number => (score === 'neutral' ? 0 : 1 - score);
export const mirrored = (score: Score): Score => (score === 'neutral' ? score : 1 - score);

/** A bet stakes a fraction of its wealth on each draw, and starts with a weight. The weights sum to 1. */
export type Bets = readonly (readonly [fraction: number, weight: number])[];

export interface TestDesign {
  readonly delta: number;
  readonly bets: Bets;
  /** If set, each fraction is multiplied by the root of the odds of the share under test. That suits any share about equally. */
  readonly betsFollowOdds?: boolean;
  /** If set, a bound is the tightest that was ever reached, as it was for the attempts of earlier versions. */
  readonly keepsPeak?: boolean;
  /** The rows that are drawn from, without replacement; Infinity for a population. */
  readonly rows: number;
  /** If rows are drawn in proportion to weights of 1 or more: the sum of those. */
  readonly weight?: number;
  /** So many draws come first, with equal chances and a weight of 1. */
  readonly plainDraws?: number;
  /**
   * Importance weighting shrinks each score towards this one, which should be the commonest score. The default is that
   * of a hit.
   */
  readonly anchor?: number;
  /** Fewer steps for a bound, where each has to be tried in turn. */
  readonly triedSteps?: number;
  /**
   * These hits and misses are known without drawing. A drawn miss that was then corrected adds one hit and takes away
   * one miss.
   */
  readonly known?: { readonly hits: number; readonly misses: number };
}

/** Under importance weighting, a row that was `weight` times as likely to be drawn differs from the anchor by that many times less. */
export function weighted(score: Score, target: number, weight: number, anchor: number = 1): number {
  return anchor - (anchor - (score === 'neutral' ? target : score)) / weight;
}

/** Allows for a target such as 0.9 having no exact binary form. */
const ROUNDING = 1e-9;

/** A bet that stakes everything is lost at the first miss. */
const MOST_STAKED = 0.9;

/** Tests that hits make up more than `target` of the hits and misses. It may be read after any draw. */
export class ShareTest {
  hits = 0;
  misses = 0;
  draws = 0;
  private drawnWeight = 0;
  /** Once true it stays true. */
  passed = false;
  /** The wealth of each bet. */
  readonly stakes: number[];
  private readonly fractions: readonly number[];

  /** A share that is known to equal the target exactly passes, unless `strictly`. */
  constructor(
    readonly target: number,
    private readonly design: TestDesign,
    private readonly strictly: boolean = false,
  ) {
    this.stakes = design.bets.map(([, weight]) => weight);
    const odds = Math.sqrt(target / (1 - target));
    this.fractions = design.bets.map(([fraction]) =>
      design.betsFollowOdds ? Math.min(MOST_STAKED, odds * fraction) : fraction,
    );
    if (design.known === undefined) return;
    ({ hits: this.hits, misses: this.misses } = design.known);
    this.passed ||= this.isPassing;
  }

  get wealth(): number {
    return this.stakes.reduce((sum, stake) => sum + stake, 0);
  }

  /** The mean weight of the rows that the next draw is among. */
  get meanWeight(): number {
    const { weight, plainDraws = 0, rows } = this.design;
    return weight === undefined || this.draws < plainDraws ? 1 : (weight - this.drawnWeight) / (rows - this.draws);
  }

  /** The mean score of the next draw under the null hypothesis that the share equals the target. */
  get nullMean(): number {
    const { target, design } = this;
    const { anchor = 1, rows } = design;
    const lacking = (target * (this.hits + this.misses) - this.hits) / (rows - this.draws);
    return anchor - (anchor - target - lacking) / this.meanWeight;
  }

  add(score: Score, weight: number = 1): void {
    const { stakes, fractions, design, nullMean: mean } = this;
    const value = weighted(score, this.target, weight, design.anchor);
    if (mean > ROUNDING) {
      for (let bet = 0; bet < stakes.length; bet++) stakes[bet] *= 1 + fractions[bet] * (value / mean - 1);
    }
    this.draws++;
    this.drawnWeight += weight;
    this.hits += hitsIn(score);
    this.misses += missesIn(score);
    this.passed ||= this.isPassing;
  }

  /** Whether it would pass on what it now holds, whatever it held before. */
  get isPassing(): boolean {
    const { target, design } = this;
    const surplusAtWorst = this.hits - target * (this.hits + this.misses + design.rows - this.draws);
    const isCertain = surplusAtWorst > (this.strictly ? ROUNDING : -ROUNDING);
    // Without a hit the metric may be over no rows at all.
    return this.hits > 0 && (isCertain || this.wealth >= 1 / design.delta);
  }
}

const BOUND_STEPS = 10_000;

/**
 * The greatest share, in steps of 0.01%, that has passed the test along with every share below it, and still would. A lower
 * target gains at least as much on each draw, so bisection finds it, unless the bets follow the odds or there are both
 * weights and neutral rows. Each step is then tried in turn.
 */
export function lowerBound(scores: readonly Score[], design: TestDesign, weights: readonly number[] = []): number {
  const isMonotone = !design.betsFollowOdds && (design.weight === undefined || !scores.includes('neutral'));
  const steps = (isMonotone ? undefined : design.triedSteps) ?? BOUND_STEPS;
  const testAt = (step: number): ShareTest => new ShareTest((step + 1) / steps, design);
  const fails = (step: number): boolean => !passes(testAt(step), scores, weights);
  let peak = isMonotone ? firstWhere(steps, fails) : 0;
  while (!isMonotone && peak < steps && !fails(peak)) peak++;
  return firstWhere(peak, (step) => !design.keepsPeak && !endsPassing(testAt(step), scores, weights)) / steps;
}

/** One early streak must not set a bound for good, so bounds rest on the wealth after the last draw. */
export function endsPassing(test: ShareTest, scores: readonly Score[], weights: readonly number[]): boolean {
  for (let at = 0; at < scores.length; at++) test.add(scores[at], weights[at]);
  return test.isPassing;
}

export function passes(test: ShareTest, scores: readonly Score[], weights: readonly number[]): boolean {
  for (let at = 0; at < scores.length && !test.passed; at++) test.add(scores[at], weights[at]);
  return test.passed;
}

/** The draws that pass the test when every one is a hit. */
export function fewestDraws(target: number, design: TestDesign): number {
  const test = new ShareTest(target, design);
  while (!test.passed && test.draws < design.rows) test.add(1);
  return test.draws;
}
