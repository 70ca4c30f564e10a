// Algorithm 1 under label noise: mark by majorities, list the covers, and keep the one that fits fresh labels best.
import { leastPassing } from '../../../base/math/binomial.ts';
import { CoverSearch } from './cover.ts';
import { BrokenPromise, disjunction, type Example, nearestMark, type Signs, signOfRow } from './hypothesis.ts';
import type { PassiveRun } from './neighbour.ts';
import type { RowGraph } from './row-graph.ts';
import { chanceOfSoFewDisagreements, majorities, markByMajority, type NoiseOptions, planWarmUp } from './votes.ts';

/** With k unknown, covers up to this much larger than the smallest are candidates too. */
const SPARE_BUDGET = 2;

/** The fresh labels on which a right hypothesis, one of `candidates`, passes the test about nineteen times in twenty. */
export function holdOutLength(candidates: number, options: NoiseOptions): number {
  const { noise, delta } = options;
  const likelyMost = (rows: number): number => Math.ceil(rows * noise + 1.645 * Math.sqrt(rows * noise * (1 - noise)));
  return leastPassing(1, (rows) => chanceOfSoFewDisagreements(likelyMost(rows), rows, options) <= delta / candidates);
}

/** Undefined if the search reaches its limit first. */
export function learnByNoisyCover(
  graph: RowGraph,
  examples: readonly Example[],
  options: NoiseOptions & { readonly nodeLimit: number },
): PassiveRun | undefined {
  const warmUp = planWarmUp(graph.tokenCount, options);
  const holdOut = holdOutLength(2 ** (options.nonIndicators ?? SPARE_BUDGET), options);
  // Most labels go to marking tokens. With too few marks no candidate is right, and a held-out set would have nothing
  // to choose between.
  const split = Math.max(examples.length - holdOut, Math.min(warmUp.length, Math.ceil(examples.length * 0.8)));
  const fresh = examples.slice(split);
  const { marks, protectedTokens } = markTokensAndBlocks(graph.reset(), examples.slice(0, split), warmUp.votes);

  const search = new CoverSearch(graph, marks, { nodeLimit: options.nodeLimit, protectedTokens });
  const smallest = search.deepen();
  if (smallest === undefined && split < 2 * warmUp.length) {
    // So few labels may have left a non-indicator unmarked, which says nothing against the table.
    const labelsLacking = 2 * warmUp.length + holdOut - examples.length;
    return { hypothesis: nearestMark(graph, marks), labelsRead: examples.length, labelsLacking };
  }
  if (smallest === undefined && search.gaveUp) return undefined;
  if (smallest === undefined) throw new BrokenPromise([...search.obstacles]);
  const budget = options.nonIndicators ?? smallest.nonIndicators.length + SPARE_BUDGET;
  const distinct = new Map(
    [smallest, ...search.within(budget, true)].map((cover) => [cover.nonIndicators.join(), cover.signs]),
  );
  const candidates = Array.from(distinct.values(), disjunction).map((hypothesis) => ({
    hypothesis,
    disagreements: fresh.filter(({ row, sign }) => signOfRow(hypothesis, graph.tokensOf(row)) !== sign).length,
  }));
  const { hypothesis, disagreements } = candidates.reduce((best, other) =>
    other.disagreements < best.disagreements ? other : best,
  );
  const passed = chanceOfSoFewDisagreements(disagreements, fresh.length, options) <= options.delta / candidates.length;
  const shortfall = warmUp.length + holdOut - examples.length;
  return { hypothesis, labelsRead: examples.length, labelsLacking: passed ? 0 : shortfall > 0 ? shortfall : holdOut };
}

/**
 * A block is a component of the unmarked tokens. It holds only indicators, so it gets one mark as a whole and is never
 * removed.
 */
function markTokensAndBlocks(
  graph: RowGraph,
  examples: readonly Example[],
  votes: number,
): { marks: Signs; protectedTokens: Uint8Array } {
  const tokenMarks = markByMajority(graph, examples, votes);
  const blocks = graph.components(tokenMarks);
  const blockMarks = majorities(graph.tokenCount, examples, votes, (row) => {
    const unmarked = graph.tokensOf(row).find((token) => tokenMarks[token] === 0);
    return unmarked === undefined ? [] : [blocks[unmarked]];
  });
  const marks = tokenMarks.map((mark, token) => mark || blockMarks[blocks[token]]);
  return { marks, protectedTokens: Uint8Array.from(marks, (mark, token) => Number(mark !== tokenMarks[token])) };
}
