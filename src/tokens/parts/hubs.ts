import { IntList } from '../../math/int-list.ts';
import { UnionFind } from '../../math/union-find.ts';
import type { RowGraph } from '../paper/row-graph.ts';
import { PARTS } from '../settings.ts';

/** Rows as disjoint sets, each with its counts of rows, tokens and links. */
class RowSets {
  private readonly sets: UnionFind;
  private readonly rows: Int32Array;
  private readonly tokens: Int32Array;
  private readonly links: Int32Array;

  constructor(rowCount: number) {
    this.sets = new UnionFind(rowCount);
    this.rows = new Int32Array(rowCount).fill(1);
    this.tokens = new Int32Array(rowCount);
    this.links = new Int32Array(rowCount);
  }

  rootOf(row: number): number {
    return this.sets.rootOf(row);
  }

  isKnit(root: number): boolean {
    return this.links[root] - this.rows[root] - this.tokens[root] + 1 >= PARTS.cycles;
  }

  meanDegree(root: number): number {
    return this.links[root] / this.tokens[root];
  }

  /** Adds a token with `degree` rows, which lie in these distinct sets. */
  join(roots: Int32Array, degree: number): void {
    const { sets, rows, tokens, links } = this;
    const joined = roots.reduce((left, right) => sets.join(left, right));
    for (const root of roots) {
      if (root === joined) continue;
      rows[joined] += rows[root];
      tokens[joined] += tokens[root];
      links[joined] += links[root];
    }
    tokens[joined]++;
    links[joined] += degree;
  }
}

/**
 * Marks with 1 the tokens that look like non-indicators before any label is known. Tokens join their rows rarest first,
 * and a common one is a hub if it would join sets that the rarer ones have already knit.
 */
export function findHubs(graph: RowGraph): Uint8Array {
  const degrees = new Int32Array(graph.tokenCount).map((_, token) => graph.rowsOf(token).length);
  const order = degrees.map((_, token) => token).sort((left, right) => degrees[left] - degrees[right] || left - right);
  const hubs = new Uint8Array(graph.tokenCount);
  const sets = new RowSets(graph.rowCount);
  const lastToken = new Int32Array(graph.rowCount);
  const roots = new IntList();
  for (const token of order) {
    let knit = 0;
    let leastDegree = Infinity;
    roots.length = 0;
    for (const row of graph.rowsOf(token)) {
      const root = sets.rootOf(row);
      if (lastToken[root] === token + 1) continue;
      lastToken[root] = token + 1;
      roots.push(root);
      if (!sets.isKnit(root)) continue;
      knit++;
      leastDegree = Math.min(leastDegree, sets.meanDegree(root));
    }
    if (knit > 1 && degrees[token] >= PARTS.hubRatio * leastDegree) hubs[token] = 1;
    else sets.join(roots.view(), degrees[token]);
  }
  return hubs;
}
