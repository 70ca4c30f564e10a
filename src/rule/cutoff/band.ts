import { shortFloat } from '../cells.ts';
import type { CutoffRule } from '../rule.ts';

/** Drops the binary tail of a sum of decimals. */
const tidy = (number: number): number => Number(number.toPrecision(14));

/** Scores strictly between these get no prediction. Every engine compares with the same two numbers, so none can round differently. */
export function bandEdges({ cutoff, abstainBelow = 0 }: CutoffRule): [low: number, high: number] {
  const edge = (number: number): number => Math.max(-Number.MAX_VALUE, Math.min(Number.MAX_VALUE, tidy(number)));
  return abstainBelow > 0 ? [edge(cutoff - abstainBelow), edge(cutoff + abstainBelow)] : [cutoff, cutoff];
}

/** What a float32 column holds for a decimal of up to six digits, which is as many as it always gives back. Any other is unchanged. */
export const storedAsFloat = (decimal: number): number =>
  Number(decimal.toPrecision(6)) === decimal && shortFloat(Math.fround(decimal)) === decimal
    ? Math.fround(decimal)
    : decimal;

/**
 * A float32 score of 0.7 is read as 0.699999988…, and so would fall under a cut-off of 0.7. These are the scores that stand for
 * the cut-off or an edge of the band but lie on its other side, each with the number that it counts as.
 */
export function floatEdges(rule: CutoffRule): [float: number, edge: number][] {
  const [low, high] = bandEdges(rule);
  const sides = (score: number): string => String([score >= rule.cutoff, score > low && score < high]);
  return [...new Set([low, rule.cutoff, high])]
    .map((edge): [number, number] => [storedAsFloat(edge), edge])
    .filter(([float, edge]) => sides(float) !== sides(edge));
}
