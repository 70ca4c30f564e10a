import { UnionFind } from '../../../base/math/union-find.ts';
import type { RowGraph } from '../../../papers/disjunctions/methods/row-graph.ts';
import { PARTS } from '../settings.ts';

/**
 * This finds the hubs, which are the tokens that look like non-indicators before any label is known. Rows are merged
 * by union-find through their tokens, from the rarest up. A common token is a hub if it would merge sets that the
 * rarer tokens have already connected with cycles.
 */
export function findHubs(graph: RowGraph): Uint8Array {
  const degrees = new Int32Array(graph.tokenCount).map((_, token) => graph.rowsOf(token).length);
  const order = degrees.map((_, token) => token).sort((left, right) => degrees[left] - degrees[right] || left - right);
  const hubs = new Uint8Array(graph.tokenCount);
  const sets = new UnionFind(graph.rowCount);
  // Each set of rows keeps these counts at its root.
  const [rows, tokens, links] = [1, 0, 0].map((count) => new Int32Array(graph.rowCount).fill(count));
  const lastToken = new Int32Array(graph.rowCount);
  for (const token of order) {
    let cyclic = 0;
    let leastDegree = Infinity;
    const roots: number[] = [];
    for (const row of graph.rowsOf(token)) {
      const root = sets.rootOf(row);
      if (lastToken[root] === token + 1) continue;
      lastToken[root] = token + 1;
      roots.push(root);
      const cycles = links[root] - rows[root] - tokens[root] + 1;
      if (cycles < PARTS.cycles) continue;
      cyclic++;
      leastDegree = Math.min(leastDegree, links[root] / tokens[root]);
    }
    if (cyclic > 1 && degrees[token] >= PARTS.hubRatio * leastDegree) {
      hubs[token] = 1;
      continue;
    }
    const joined = roots.reduce((left, right) => sets.join(left, right));
    for (const counts of [rows, tokens, links]) counts[joined] = roots.reduce((total, root) => total + counts[root], 0);
    tokens[joined]++;
    links[joined] += degrees[token];
  }
  return hubs;
}
