import { type Random, randomIndex } from '../../base/math/random.ts';
import type { TokenSet } from './instance.ts';

/** Clauses of literals: 3 is the third variable, and −3 its negation. */
export type Formula = readonly (readonly number[])[];

/**
 * The reduction that makes finding a hypothesis NP-hard. Variable v has the tokens 4(v − 1) to 4(v − 1) + 3, of which
 * exactly one of the first two can be positive: the first if v is true. Hypotheses match assignments one to one.
 */
export function reduceSat(formula: Formula, variables: number): TokenSet[] {
  const gadgets = Array.from({ length: variables }, (_, variable): TokenSet[] => {
    const [isTrue, isFalse, a, b] = [0, 1, 2, 3].map((offset) => 4 * variable + offset);
    return [
      { tokens: [isTrue, isFalse], positive: true },
      { tokens: [a, b], positive: false },
      { tokens: [isTrue, a] },
      { tokens: [isFalse, b] },
    ];
  });
  const tokenOf = (literal: number): number => 4 * (Math.abs(literal) - 1) + (literal > 0 ? 0 : 1);
  return [...gadgets.flat(), ...formula.map((clause) => ({ tokens: clause.map(tokenOf), positive: true }))];
}

/** Random 3-SAT at 4.26 clauses a variable, where it is hardest. */
export function hardFormula(variables: number, random: Random): Formula {
  return Array.from({ length: Math.round(4.26 * variables) }, () => {
    const chosen = new Set<number>();
    while (chosen.size < 3) chosen.add(1 + randomIndex(random, variables));
    return [...chosen].map((variable) => (random() < 0.5 ? variable : -variable));
  });
}

/** By trying every assignment. */
export function isSatisfiable(formula: Formula, variables: number): boolean {
  for (let assignment = 0; assignment < 2 ** variables; assignment++) {
    const holds = (literal: number): boolean => ((assignment >> (Math.abs(literal) - 1)) & 1) === (literal > 0 ? 1 : 0);
    if (formula.every((clause) => clause.some(holds))) return true;
  }
  return false;
}
