import type { CutoffRule } from '../rule.ts';

/** Drops the binary tail of a sum of decimals. */
const tidy = (number: number): number => Number(number.toPrecision(14));

/** Scores strictly between these get no prediction. Every engine compares with the same two numbers, so none can round differently. */
export function bandEdges({ cutoff, abstainBelow = 0 }: CutoffRule): [low: number, high: number] {
  const edge = (number: number): number => Math.max(-Number.MAX_VALUE, Math.min(Number.MAX_VALUE, tidy(number)));
  return abstainBelow > 0 ? [edge(cutoff - abstainBelow), edge(cutoff + abstainBelow)] : [cutoff, cutoff];
}
