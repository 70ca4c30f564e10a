import type { Beliefs } from '../../learn/beliefs.ts';
import type { Target } from '../../rule/certificate.ts';
import type { Rule } from '../../rule/rule.ts';
import type { Risk } from './forecast.ts';

/** What is believed of each row's class. */
export interface RowBeliefs {
  /** There is none for a table with no input column. */
  readonly rule?: Rule;
  readonly classes: readonly string[];
  chanceOf(row: number, name: string): number;
  /** The likeliest class other than `except`. It is set only with guesses, where that need not be the rule's prediction. */
  classOf?(row: number, except?: string): string | undefined;
  /** It gives a prediction's risk where the chances of whole labels do not. */
  riskOf?(target: Target, row: number, prediction: string | undefined): Risk | undefined;
}

/** A review asks about each row several times, so the chances of so many rows are kept. */
const MOST_KEPT = 25_000;

export function rowBeliefsOf<Of extends Pick<Beliefs, 'rule' | 'classes' | 'chancesOf'>>(beliefs: Of): Of & RowBeliefs {
  const places = new Map(beliefs.classes.map((name, at) => [name, at]));
  let last: { row: number; chances: ArrayLike<number> } | undefined;
  const kept = new Map<number, ArrayLike<number>>();
  function chanceOf(row: number, name: string): number {
    if (last?.row !== row) last = { row, chances: kept.get(row) ?? beliefs.chancesOf(row) };
    if (kept.size < MOST_KEPT) kept.set(row, last.chances);
    return last.chances[places.get(name) ?? -1] ?? 0;
  }
  return { ...beliefs, chanceOf };
}

/** While the labels show one class, or lack the one that is sought, a row is of another by Laplace's rule of succession. */
export function withUnseenClass(
  { rule, classOf, classes, chanceOf }: RowBeliefs,
  unseen: string,
  labels: number,
): RowBeliefs {
  const chance = 1 / (labels + 2);
  return {
    rule,
    classOf,
    classes: [...classes, unseen],
    chanceOf: (row, name) => (name === unseen ? chance : (1 - chance) * chanceOf(row, name)),
  };
}

export function riskByChances(
  { metric, class: positive }: Target,
  row: number,
  prediction: string | undefined,
  chanceOf: (name: string | undefined) => number,
): Risk {
  if (metric === 'accuracy' || metric === 'precision' || (metric === 'f1' && prediction === positive)) {
    const hit = chanceOf(prediction);
    return { row, hit, miss: 1 - hit };
  }
  if (metric === 'f1') return { row, hit: 0, miss: chanceOf(positive) };
  const counts = metric === 'recall' ? chanceOf(positive) : 1 - chanceOf(positive);
  const isHit = (prediction === positive) === (metric === 'recall');
  return isHit ? { row, hit: counts, miss: 0 } : { row, hit: 0, miss: counts };
}
