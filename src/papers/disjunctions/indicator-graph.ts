import { graphOf, type TokenSet } from './instance.ts';
import { conflictsOf, findCover } from './methods/cover.ts';
import { marksFrom, tokensWhere } from './methods/hypothesis.ts';

/** A token of a positive row and one of a negative row, which cannot both be indicators. */
export type Conflict = readonly [positive: number, negative: number];

/** The edges of the indicator graph, after the tokens that were seen with both labels are removed. */
export function indicatorGraph(rows: readonly TokenSet[]): Conflict[] {
  const { graph, examples } = graphOf(rows);
  const { marks, seenWithBoth } = marksFrom(graph, examples);
  graph.kill(seenWithBoth);
  return tokensWhere(marks, (mark) => mark > 0).flatMap((positive) =>
    conflictsOf(graph, marks, positive).map((negative): Conflict => [positive, negative]),
  );
}

function maximumMatching(edges: readonly Conflict[]): Conflict[] {
  const partners = new Map<number, number>();
  const augment = (positive: number, tried: Set<number>): boolean =>
    edges.some(([from, negative]) => {
      if (from !== positive || tried.has(negative)) return false;
      const rival = partners.get(negative);
      tried.add(negative);
      if (rival !== undefined && !augment(rival, tried)) return false;
      partners.set(negative, positive);
      return true;
    });
  for (const positive of new Set(edges.map(([from]) => from))) augment(positive, new Set());
  return Array.from(partners, ([negative, positive]) => [positive, negative]);
}

/**
 * Every minimal vertex cover of a bipartite graph, once each. It takes one or both ends of each edge of a maximum
 * matching, and adds the unmatched vertices that have a neighbour outside that choice.
 */
export function minimalVertexCovers(edges: readonly Conflict[]): number[][] {
  const matching = maximumMatching(edges);
  const matched = new Set(matching.flat());
  const arcs = edges.flatMap(([a, b]) => [
    [a, b],
    [b, a],
  ]);
  const covers: number[][] = [];
  for (let choice = 0; choice < 3 ** matching.length; choice++) {
    const chosen = new Set(matching.flatMap(([a, b], at) => [[a], [b], [a, b]][Math.floor(choice / 3 ** at) % 3]));
    const forced = arcs.filter(([from, to]) => !matched.has(from) && !chosen.has(to)).map(([from]) => from);
    const cover = new Set([...chosen, ...forced]);
    const isNeeded = (vertex: number): boolean => arcs.some(([from, to]) => from === vertex && !cover.has(to));
    if (edges.every(([a, b]) => cover.has(a) || cover.has(b)) && [...cover].every(isNeeded)) {
      covers.push([...cover].sort((a, b) => a - b));
    }
  }
  return covers;
}

export interface HypothesisSearch {
  readonly outcome: 'found' | 'none' | 'gave-up';
  /** 1, −1 or 0 for each token. */
  readonly hypothesis?: readonly number[];
  readonly nodes: number;
}

/**
 * Algorithm 1: the consistent, compatible hypothesis with the fewest non-indicators. As in the paper, these are
 * sought among the tokens of labelled rows, unless `complete`. The default node limit is a million.
 */
export function findHypothesis(
  rows: readonly TokenSet[],
  { complete = false, nodeLimit = 1_000_000 }: { readonly complete?: boolean; readonly nodeLimit?: number } = {},
): HypothesisSearch {
  if (rows.some(({ tokens }) => tokens.length === 0)) return { outcome: 'none', nodes: 0 };
  const { graph, examples } = graphOf(rows);
  const result = findCover(graph, examples, { complete, nodeLimit });
  if (result.outcome !== 'found') return { outcome: result.outcome, nodes: result.nodes };
  const hypothesis = Array.from(result.signs, (sign, token) => (result.nonIndicators.includes(token) ? 0 : sign || -1));
  return { outcome: 'found', hypothesis, nodes: result.nodes };
}
