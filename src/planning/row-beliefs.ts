import type { Beliefs } from '../learner/beliefs.ts';
import type { Rule } from '../rule/rule.ts';

/** What is believed of each row's class. */
export interface RowBeliefs {
  readonly rule: Rule;
  readonly classes: readonly string[];
  chanceOf(row: number, name: string): number;
  /** The likeliest class other than `except`. It is set if that need not be the rule's prediction. */
  classOf?(row: number, except?: string): string | undefined;
}

export function rowBeliefsOf<Of extends Pick<Beliefs, 'rule' | 'classes' | 'chancesOf'>>(beliefs: Of): Of & RowBeliefs {
  const places = new Map(beliefs.classes.map((name, at) => [name, at]));
  let last: { row: number; chances: ArrayLike<number> } | undefined;
  function chanceOf(row: number, name: string): number {
    if (last?.row !== row) last = { row, chances: beliefs.chancesOf(row) };
    return last.chances[places.get(name) ?? -1] ?? 0;
  }
  return { ...beliefs, chanceOf };
}

/** While the labels show one class, or lack the one that is sought, a row is of another by Laplace's rule of succession. */
export function withUnseenClass({ rule, classes, chanceOf }: RowBeliefs, unseen: string, labels: number): RowBeliefs {
  const chance = 1 / (labels + 2);
  return {
    rule,
    classes: [...classes, unseen],
    chanceOf: (row, name) => (name === unseen ? chance : (1 - chance) * chanceOf(row, name)),
  };
}
