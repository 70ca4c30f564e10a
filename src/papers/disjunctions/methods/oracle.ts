import type { Example, Sign } from './hypothesis.ts';
import type { RowGraph } from './row-graph.ts';

export interface Query {
  readonly row: number;
  readonly reason: 'component' | 'bisect' | 'vote' | 'test';
}

export interface Reply {
  readonly row: number;
  /** Undefined for a skip. */
  readonly sign: Sign | undefined;
}

/** An algorithm that asks. The reply may be about another row than the query, when answers come from elsewhere. */
export type Asking<Outcome = void> = Generator<Query, Outcome, Reply>;

/** Remembers replies, so that no row is asked twice. */
export class Oracle {
  readonly examples: Example[] = [];
  private readonly replies = new Map<number, Sign | undefined>();

  constructor(
    private readonly graph: RowGraph,
    known: readonly Reply[],
  ) {
    for (const reply of known) this.take(reply);
  }

  wasAsked(row: number): boolean {
    return this.replies.has(row);
  }

  /** A row that is skipped is set aside, so that paths go round it. */
  *ask(row: number, reason: Query['reason']): Asking<Sign | undefined> {
    while (!this.replies.has(row)) this.take(yield { row, reason });
    return this.replies.get(row);
  }

  private take({ row, sign }: Reply): void {
    if (sign !== undefined) this.examples.push({ row, sign });
    else if (this.replies.has(row)) return;
    else this.graph.setAside[row] = 1;
    this.replies.set(row, sign);
  }
}

/** Narrows a path from a positive to a negative step down to two neighbours that differ. Undefined if a step gets no answer. */
export function* bisectPath(
  path: readonly number[],
  signAt: (step: number) => Asking<Sign | undefined>,
): Asking<[positive: number, negative: number] | undefined> {
  let positive = 0;
  let negative = path.length - 1;
  while (negative - positive > 1) {
    const middle = (positive + negative) >>> 1;
    const sign = yield* signAt(path[middle]);
    if (sign === undefined) return undefined;
    if (sign > 0) positive = middle;
    else negative = middle;
  }
  return [path[positive], path[negative]];
}

/** The rows that count, by component and the largest first, for the components in which `signs` has none. */
export function unsignedComponents(graph: RowGraph, components: Int32Array, signs: Int8Array): number[][] {
  const rowsOf = new Map<number, number[]>();
  for (let row = 0; row < graph.rowCount; row++) {
    const token = graph.setAside[row] === 1 ? undefined : graph.firstLiveToken(row);
    if (token === undefined || signs[token] !== 0) continue;
    const rows = rowsOf.get(components[token]);
    if (rows) rows.push(row);
    else rowsOf.set(components[token], [row]);
  }
  return [...rowsOf.values()].sort((a, b) => b.length - a.length);
}
