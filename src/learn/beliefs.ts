import type { Rule } from '../rule/rule.ts';

/** What a learner expects of a rule on the pool, in rows. These are beliefs: they steer an audit and prove nothing. */
export interface ExpectedCounts {
  readonly correct: number;
  readonly predictedPositive: number;
  readonly truePositive: number;
}

export interface OperatingPoint extends ExpectedCounts {
  /** The cut-off, or the positive class's head start. */
  readonly setting: number;
}

/** The rules that a learner offers for an audit, and what it believes of the rows. */
export interface Beliefs {
  /** The rule with the fewest expected errors. */
  readonly rule: Rule;
  readonly expected: ExpectedCounts;
  readonly rows: number;
  readonly positives: number;
  /** The rule that the operating points adjust. It differs from `rule` where that is a constant. */
  readonly adjustable: Rule;
  /** They run from the fewest rows called positive to the most, without constants. There are none without a positive class. */
  readonly operatingPoints: readonly OperatingPoint[];
  readonly classes: readonly string[];
  /** A row's chance of each of `classes`. */
  chancesOf(row: number): ArrayLike<number>;
}
