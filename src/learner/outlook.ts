import type { Rule } from '../rule/rule.ts';

/** What a learner expects of a rule on the pool, in rows. These are beliefs: they steer an audit and prove nothing. */
export interface Expectation {
  readonly correct: number;
  readonly predictedPositive: number;
  readonly truePositive: number;
}

export interface OperatingPoint extends Expectation {
  /** The cut-off, or the positive class's head start. */
  readonly setting: number;
}

/** The rules that a learner offers for an audit. */
export interface Outlook {
  /** The rule with the fewest expected errors. */
  readonly rule: Rule;
  readonly expected: Expectation;
  readonly rows: number;
  readonly positives: number;
  /** The rule that the points adjust. It differs from `rule` where that is a constant. */
  readonly adjustable: Rule;
  /** From the fewest rows called positive to the most, constants left out. None without a positive class. */
  readonly points: readonly OperatingPoint[];
  readonly classes: readonly string[];
  /** A row's chance of each of `classes`. */
  chancesOf(row: number): ArrayLike<number>;
}
