// The learners that the paper's algorithms are measured against. Each returns a predictor: true for a positive row.

import { graphOf, type TokenSet } from './instance.ts';
import { marksFrom } from './methods/hypothesis.ts';

export type Baseline = (rows: readonly TokenSet[], tokenCount: number) => (tokens: readonly number[]) => boolean;

const tokensLabelled = (rows: readonly TokenSet[], label: boolean): Set<number> =>
  new Set(rows.flatMap(({ tokens, positive }) => (positive === label ? tokens : [])));

/** Every token is positive until it is seen in a negative row. */
const elimination: Baseline = (rows) => {
  const negative = tokensLabelled(rows, false);
  return (tokens) => tokens.some((token) => !negative.has(token));
};

/** A token is positive if it was seen in positive rows only. */
const seenPositive: Baseline = (rows) => {
  const [positive, negative] = [tokensLabelled(rows, true), tokensLabelled(rows, false)];
  return (tokens) => tokens.some((token) => positive.has(token) && !negative.has(token));
};

/** Littlestone's Winnow, repeated until it changes no more. Weights only double or drop to 0, so it ends. */
const winnow: Baseline = (rows, tokenCount) => {
  const weights = new Float64Array(tokenCount).fill(1);
  const total = (tokens: readonly number[]): number => tokens.reduce((sum, token) => sum + weights[token], 0);
  for (let changed = true; changed; ) {
    changed = false;
    for (const { tokens, positive } of rows) {
      if (positive === undefined || total(tokens) >= tokenCount === positive || total(tokens) === 0) continue;
      for (const token of tokens) weights[token] *= positive ? 2 : 0;
      changed = true;
    }
  }
  return (tokens) => total(tokens) >= tokenCount;
};

/** The paper's foil: remove only the tokens seen with both labels, and give each component its majority mark. */
const naive: Baseline = (rows, tokenCount) => {
  const { graph, examples } = graphOf(rows, tokenCount);
  const { marks, seenWithBoth } = marksFrom(graph, examples);
  graph.kill(seenWithBoth);
  const components = graph.components();
  const leads = new Int32Array(graph.tokenCount);
  marks.forEach((mark, token) => {
    leads[components[token]] += mark;
  });
  return (tokens) => tokens.some((token) => leads[components[token]] > 0);
};

export const disjunctionBaselines: Readonly<Record<'elimination' | 'seenPositive' | 'winnow' | 'naive', Baseline>> = {
  elimination,
  seenPositive,
  winnow,
  naive,
};
