// Algorithm 2 under label noise: a row's witness is the marked token that predicts it. A correctly marked
// indicator predicts only rows of its own class, so a witness that errs more often than noise explains is a
// non-indicator.
import { binomialAtLeast } from '../../../base/math/binomial.ts';
import { roundDelta } from '../../../base/math/streak.ts';
import { BrokenPromise, type Example, type NearestMark, nearestMark, type Signs, signOfRow } from './hypothesis.ts';
import type { PassiveRun } from './neighbour.ts';
import type { RowGraph } from './row-graph.ts';
import {
  chanceOfSoFewDisagreements,
  majorities,
  markByMajority,
  type NoiseOptions,
  planWarmUp,
  voteSize,
} from './votes.ts';

const FIRST_BATCH = 100;

/** A warm-up that missed a non-indicator can empty a row. If longer ones do too, the table is to blame. */
const MOST_RESTARTS = 2;

export function learnByNoisyNeighbour(
  graph: RowGraph,
  examples: readonly Example[],
  options: NoiseOptions,
): PassiveRun {
  const warmUp = planWarmUp(graph.tokenCount, options);
  let marks = markByMajority(graph.reset(), examples.slice(0, warmUp.length), warmUp.votes);
  let read = warmUp.length;
  let batchSize = FIRST_BATCH;
  let restarts = 0;
  for (let round = 1; ; round++) {
    const hypothesis = nearestMark(graph, marks);
    const batch = examples.slice(read, read + batchSize);
    const delta = roundDelta(round, options.delta);
    read += batchSize;
    const wrong = batch.filter(({ row, sign }) => signOfRow(hypothesis, graph.tokensOf(row)) !== sign);
    const labelsRead = Math.min(read, examples.length);
    if (chanceOfSoFewDisagreements(wrong.length, batch.length, options) <= delta)
      return { hypothesis, labelsRead, labelsLacking: 0 };
    const beta = delta / graph.tokenCount;
    const killed = convictWitnesses(hypothesis, batch, wrong, options.noise, beta);
    const emptied = graph.kill(killed);
    if (emptied !== undefined) {
      const against = wrong.filter(({ row }) =>
        graph.tokensOf(emptied).some((token) => token === hypothesis.witnessOf(row)),
      );
      if (++restarts > MOST_RESTARTS) throw new BrokenPromise([emptied, ...against.map(({ row }) => row)]);
      marks = markByMajority(graph.reset(), examples.slice(0, read), warmUp.votes);
    }
    const marked = markComponents(graph, marks, batch, voteSize(options.noise, beta));
    if (read > examples.length)
      return { hypothesis: nearestMark(graph, marks), labelsRead, labelsLacking: read - examples.length };
    if (killed.length === 0 && !marked) batchSize *= 2;
  }
}

/** The witnesses that disagree too often. */
function convictWitnesses(
  { witnessOf }: NearestMark,
  batch: readonly Example[],
  wrong: readonly Example[],
  noise: number,
  beta: number,
): number[] {
  const tally = (rows: readonly Example[]): Map<number, number> => {
    const counts = new Map<number, number>();
    for (const witness of rows.map(({ row }) => witnessOf(row))) {
      if (witness !== undefined) counts.set(witness, (counts.get(witness) ?? 0) + 1);
    }
    return counts;
  };
  const witnessed = tally(batch);
  return [...tally(wrong)]
    .filter(([witness, errors]) => binomialAtLeast(errors, witnessed.get(witness) ?? 0, noise) <= beta)
    .map(([witness]) => witness);
}

/** Marks each component that has no mark and enough rows for a vote. Returns whether there was one. */
function markComponents(graph: RowGraph, marks: Signs, batch: readonly Example[], votes: number): boolean {
  const components = graph.components();
  const hasMark = new Uint8Array(graph.tokenCount);
  marks.forEach((mark, token) => {
    if (mark !== 0) hasMark[components[token]] = 1;
  });
  const voted = majorities(graph.tokenCount, batch, votes, (row) => {
    const component = components[graph.firstLiveToken(row) as number];
    return hasMark[component] === 1 ? [] : [component];
  });
  components.forEach((component, token) => {
    marks[token] ||= voted[component];
  });
  return voted.some((sign) => sign !== 0);
}
