// The one estimate of what an audit costs. Forecasts feed it a learner's beliefs, and a running attempt its own draws.

import { sum } from '../../base/math/dense.ts';
import { memoised } from '../../base/math/memoised.ts';
import { firstWhere } from '../../base/math/order.ts';
import { type Bets, missesIn, type Score, type ShareTest, weighted } from '../audit/betting.ts';
import type { CandidateSequence } from '../audit/candidate-sequence.ts';
import type { MetricTest } from '../audit/metric-test.ts';
import { TableTest } from '../claims/table.ts';

/** The undrawn rows of one weight, and how many of them are expected to be misses and neutral. */
export interface Stratum {
  readonly weight: number;
  readonly rows: number;
  readonly misses: number;
  readonly neutrals: number;
}

export interface Prospect {
  /** Each bet's fraction and the wealth that it now has, or else what to bet given the fraction that would grow fastest. */
  readonly bets: Bets | ((best: number) => Bets);
  readonly delta: number;
  readonly level: number;
  readonly strata: readonly Stratum[];
  /** How many more misses those rows could hold, with the target still met. */
  readonly slack: number;
  /** Set for a labelled table, where each miss that is drawn is put right and adds to the slack. */
  readonly mends?: boolean;
}

/** The times that are tried lie a factor apart, and the growth up to each is summed over so many steps. */
const TIMES = { latest: 30, factor: 1.01, count: 3500, steps: 3 };

/**
 * About how many draws it takes for the wealth to reach 1/δ, if each bet grows at its expected rate. A row of weight w is drawn
 * by the time t with a chance of 1 − exp(−wt). With no misses, a level of 0.95 and one bet that stakes everything, it comes to
 * ln(1/δ)/ln(1/0.95), or 59 draws at δ = 0.05.
 */
export function auditCost({ bets, delta, level, strata, slack, mends }: Prospect): { draws: number; bets: Bets } {
  const sumOf = (measure: (stratum: Stratum) => number): number =>
    strata.reduce((total, one) => total + measure(one), 0);
  const drawnBy = (time: number, { weight }: Stratum): number => -Math.expm1(-weight * time);
  const slackBy = (time: number): number => slack + (mends ? sumOf((one) => one.misses * drawnBy(time, one)) : 0);
  const betsFor = (time: number): Bets =>
    typeof bets === 'function'
      ? bets(
          (slackBy(time) * time) /
            (slackBy(time) * time + sumOf((one) => (one.misses * drawnBy(time, one)) / one.weight ** 2)) || 0,
        )
      : bets;

  function isEnough(time: number): boolean {
    const [lead, placed] = [slackBy(time), betsFor(time)];
    if (!(lead > 0)) return false;
    const growths = placed.map(() => 0);
    for (let step = 0; step < TIMES.steps; step++) {
      const left = (one: Stratum): number => 1 - drawnBy((time * (step + 0.5)) / TIMES.steps, one);
      const shortfall = lead + sumOf((one) => left(one) * (one.misses + (1 - level) * one.neutrals));
      const nullMean = 1 - shortfall / sumOf((one) => left(one) * one.weight * one.rows);
      if (!(nullMean > 0)) return true;
      for (const one of strata) {
        const pace = (left(one) * one.weight * time) / TIMES.steps;
        placed.forEach(([fraction], at) => {
          const gain = (count: number, score: number): number =>
            count > 0 ? count * Math.log1p(fraction * (score / nullMean - 1)) : 0;
          const [miss, neutral] = [weighted(0, level, one.weight), weighted('neutral', level, one.weight)];
          growths[at] +=
            pace *
            (gain(one.misses, miss) + gain(one.neutrals, neutral) + gain(one.rows - one.misses - one.neutrals, 1));
        });
      }
    }
    return placed.reduce((wealth, [, stake], at) => wealth + (stake && stake * Math.exp(growths[at])), 0) >= 1 / delta;
  }

  const timeAt = (place: number): number => TIMES.latest * TIMES.factor ** (place - TIMES.count);
  const time = timeAt(firstWhere(TIMES.count, (place) => isEnough(timeAt(place))));
  const draws = slackBy(time) > 0 ? Math.round(sumOf((one) => one.rows * drawnBy(time, one))) : Infinity;
  return { draws, bets: betsFor(time) };
}

