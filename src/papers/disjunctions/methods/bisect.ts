// Algorithm 3 (Theorem 3): ask once in each component, and bisect between labels that conflict to find a non-indicator.
import { type Random, randomIndex } from '../../../base/math/random.ts';
import { streakLength } from '../../../base/math/streak.ts';
import {
  conflictPath,
  disjunction,
  type Hypothesis,
  hypothesisSoFar,
  killSeenWithBoth,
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

export type TestOutcome = 'passed' | 'mistake' | 'no-rows';

/** The algorithm under way. `NoisyBisection` keeps its loop, and replaces each of the protected steps. */
export class Bisection<Options extends ActiveOptions = ActiveOptions> {
  /** Ends when the stopping rule passes, or when no row is left to test on. */
  readonly asking: Asking = this.run();
  passed = false;
  rounds = 0;
  protected readonly oracle: Oracle;

  constructor(
    protected readonly graph: RowGraph,
    protected readonly options: Options,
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
      const outcome = yield* this.test(yield* this.settle(), ++this.rounds);
      if (outcome === 'no-rows') return;
      this.passed = outcome === 'passed';
    }
  }

  /** Asks until every component with rows has one sign. */
  private *settle(): Asking<Signs> {
    const { graph } = this;
    for (;;) {
      const marks = this.updateMarks();
      const components = graph.components();
      const signs = spreadOverComponents(graph, marks, components);
      if (signs === undefined) {
        yield* this.resolveConflict(marks);
        continue;
      }
      const unasked = unsignedComponents(graph, components, signs);
      if (unasked.length === 0) return signs;
      for (const rows of unasked) yield* this.signComponentOf(rows[randomIndex(this.options.random, rows.length)]);
    }
  }

  /** A token is removed only here, once it is seen with both labels, so only true non-indicators are removed. */
  protected updateMarks(): Signs {
    return killSeenWithBoth(this.graph, this.oracle.examples);
  }

  protected signComponentOf(row: number): Asking<unknown> {
    return this.oracle.ask(row, 'component');
  }

  /**
   * The bisection runs over rows, since one label for each token could not tell which of two adjacent tokens is the
   * non-indicator.
   */
  protected *resolveConflict(marks: Signs): Asking {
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

  protected *test(signs: Signs, round: number): Asking<TestOutcome> {
    const { graph, oracle } = this;
    const { epsilon, delta, random, drawRow = () => randomIndex(random, graph.rowCount) } = this.options;
    for (let streak = 0; streak < streakLength(round, epsilon, delta); ) {
      const row = drawRow();
      const sign = yield* oracle.ask(row, 'test');
      if (sign === undefined && oracle.examples.length === 0 && !graph.setAside.includes(0)) return 'no-rows';
      if (sign === undefined) continue;
      if (sign !== signOfRow(disjunction(signs), graph.tokensOf(row))) return 'mistake';
      streak++;
    }
    return 'passed';
  }
}
