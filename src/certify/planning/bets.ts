// The bets that an attempt places. Any whose weights sum to 1 are valid, so the choice affects only the cost.

import type { Bets } from '../audit/betting.ts';

/** Staking everything makes a flawless rule cheap to certify, and the smaller stakes survive its mistakes. */
export const BOLD_BETS: Bets = [
  [1, 0.42],
  [0.85, 0.13],
  [0.58, 0.29],
  [0.35, 0.11],
  [0.15, 0.04],
  [0.05, 0.01],
];

/** An audit that follows learning starts as soon as it pays, and so with a few mistakes left. Its close calls count less. */
export const STEADY_BETS: Bets = [
  [0.92, 0.4],
  [0.7, 0.4],
  [0.4, 0.15],
  [0.15, 0.05],
];

const rounded = (fraction: number): number => Math.round(1000 * fraction) / 1000;

/** A table is mended until its test passes, so it ends about as far over its target as was planned, and one fraction suits. */
export function betsAround(fraction: number): Bets {
  const best = Math.max(0.05, Math.min(0.75, fraction));
  return [
    [rounded(Math.min(0.93, 2 * best)), 0.2],
    [rounded(best), 0.7],
    [rounded(best / 2), 0.1],
  ];
}

/**
 * For an audit that only measures, with bets that follow the odds. The middle one gives the narrowest range after so
 * many draws, and the others serve a run that goes on, or a metric that few rows count for.
 */
export function measuringBets(delta: number, draws: number): Bets {
  const best = Math.sqrt((2 * Math.log(1 / delta)) / draws);
  const times = (factor: number): number => Math.max(0.001, rounded(Math.min(1, factor * best)));
  return [
    [times(4), 0.06],
    [times(2), 0.08],
    [times(1), 0.8],
    [times(0.4), 0.06],
  ];
}

/** In a sequence of candidates, the one that matters is only just good enough to pass in so many draws. */
export function patientBets(target: number, delta: number, draws: number): Bets {
  const best = Math.min(0.7, Math.sqrt((2 * Math.log(1 / delta) * target) / (draws * (1 - target))));
  return [
    [1, 0.05],
    [rounded(Math.min(0.9, 1.5 * best)), 0.25],
    [rounded(best), 0.7],
  ];
}