/** The factor that takes a count of misses down by so many standard errors of its logarithm. */
export function discount(misses: number, optimism: number): number {
  return optimism === 0 ? 1 : Math.exp(-optimism / Math.sqrt(misses));
}

/** So many hits are imagined before the first draw, so that a run of neutral rows does not look hopeless. */
const PRIOR_HITS = 2;

/** A population is planned for as a table of so many rows. */
const POPULATION = 1e9;

const rowsByWeight = memoised(({ setup: { frame, design } }: MetricTest): ReadonlyMap<number, number> => {
  const counts = new Map<number, number>();
  for (const row of frame.rows) counts.set(frame.weightOf(row), (counts.get(frame.weightOf(row)) ?? 0) + 1);
  return design.rows === Infinity ? new Map([[1, POPULATION]]) : counts;
});

/**
 * About how many more draws a test takes from a state, if the later ones are like those of their weight so far. The misses are
 * taken to be `optimism` standard errors fewer, or more if that is negative.
 */
export function drawsFrom(state: ShareTest, test: MetricTest, optimism: number): number {
  if (state.passed) return 0;
  const { scores, weights, setup } = test;
  const { bets, delta, plainDraws = 0, rows: total } = setup.design;
  const seen = sum(scores.map(missesIn));
  const counting = scores.filter((score) => score !== 'neutral').length + PRIOR_HITS;
  const hope = discount(seen, Math.max(0, optimism));
  // No multiple of a clean record is gloomy, so a gloomy view adds misses. A count's root has a standard error of a half.
  const feared = optimism < 0 ? ((Math.sqrt(seen + 1 / 2) - optimism / 2) ** 2 - seen) / counting : 0;
  // The plain draws are of every weight, and until the weighted ones are as many, all draws speak for all rows.
  const byWeight = scores.length < 2 * plainDraws ? [[1, total - scores.length]] : undefined;
  const strata = Array.from(byWeight ?? rowsByWeight(test), ([weight, all]): Stratum => {
    const own = byWeight ? scores : scores.filter((_, at) => weights[at] === weight);
    const rows = byWeight ? all : all - own.length;
    const among = (count: (score: Score) => number): number => (rows * sum(own.map(count))) / (own.length + PRIOR_HITS);
    const neutrals = among((score) => Number(score === 'neutral'));
    const misses = hope * among(missesIn) + feared * (rows - neutrals);
    return { weight, rows, misses, neutrals };
  });
  const level = state.target;
  const surplus = total === Infinity ? 0 : state.hits - level * (state.hits + state.misses);
  return auditCost({
    bets: bets.map(([fraction], at) => [fraction, state.stakes[at]]),
    delta,
    level,
    strata,
    slack: strata.reduce(
      (slack, { rows, misses, neutrals }) => slack + (1 - level) * (rows - neutrals) - misses,
      surplus,
    ),
    mends: test instanceof TableTest,
  }).draws;
}

/** About how many more draws the candidate under test takes. */
export function drawsToGo({ current }: CandidateSequence, optimism: number): number {
  return Math.max(
    ...current.tests.map((test) =>
      test.met && test.verdict === 'undecided' ? drawsFrom(test.met, test, optimism) : 0,
    ),
  );
}

/**
 * The cheapest way to finish a table's test: to read so many of its likeliest misses, and to draw so many rows.
 * `misses` holds the chances of the former, in the order in which they would be read.
 */
export function finishOf(
  test: TableTest,
  misses: readonly number[],
  optimism: number,
): { reads: number; draws: number } {
  let best = { reads: 0, draws: drawsFrom(test.afterMending(0), test, optimism) };
  for (let reads = 0, mended = 0, due = 10; reads < Math.min(misses.length, best.reads + best.draws); ) {
    mended += misses[reads++];
    if (reads < due) continue;
    due *= 1.25;
    const draws = drawsFrom(test.afterMending(mended), test, optimism);
    if (reads + draws < best.reads + best.draws) best = { reads, draws };
  }
  return best;
}
