// How many doubtful records to read, and how many to draw, to certify some matches. A wrong plan only costs answers.

import { firstWhere } from '../../base/math/order.ts';

/** Where one target stands, counted in records. */
export interface Standing {
  readonly level: number;
  /** The rows that are drawn from, how many of them count for the metric, and the misses that are expected among those. */
  readonly rows: number;
  readonly counted: number;
  readonly misses: number;
  /** The hits that are known to be in hand, beyond those that the level asks for. */
  readonly surplus: number;
}

/** Mixing several bets costs about so many nats, against the one that would have been best. */
const PRICE_OF_MIXING = 0.7;

/** The draws that a test is expected to take. At worst that is every row. */
export function drawsToPass({ level, rows, counted, misses, surplus }: Standing, delta: number): number {
  const [needed, share] = [level - surplus / counted, Math.min(0.9999, 1 - misses / counted)];
  if (needed <= 0) return 0;
  if (!(share > needed)) return rows;
  // The best bet's wealth grows by the divergence between the true share and the one under test.
  const growth = share * Math.log(share / needed) + (1 - share) * Math.log((1 - share) / (1 - needed));
  const withReplacement = ((PRICE_OF_MIXING - Math.log(delta)) * rows) / (growth * counted);
  return rows * -Math.expm1(-withReplacement / rows);
}

export interface MatchPlan {
  readonly reads: number;
  readonly draws: number;
}

const FEWEST_READS = 5;
const READS_GROWTH = 1.15;

/** The cheapest plan, of those that read at most `most` records. `drawsAfter` gives the draws that so many reads leave. */
export function cheapestPlan(most: number, drawsAfter: (reads: number) => number): MatchPlan {
  const readsAt = (step: number): number => Math.min(most, Math.round(FEWEST_READS * READS_GROWTH ** step));
  const steps = 1 + firstWhere(200, (step) => readsAt(step) === most);
  const plans = [0, ...Array.from({ length: steps }, (_, step) => readsAt(step))].map((reads) => ({
    reads,
    draws: Math.ceil(drawsAfter(reads)),
  }));
  return plans.reduce((best, plan) => (plan.reads + plan.draws < best.reads + best.draws ? plan : best));
}
