// Algorithm 3 (Theorem 3): ask once in each component, and bisect between labels that conflict to find a non-indicator.
import { type Random, randomIndex } from '../../math/random.ts';
import { streakLength } from '../../math/streak.ts';
import {
  conflictPath,
  disjunction,
  emptiedRowProof,
  type Hypothesis,
  hypothesisSoFar,
  marksFrom,
  type Sign,
  type Signs,
  signOfRow,
  spreadOverComponents,
} from './hypothesis.ts';
import type { Accuracy } from './neighbour.ts';
import { type Asking, bisectPath, Oracle, type Reply, unsignedComponents } from './oracle.ts';
import type { RowGraph } from './row-graph.ts';

export interface ActiveOptions extends Accuracy {
  readonly random: Random;
  /** Draws a row as often as the pool holds it. Default: uniformly. */
  readonly drawRow?: () => number;
  readonly known?: readonly Reply[];
}

/** An active algorithm under way. */
export interface ActiveRun {
  /** Ends when the stopping rule passes, or when no row is left to test on. */
  readonly asking: Asking;
  readonly passed: boolean;
  /** The marks so far, from which `hypothesisSoFar` makes a hypothesis. */
  marks(): Signs;
}

export class Bisection implements ActiveRun {
  readonly asking: Asking = this.run();
  passed = false;
  rounds = 0;
  private readonly oracle: Oracle;

  constructor(
    private readonly graph: RowGraph,
    private readonly options: ActiveOptions,
  ) {
    this.oracle = new Oracle(graph.reset(), options.known ?? []);
  }

  marks(): Signs {
    return marksFrom(this.graph, this.oracle.examples).marks;
  }

  hypothesis(): Hypothesis {
    return hypothesisSoFar(this.graph, this.marks());
  }

  private *run(): Asking {
    while (!this.passed) {
      const hypothesis = disjunction(yield* this.settle());
      const outcome = yield* this.test(hypothesis, ++this.rounds);
      if (outcome === 'no-rows') return;
      this.passed = outcome === 'passed';
    }
  }

  /** Asks until every component with rows has one sign. */
  private *settle(): Asking<Signs> {
    const { graph, oracle } = this;
    for (;;) {
      const marks = this.killSeenWithBoth();
      const components = graph.components();
      const signs = spreadOverComponents(graph, marks, components);
      if (signs === undefined) {
        yield* this.bisectConflict(marks);
        continue;
      }
      const unasked = unsignedComponents(graph, components, signs);
      if (unasked.length === 0) return signs;
      for (const rows of unasked) yield* oracle.ask(rows[randomIndex(this.options.random, rows.length)], 'component');
    }
  }

  /** This is the only way in which a token dies, so only true non-indicators do. */
  private killSeenWithBoth(): Signs {
    const { graph, oracle } = this;
    const { marks, seenWithBoth } = marksFrom(graph, oracle.examples);
    const doomed = seenWithBoth.filter((token) => graph.dead[token] === 0);
    for (const token of doomed) graph.dead[token] = 1;
    const emptied = graph.emptiedRow(doomed);
    if (emptied !== undefined) throw emptiedRowProof(graph, emptied, oracle.examples);
    return marks;
  }

  /** Bisects over rows, not tokens: one label for each token cannot tell which of two neighbours is to blame. */
  private *bisectConflict(marks: Signs): Asking {
    const { graph, oracle } = this;
    const { tokens, rows } = conflictPath(graph, marks) as NonNullable<ReturnType<typeof conflictPath>>;
    const answeredWith = (token: number, sign: Sign): number[] =>
      oracle.examples
        .filter((one) => one.sign === sign && graph.tokensOf(one.row).includes(token))
        .slice(0, 1)
        .map(({ row }) => row);
    const chain = [...answeredWith(tokens[0], 1), ...rows, ...answeredWith(tokens[tokens.length - 1], -1)];
    // The two neighbours that remain share a token, which is now seen with both signs.
    yield* bisectPath(chain, (row) => oracle.ask(row, 'bisect'));
  }

  private *test(hypothesis: Hypothesis, round: number): Asking<'passed' | 'mistake' | 'no-rows'> {
    const { graph, oracle } = this;
    const { epsilon, delta, random, drawRow = () => randomIndex(random, graph.rowCount) } = this.options;
    for (let streak = 0; streak < streakLength(round, epsilon, delta); ) {
      const row = drawRow();
      const sign = yield* oracle.ask(row, 'test');
      if (sign === undefined && oracle.examples.length === 0 && !graph.setAside.includes(0)) return 'no-rows';
      if (sign === undefined) continue;
      if (sign !== signOfRow(hypothesis, graph.tokensOf(row))) return 'mistake';
      streak++;
    }
    return 'passed';
  }
}
