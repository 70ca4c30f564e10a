// The one estimate of what an audit costs. Forecasts feed it a learner's beliefs, and a running attempt its own draws.

import { type Bets, scoreOf } from '../audit/betting.ts';
import type { CandidateSequence } from '../audit/candidate-sequence.ts';
import { CLAIMS, claimKindOf } from '../audit/claims.ts';
import { leastPassing } from '../math/binomial.ts';

export interface Prospect {
  /** Each bet's fraction, and the wealth that it now has. */
  readonly bets: Bets;
  readonly delta: number;
  /** The mean score of a draw if the target were only just met. */
  readonly nullMean: number;
  /** The scores that a draw is expected to have, each with its chance. The chance that is left over scores 1. */
  readonly shortfalls: readonly (readonly [chance: number, score: number])[];
  /** The rows that are left to draw from. */
  readonly rows: number;
}

/**
 * About how many draws it takes for the wealth to reach 1/δ, if each bet grows at its expected rate. With no misses, a null
 * mean of 0.95 and one bet that stakes everything, that is ln(1/δ)/ln(1/0.95), or 59 draws at δ = 0.05.
 */
export function drawsToPass({ bets, delta, nullMean, shortfalls, rows }: Prospect): number {
  if (!(nullMean > 0)) return 0;
  const scores = [...shortfalls, [1 - shortfalls.reduce((total, [chance]) => total + chance, 0), 1]];
  const growths = bets.map(([fraction]) =>
    scores.reduce(
      (total, [chance, score]) => total + (chance > 0 ? chance * Math.log1p(fraction * (score / nullMean - 1)) : 0),
      0,
    ),
  );
  if (!bets.some(([, wealth], at) => wealth > 0 && growths[at] > 0)) return Infinity;
  const wealthAfter = (draws: number): number =>
    bets.reduce((total, [, wealth], at) => total + (wealth && wealth * Math.exp(draws * growths[at])), 0);
  const withReplacement = leastPassing(1, (draws) => wealthAfter(draws) >= 1 / delta);
  return 1 / (1 / withReplacement + 1 / rows);
}

/** The factor that takes a count of misses down by so many standard errors of its logarithm. */
export function discount(misses: number, optimism: number): number {
  return Math.exp(-optimism / Math.sqrt(misses));
}

/** So many hits are imagined before the first draw, so that a run of neutral rows does not look hopeless. */
const PRIOR_HITS = 2;

/** About how many more draws the candidate under test takes, if the later ones are like those so far. */
export function drawsToGo({ current, record }: CandidateSequence, optimism: number): number {
  const ofTests = current.tests.map(({ met, verdict, outcomes, weights, setup: { design } }) => {
    if (met === undefined || verdict !== 'undecided') return 0;
    const hope = discount(outcomes.filter((outcome) => outcome === 'miss').length, optimism);
    const rows = design.rows - met.draws;
    const draws = drawsToPass({
      bets: design.bets.map(([fraction], at) => [fraction, met.stakes[at]]),
      delta: design.delta,
      nullMean: met.nullMean,
      shortfalls: outcomes.map((outcome, at) => [
        (outcome === 'miss' ? hope : 1) / (outcomes.length + PRIOR_HITS),
        scoreOf(outcome, met.target, weights[at]),
      ]),
      rows,
    });
    return CLAIMS[claimKindOf(record)].holdsAnswers ? Math.min(draws, rows) : draws;
  });
  return Math.max(...ofTests);
}
