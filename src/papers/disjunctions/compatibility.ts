// A hypothesis gives each token 1 or −1 (an indicator) or 0 (a non-indicator).
import { InputError } from '../../base/messages.ts';
import { graphOf, type TokenSet } from './instance.ts';

/** Whether a row holds indicators of exactly one sign, and that sign is its label if it has one. */
export function isCompatible(hypothesis: ArrayLike<number>, { tokens, positive }: TokenSet): boolean {
  const [hasPositive, hasNegative] = [1, -1].map((sign) => tokens.some((token) => hypothesis[token] === sign));
  return hasPositive !== hasNegative && (positive ?? hasPositive) === hasPositive;
}

/** The L∞/L1 margin of a row. If it is compatible, this is at least 1/(k + 1). */
export function margin(hypothesis: ArrayLike<number>, { tokens }: TokenSet): number {
  const distinct = [...new Set(tokens)];
  return Math.abs(distinct.reduce((sum, token) => sum + hypothesis[token], 0)) / distinct.length;
}

/** The tokens of each component of the commonality graph, once `removed` are gone. A token in no row is one too. */
export function components(
  rows: readonly TokenSet[],
  removed: readonly number[] = [],
  tokenCount?: number,
): number[][] {
  const { graph } = graphOf(rows, tokenCount);
  for (const token of removed) graph.dead[token] = 1;
  const members = new Map<number, number[]>();
  graph.components().forEach((component, token) => {
    if (graph.dead[token] === 1) return;
    if (!members.get(component)?.push(token)) members.set(component, [token]);
  });
  return [...members.values()];
}

const MOST_TOKENS_COUNTED = 22;

/**
 * How many hypotheses are compatible with every row, labels aside. Each set of non-indicators that empties no row
 * gives 2 to the power of the components that it leaves. The time is exponential in the largest component.
 */
export function countCompatible(rows: readonly TokenSet[], tokenCount?: number): bigint {
  if (rows.some(({ tokens }) => tokens.length === 0)) return 0n;
  return components(rows, [], tokenCount).reduce((product, members) => product * countInComponent(rows, members), 1n);
}

function countInComponent(rows: readonly TokenSet[], members: readonly number[]): bigint {
  if (members.length > MOST_TOKENS_COUNTED) {
    throw new InputError(
      `A component has ${members.length} tokens. Counting is exponential, so keep each to ${MOST_TOKENS_COUNTED}.`,
    );
  }
  const inside = rows.filter(({ tokens }) => members.includes(tokens[0]));
  const { graph } = graphOf(
    inside.map(({ tokens }) => ({ tokens: tokens.map((token) => members.indexOf(token)) })),
    members.length,
  );
  let count = 0n;
  for (let removed = 0; removed < 2 ** members.length; removed++) {
    const doomed = [...members.keys()].filter((token) => (removed >> token) & 1);
    if (graph.reset().kill(doomed) !== undefined) continue;
    count += 1n << BigInt(graph.components().filter((root, token) => root === token && graph.dead[token] === 0).length);
  }
  return count;
}
