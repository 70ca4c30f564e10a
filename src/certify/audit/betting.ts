// A sequential test by betting, after Waudby-Smith and Ramdas. docs/how-it-works/guarantees.md gives the argument.
import { firstWhere } from '../../base/math/order.ts';

/** A neutral row is outside the metric, as a negative is for recall. It scores the target itself. */
export type Outcome = 'hit' | 'miss' | 'neutral';

/** A bet stakes a fraction of its wealth on each draw, and starts with a weight. The weights sum to 1. */
export type Bets = readonly (readonly [fraction: number, weight: number])[];

export interface TestDesign {
  readonly delta: number;
  readonly bets: Bets;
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

/**
 * This is importance weighting. A row that was `weight` times as likely to be drawn differs from the anchor by that
 * many times less.
 */
export function scoreOf(outcome: Outcome, target: number, weight: number, anchor: number = 1): number {
  return anchor - (anchor - (outcome === 'hit' ? 1 : outcome === 'miss' ? 0 : target)) / weight;
}

/** Allows for a target such as 0.9 having no exact binary form. */
const ROUNDING = 1e-9;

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

  /** A share that is known to equal the target exactly passes, unless `strictly`. */
  constructor(
    readonly target: number,
    private readonly design: TestDesign,
    private readonly strictly: boolean = false,
  ) {
    this.stakes = design.bets.map(([, weight]) => weight);
    if (design.known === undefined) return;
    ({ hits: this.hits, misses: this.misses } = design.known);
    this.judge();
  }

  get wealth(): number {
    return this.stakes.reduce((sum, stake) => sum + stake);
  }

  /** The mean weight of the rows that the next draw is among. */
  get meanWeight(): number {
    const { weight, plainDraws = 0, rows } = this.design;
    return weight === undefined || this.draws < plainDraws ? 1 : (weight - this.drawnWeight) / (rows - this.draws);
  }

  /** This is the mean score of the next draw under the null hypothesis that the share equals the target. */
  get nullMean(): number {
    const { target, design } = this;
    const { anchor = 1, rows } = design;
    const lacking = (target * (this.hits + this.misses) - this.hits) / (rows - this.draws);
    return anchor - (anchor - target - lacking) / this.meanWeight;
  }

  add(outcome: Outcome, weight: number = 1): void {
    const { stakes, design, nullMean: mean } = this;
    const score = scoreOf(outcome, this.target, weight, design.anchor);
    if (mean > ROUNDING) {
      for (let bet = 0; bet < stakes.length; bet++) stakes[bet] *= 1 + design.bets[bet][0] * (score / mean - 1);
    }
    this.draws++;
    this.drawnWeight += weight;
    if (outcome === 'hit') this.hits++;
    if (outcome === 'miss') this.misses++;
    this.judge();
  }

  private judge(): void {
    const { target, design } = this;
    const surplusAtWorst = this.hits - target * (this.hits + this.misses + design.rows - this.draws);
    const isCertain = surplusAtWorst > (this.strictly ? ROUNDING : -ROUNDING);
    // Without a hit the metric may be over no rows at all.
    this.passed ||= this.hits > 0 && (isCertain || this.wealth >= 1 / design.delta);
  }
}

const BOUND_STEPS = 10_000;

/**
 * The greatest share, in steps of 0.01%, that passes the test along with every share below it. A lower target gains at least
 * as much on each draw, so bisection finds it, unless there are both weights and neutral rows. Each step is then tried in turn.
 */
export function lowerBound(outcomes: readonly Outcome[], design: TestDesign, weights: readonly number[] = []): number {
  const isMonotone = design.weight === undefined || !outcomes.includes('neutral');
  const steps = (isMonotone ? undefined : design.triedSteps) ?? BOUND_STEPS;
  const fails = (step: number): boolean => !passes(new ShareTest((step + 1) / steps, design), outcomes, weights);
  if (isMonotone) return firstWhere(steps, fails) / steps;
  let step = 0;
  while (step < steps && !fails(step)) step++;
  return step / steps;
}

export function passes(test: ShareTest, outcomes: readonly Outcome[], weights: readonly number[]): boolean {
  for (let at = 0; at < outcomes.length && !test.passed; at++) test.add(outcomes[at], weights[at]);
  return test.passed;
}

/** The draws that pass the test when every one is a hit. */
export function fewestDraws(target: number, design: TestDesign): number {
  const test = new ShareTest(target, design);
  while (!test.passed && test.draws < design.rows) test.add('hit');
  return test.draws;
}
