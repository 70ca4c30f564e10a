import { UnionFind } from '../../../base/math/union-find.ts';
import { numberColumns } from '../../../rule/rule.ts';
import { type Graph, tokensOfGroup } from '../features/graph.ts';
import type { Examples } from '../teacher/examples.ts';

/**
 * Whether a chain of shared tokens joins a node to a label, a guess or a hint. Nothing is known about the others, so their tokens
 * stay out of the rule, and their rows count as uncovered. Numbers join all rows, and so does a class that is known by its name alone.
 */
export function reachOf(
  { pool, tokens, wordsOfNode }: Graph,
  { groups, guessedGroups, hints, namedOnly }: Examples,
): (node: number) => boolean {
  const { rowCount, starts, columns } = wordsOfNode;
  if (namedOnly.length > 0 || numberColumns(pool.input).length > 0) return () => true;
  const known = tokens.size;
  const sets = new UnionFind(known + 1);
  const find = (first: number, second: number): number => tokens.find(first, second) ?? known;
  for (const group of [...groups, ...guessedGroups])
    for (const token of tokensOfGroup(pool, group, find)) sets.join(known, token);
  for (const { first, second } of hints.classHints) sets.join(known, find(first, second));
  for (let node = 0; node < rowCount; node++) {
    for (let at = starts[node] + 1; at < starts[node + 1]; at++) sets.join(columns[at - 1], columns[at]);
  }
  return (node) => starts[node] < starts[node + 1] && sets.rootOf(columns[starts[node]]) === sets.rootOf(known);
}
