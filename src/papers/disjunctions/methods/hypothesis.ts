import { Flood } from './flood.ts';
import type { RowGraph } from './row-graph.ts';

export type Sign = 1 | -1;

/**
 * Each token has a sign, which is its class, or else 0. A token is "marked" with the sign of a labelled row that holds
 * it. So 0 is a non-indicator in a hypothesis, and an unmarked token in a list of marks.
 */
export type Signs = Int8Array;

/** A labelled row of a graph. */
export interface Example {
  readonly row: number;
  readonly sign: Sign;
}

/** A graph's tokens as a rule sees them: the token with the greatest strength decides, and ties are negative. */
export interface Hypothesis {
  readonly signs: Signs;
  strengthOf(token: number): number;
}

/** Positive if and only if a row holds a positive token. */
export function disjunction(signs: Signs): Hypothesis {
  return { signs, strengthOf: (token) => (signs[token] > 0 ? 2 : 1) };
}

/** The token that decides a row, if any does. */
export function decidingToken({ signs, strengthOf }: Hypothesis, tokens: Iterable<number>): number | undefined {
  let best: number | undefined;
  const rankOf = (token: number): number => 2 * strengthOf(token) + (signs[token] < 0 ? 1 : 0);
  for (const token of tokens) if (signs[token] && (best === undefined || rankOf(token) > rankOf(best))) best = token;
  return best;
}

export function signOfRow(hypothesis: Hypothesis, tokens: Iterable<number>): Sign {
  const token = decidingToken(hypothesis, tokens);
  return token !== undefined && hypothesis.signs[token] > 0 ? 1 : -1;
}

export function tokensWhere(signs: Signs | Uint8Array, holds: (sign: number) => boolean): number[] {
  const tokens: number[] = [];
  for (let token = 0; token < signs.length; token++) if (holds(signs[token])) tokens.push(token);
  return tokens;
}

/** Marks each token of a labelled row with its sign. Those seen with both signs are non-indicators, and stay unmarked. */
export function marksFrom(graph: RowGraph, examples: readonly Example[]): { marks: Signs; seenWithBoth: number[] } {
  const seen = new Uint8Array(graph.tokenCount);
  for (const { row, sign } of examples) for (const token of graph.tokensOf(row)) seen[token] |= sign > 0 ? 1 : 2;
  const marks = new Int8Array(seen).map((signs) => (signs === 1 ? 1 : signs === 2 ? -1 : 0));
  return { marks, seenWithBoth: tokensWhere(seen, (signs) => signs === 3) };
}

/**
 * Removes the tokens that were seen with both signs, and returns the marks. It throws if that leaves a row with
 * no token.
 */
export function killSeenWithBoth(graph: RowGraph, examples: readonly Example[]): Signs {
  const { marks, seenWithBoth } = marksFrom(graph, examples);
  const emptied = graph.kill(seenWithBoth.filter((token) => graph.dead[token] === 0));
  if (emptied !== undefined) throw emptiedRowProof(graph, emptied, examples);
  return marks;
}

export interface NearestMark extends Hypothesis {
  /** The marked token that a row takes its sign from. Predicting and blaming must use this same one. */
  witnessOf(row: number): number | undefined;
}

/** Algorithm 2's hypothesis: a row takes the sign of the marked token nearest to it. */
export function nearestMark(graph: RowGraph, marks: Signs): NearestMark {
  const sources = [...tokensWhere(marks, (mark) => mark < 0), ...tokensWhere(marks, (mark) => mark > 0)];
  const flood = new Flood(graph, sources);
  const signs = new Int8Array(graph.tokenCount);
  for (const token of flood.reached) signs[token] = marks[flood.sources[token]];
  const deepest = flood.depths[flood.reached.at(-1) ?? 0];
  const hypothesis: Hypothesis = { signs, strengthOf: (token) => deepest + 1 - flood.depths[token] };
  return {
    ...hypothesis,
    witnessOf(row) {
      const token = decidingToken(hypothesis, graph.tokensOf(row));
      return token === undefined ? undefined : flood.sources[token];
    },
  };
}

/** Each component takes the sign of its marks. Undefined if one holds both signs. Unmarked components are 0. */
export function spreadOverComponents(
  graph: RowGraph,
  marks: Signs,
  components: Int32Array = graph.components(),
): Signs | undefined {
  const ofComponent = new Int8Array(graph.tokenCount);
  for (let token = 0; token < marks.length; token++) {
    if (marks[token] === 0 || graph.dead[token] === 1) continue;
    if (ofComponent[components[token]] === -marks[token]) return undefined;
    ofComponent[components[token]] = marks[token];
  }
  return ofComponent.map((_, token) => ofComponent[components[token]]);
}

/** A shortest path from a live positive mark to a live negative one, through unmarked tokens. */
export function conflictPath(graph: RowGraph, marks: Signs): ReturnType<Flood['pathTo']> | undefined {
  const flood = new Flood(
    graph,
    tokensWhere(marks, (mark) => mark > 0),
    (token) => marks[token] !== 0,
  );
  const end = flood.reached.find((token) => marks[token] < 0);
  return end === undefined ? undefined : flood.pathTo(end);
}

/**
 * The hypothesis of an unfinished run gives each component its sign or, while signs conflict, each row
 * that of the nearest marked token.
 */
export function hypothesisSoFar(graph: RowGraph, marks: Signs): Hypothesis {
  const signs = spreadOverComponents(graph, marks);
  return signs ? disjunction(signs) : nearestMark(graph, marks);
}

/** Rows of the graph that no two-sided disjunction can fit. */
export class BrokenPromise extends Error {
  constructor(readonly rows: readonly number[]) {
    super('No two-sided disjunction fits these rows.');
  }
}

/** The proof is a row whose tokens were all removed, with a labelled row of either sign for each of those tokens. */
export function emptiedRowProof(graph: RowGraph, row: number, examples: readonly Example[]): BrokenPromise {
  const holders = Array.from(graph.tokensOf(row)).flatMap((token) =>
    [1, -1].flatMap(
      (sign) => examples.find((one) => one.sign === sign && graph.tokensOf(one.row).includes(token))?.row ?? [],
    ),
  );
  return new BrokenPromise([...new Set([row, ...holders])]);
}
