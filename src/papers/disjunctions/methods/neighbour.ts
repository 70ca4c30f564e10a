// Algorithm 2 (Theorem 2): predict by the nearest marked token, and blame that token for a mistake.
import { streakLength } from '../../../base/math/streak.ts';
import {
  type Example,
  type Hypothesis,
  killSeenWithBoth,
  type NearestMark,
  nearestMark,
  signOfRow,
} from './hypothesis.ts';
import type { RowGraph } from './row-graph.ts';

export interface Accuracy {
  readonly epsilon: number;
  readonly delta: number;
}

/** How a passive algorithm ended. Its stopping rule passed if it lacks no label. */
export interface PassiveRun {
  readonly hypothesis: Hypothesis;
  readonly labelsRead: number;
  readonly labelsLacking: number;
}

/** The labels that show every non-indicator with probability 1 − δ. */
export function warmUpLength(nonIndicators: number, rarestShare: number, delta: number): number {
  return nonIndicators === 0 ? 0 : Math.ceil(Math.log(nonIndicators / delta) / rarestShare);
}

/** Reads `examples` in order. Without a warm-up it may blame an indicator, and it restarts when a row proves that. */
export function learnByNeighbour(
  graph: RowGraph,
  examples: readonly Example[],
  { epsilon, delta, warmUp = 0 }: Accuracy & { readonly warmUp?: number },
): PassiveRun & { readonly mistakes: number; readonly restarts: number } {
  let blamed: number[] = [];
  let restarts = 0;

  function hypothesisAfter(count: number): NearestMark {
    const marks = killSeenWithBoth(graph.reset(), examples.slice(0, count));
    if (graph.kill(blamed) === undefined) return nearestMark(graph, marks);
    blamed = [];
    restarts++;
    return hypothesisAfter(count);
  }

  let read = Math.min(warmUp, examples.length);
  for (let round = 1; ; round++) {
    const hypothesis = hypothesisAfter(read);
    const goal = Math.max(read, warmUp) + streakLength(round, epsilon, delta);
    const end = Math.min(goal, examples.length);
    while (read < end && signOfRow(hypothesis, graph.tokensOf(examples[read].row)) === examples[read].sign) read++;
    if (read === end) {
      // A hypothesis that has not passed need not stay frozen, so it takes in the last labels too.
      const last = read === goal ? hypothesis : hypothesisAfter(read);
      return { hypothesis: last, labelsRead: read, labelsLacking: goal - read, mistakes: round - 1, restarts };
    }
    const witness = hypothesis.witnessOf(examples[read++].row);
    if (witness !== undefined) blamed.push(witness);
  }
}
