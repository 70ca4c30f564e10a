/** The share of δ that hypothesis number `round` (from 1) may spend. The shares sum to δ. */
export function roundDelta(round: number, delta: number): number {
  return delta / (round * (round + 1));
}

/**
 * How many correct predictions in a row, on fresh random rows, accept hypothesis number `round`. The chance of ever
 * accepting one with error over ε is at most δ, however many rounds there are.
 */
export function streakLength(round: number, epsilon: number, delta: number): number {
  return Math.ceil(Math.log(roundDelta(round, delta)) / Math.log1p(-epsilon));
}
