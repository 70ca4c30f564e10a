// Algorithm 1 (Theorem 1): a hypothesis that is consistent with the labels and compatible with the pool, found as a
// vertex cover of the indicator graph, whose edges are the conflicts between positive and negative marks.
import { Flood } from './flood.ts';
import {
  conflictPath,
  type Example,
  emptiedRowProof,
  marksFrom,
  type Signs,
  spreadOverComponents,
  tokensWhere,
} from './hypothesis.ts';
import type { RowGraph } from './row-graph.ts';

/** The live negative marks that are adjacent to a positive one, or joined to it through unmarked tokens only. */
export function conflictsOf(graph: RowGraph, marks: Signs, positive: number): number[] {
  const flood = new Flood(graph, [positive], (token) => marks[token] !== 0);
  return Array.from(flood.reached).filter((token) => marks[token] < 0);
}

export interface SearchOptions {
  /** Also tries unmarked tokens as non-indicators. This finds a hypothesis whenever there is one, in up to n^k nodes. */
  readonly complete?: boolean;
  readonly nodeLimit: number;
  /** It holds 1 for a token that may not be removed as a non-indicator. */
  readonly protectedTokens?: Uint8Array;
}

export interface Cover {
  /** 0 for a non-indicator, and for a token that no label reaches. */
  readonly signs: Signs;
  readonly nonIndicators: readonly number[];
}

/** The search for the tokens to remove as non-indicators goes depth first, and leaves the graph as it found it. */
export class CoverSearch {
  nodes = 0;
  /** Whether the last search left a branch unexplored for want of budget. */
  wasCut = false;
  /** These rows ended a branch of the search. If the search fails, they prove that no hypothesis fits. */
  readonly obstacles = new Set<number>();
  /** The marked tokens at the ends of the conflicts that it met. */
  readonly conflicting = new Set<number>();

  constructor(
    private readonly graph: RowGraph,
    private readonly marks: Signs,
    private readonly options: SearchOptions,
  ) {}

  get gaveUp(): boolean {
    return this.nodes > this.options.nodeLimit;
  }

  /** Finds the hypotheses that remove at most `budget` more tokens, and stops at the first unless `all` is set. */
  within(budget: number, all: boolean = false): Cover[] {
    const found: Cover[] = [];
    this.wasCut = false;
    this.visit(budget, found, all);
    return found;
  }

  private visit(budget: number, found: Cover[], all: boolean): void {
    const { graph, marks } = this;
    this.nodes++;
    if (this.gaveUp) return;
    const path = conflictPath(graph, marks);
    if (path === undefined) {
      found.push({
        signs: spreadOverComponents(graph, marks) as Signs,
        nonIndicators: tokensWhere(graph.dead, Boolean),
      });
      return;
    }
    const [positive] = path.tokens;
    for (const row of path.rows) this.obstacles.add(row);
    this.conflicting.add(positive).add(path.tokens[path.tokens.length - 1]);
    if (budget === 0) {
      this.wasCut = true;
      return;
    }
    const branches = this.options.complete
      ? path.tokens.map((token) => [token])
      : [[positive], conflictsOf(graph, marks, positive)];
    for (const doomed of branches) {
      if (doomed.some((token) => this.options.protectedTokens?.[token])) continue;
      const emptied = graph.kill(doomed);
      if (emptied !== undefined) this.obstacles.add(emptied);
      else if (doomed.length > budget) this.wasCut = true;
      else this.visit(budget - doomed.length, found, all);
      for (const token of doomed) graph.dead[token] = 0;
      if (found.length > 0 && !all) return;
    }
  }

  /** Raises the budget until a hypothesis is found, none can be, or the node limit is reached. */
  deepen(): Cover | undefined {
    for (let budget = 0; ; budget++) {
      const [cover] = this.within(budget);
      if (cover) return cover;
      if (this.gaveUp || !this.wasCut) return undefined;
    }
  }
}

export type CoverResult = { readonly nodes: number } & (
  | ({ readonly outcome: 'found' } & Cover)
  | { readonly outcome: 'none'; readonly proof: readonly number[] }
  | { readonly outcome: 'gave-up' }
);

/** Finds the hypothesis with the fewest non-indicators. */
export function findCover(graph: RowGraph, examples: readonly Example[], options: SearchOptions): CoverResult {
  const { marks, seenWithBoth } = marksFrom(graph.reset(), examples);
  const emptied = graph.kill(seenWithBoth);
  if (emptied !== undefined)
    return { outcome: 'none', nodes: 0, proof: emptiedRowProof(graph, emptied, examples).rows };
  const search = new CoverSearch(graph, marks, options);
  const found = search.deepen();
  const { nodes, obstacles, conflicting } = search;
  if (found) return { outcome: 'found', nodes, ...found };
  if (search.gaveUp) return { outcome: 'gave-up', nodes };
  const involved = new Set([...conflicting, ...[...obstacles].flatMap((row) => Array.from(graph.tokensOf(row)))]);
  const labelledRows = examples
    .map(({ row }) => row)
    .filter((row) => graph.tokensOf(row).some((token) => involved.has(token)));
  return { outcome: 'none', nodes, proof: [...new Set([...obstacles, ...labelledRows])] };
}
