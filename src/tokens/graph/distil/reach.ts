import { columnsOf } from '../../../math/sparse.ts';
import { forEachToken, type Graph } from '../space/graph.ts';
import type { Examples } from '../teach/examples.ts';

/**
 * For each node, whether a chain of shared tokens joins it to a label or a hint. Nothing is known about the others, so
 * their tokens stay out of the rule, and their rows count as uncovered.
 */
export function reachedNodes(
  { pool, tokens, tokensOfNode, components }: Graph,
  { groups, hints }: Examples,
): Uint8Array {
  const isKnown = new Uint8Array(tokens.size);
  const note = (first: number, second: number): void => {
    const token = tokens.find(first, second);
    if (token !== undefined) isKnown[token] = 1;
  };
  for (const group of groups) forEachToken(pool, group, note);
  for (const { first, second } of hints.classHints) note(first, second);
  const { ofNode } = components;
  const isReached = new Uint8Array(ofNode.length);
  ofNode.forEach((component, node) => {
    isReached[component] ||= Number(columnsOf(tokensOfNode, node).some((token) => isKnown[token] === 1));
  });
  return isReached.map((_, node) => isReached[ofNode[node]]);
}
