import type { Example } from './methods/hypothesis.ts';
import { RowGraph } from './methods/row-graph.ts';

/** A row as a set of tokens, numbered from 0. It is unlabeled unless it says whether it is positive. */
export interface TokenSet {
  readonly tokens: readonly number[];
  readonly positive?: boolean;
}

export function graphOf(rows: readonly TokenSet[], tokenCount: number = 0): { graph: RowGraph; examples: Example[] } {
  const count = rows.reduce((most, { tokens }) => Math.max(most, ...tokens.map((token) => token + 1)), tokenCount);
  return {
    graph: RowGraph.of(
      rows.map(({ tokens }) => tokens),
      count,
    ),
    examples: rows.flatMap(({ positive }, row): Example[] =>
      positive === undefined ? [] : [{ row, sign: positive ? 1 : -1 }],
    ),
  };
}
