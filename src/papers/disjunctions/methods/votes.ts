// Under label noise one label proves nothing, so the algorithms rely on majorities over distinct rows.
import { binomialAtLeast, binomialAtMost, leastPassing } from '../../../base/math/binomial.ts';
import type { Example, Sign, Signs } from './hypothesis.ts';
import type { Accuracy } from './neighbour.ts';
import type { RowGraph } from './row-graph.ts';

export interface NoiseOptions extends Accuracy {
  /** α: the chance that a row's label is flipped. */
  readonly noise: number;
  readonly nonIndicators?: number;
  readonly rarestShare?: number;
}

/** r(β): the least odd number of rows whose majority is wrong with probability at most β. */
export function voteSize(noise: number, beta: number): number {
  return 2 * leastPassing(0, (half) => binomialAtLeast(half + 1, 2 * half + 1, noise) <= beta) + 1;
}

export interface WarmUp {
  /** The rows that it takes to mark a token. */
  readonly votes: number;
  /** The labels among which every non-indicator has that many rows, with probability 1 − δ. */
  readonly length: number;
}

/** Where k and ε0 are not given, it plans for one non-indicator in a share ε of the rows. */
export function planWarmUp(tokenCount: number, options: NoiseOptions): WarmUp {
  const { noise, delta, epsilon, nonIndicators = 1, rarestShare = epsilon } = options;
  const votes = voteSize(noise, delta / (2 * tokenCount));
  if (nonIndicators === 0) return { votes, length: 0 };
  return {
    votes,
    length: leastPassing(votes, (rows) => binomialAtMost(votes - 1, rows, rarestShare) <= delta / nonIndicators),
  };
}

/** The majority sign for each key, such as a token or a component, that at least `votes` examples have. Ties are negative. */
export function majorities(
  keyCount: number,
  examples: readonly Example[],
  votes: number,
  keysOf: (row: number) => Iterable<number>,
): Signs {
  const [counts, leads] = [new Int32Array(keyCount), new Int32Array(keyCount)];
  for (const { row, sign } of examples) {
    for (const key of keysOf(row)) {
      counts[key]++;
      leads[key] += sign;
    }
  }
  return new Int8Array(keyCount).map((_, key) => (counts[key] < votes ? 0 : signOfLead(leads[key])));
}

export function signOfLead(lead: number): Sign {
  return lead > 0 ? 1 : -1;
}

export function markByMajority(graph: RowGraph, examples: readonly Example[], votes: number): Signs {
  return majorities(graph.tokenCount, examples, votes, (row) => graph.tokensOf(row));
}

/** The chance that a hypothesis with error ε, or more, disagrees with so few noisy labels. */
export function chanceOfSoFewDisagreements(
  disagreements: number,
  rows: number,
  { noise, epsilon }: NoiseOptions,
): number {
  return binomialAtMost(disagreements, rows, noise + (1 - 2 * noise) * epsilon);
}
