// A sequential test by betting, after Waudby-Smith and Ramdas. docs/guarantees.md gives the argument.
import { firstWhere } from '../math/order.ts';

/** A neutral row is outside the metric, as a negative is for recall. It scores the target itself. */
export type Outcome = 'hit' | 'miss' | 'neutral';

/** A bet stakes a fraction of its wealth on each draw, and starts with a weight. The weights sum to 1. */
export type Bets = readonly (readonly [fraction: number, weight: number])[];

/** Staking everything makes a flawless rule cheap to certify, and the smaller stakes survive its mistakes. */
export const BOLD_BETS: Bets = [
  [1, 0.42],
  [0.85, 0.13],
  [0.58, 0.29],
  [0.35, 0.11],
  [0.15, 0.04],
  [0.05, 0.01],
];

/** For a learned rule whose close calls count less: it is seldom flawless, and few of its mistakes cost a whole stake. */
export const STEADY_BETS: Bets = [
  [0.9, 0.75],
  [0.5, 0.19],
  [0.2, 0.06],
];

/** For a labelled table, whose audit starts as soon as it pays, and so with a few mistakes left. */
export const TABLE_BETS: Bets = [
  [0.92, 0.4],
  [0.7, 0.4],
  [0.4, 0.15],
  [0.15, 0.05],
];

/** For a walk through candidates, where the one that matters is only just good enough for so many draws. */
export function patientBets(target: number, delta: number, draws: number): Bets {
  const best = Math.min(0.7, Math.sqrt((2 * Math.log(1 / delta) * target) / (draws * (1 - target))));
  const rounded = (fraction: number): number => Number(fraction.toPrecision(3));
  return [
    [1, 0.05],
    [rounded(Math.min(0.9, 1.5 * best)), 0.25],
    [rounded(best), 0.7],
  ];
}

export interface TestDesign {
  readonly delta: number;
  readonly bets: Bets;
  /** The rows that are drawn from, without replacement; Infinity for a population. */
  readonly rows: number;
  /** If rows are drawn in proportion to weights of 1 or more: the sum of those. */
  readonly weight?: number;
  /** Hits and misses that are known apart from the draws. A drawn miss that was put right is a hit, and minus one miss. */
  readonly known?: { readonly hits: number; readonly misses: number };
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
  private readonly stakes: number[];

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

  /** A row that was `weight` times as likely to be drawn falls short of a full score by that many times less. */
  add(outcome: Outcome, weight: number = 1): void {
    const { target, stakes, design } = this;
    const rowsLeft = design.rows - this.draws;
    const meanWeight = design.weight === undefined ? 1 : (design.weight - this.drawnWeight) / rowsLeft;
    // The mean score of the next draw, if the share were exactly the target.
    const mean = 1 - (1 - target - (target * (this.hits + this.misses) - this.hits) / rowsLeft) / meanWeight;
    const score = 1 - (outcome === 'hit' ? 0 : outcome === 'miss' ? 1 : 1 - target) / weight;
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

/** The greatest share, in steps of 0.01%, for which these draws pass the test. A lower target only passes sooner. */
export function lowerBound(outcomes: readonly Outcome[], design: TestDesign, weights: readonly number[] = []): number {
  const fails = (step: number): boolean => {
    const test = new ShareTest((step + 1) / BOUND_STEPS, design);
    for (let at = 0; at < outcomes.length && !test.passed; at++) test.add(outcomes[at], weights[at]);
    return !test.passed;
  };
  return firstWhere(BOUND_STEPS, fails) / BOUND_STEPS;
}

/** The draws that pass the test when every one is a hit. */
export function fewestDraws(target: number, design: TestDesign): number {
  const test = new ShareTest(target, design);
  while (!test.passed && test.draws < design.rows) test.add('hit');
  return test.draws;
}

/** About how many hits and misses it takes to gain so many nats when the true share is `share`. */
export function drawsToGain(nats: number, share: number, target: number): number {
  if (!(share > target)) return Infinity;
  const divergence =
    share * Math.log(share / target) + (share < 1 ? (1 - share) * Math.log((1 - share) / (1 - target)) : 0);
  return nats / divergence;
}
