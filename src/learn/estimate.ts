import type { Rule } from '../rule/rule.ts';

/** The share of new rows, from the same source as the table's, that a rule is believed to get right. It is no certificate. */
export interface Estimate {
  readonly accuracy: number;
  /** A range that holds the true share at least nine times in ten, as measured on real tables. */
  readonly lower: number;
  readonly upper: number;
}

/** An estimate needs labels on random rows. Where the table's own labels are not on such rows, `warning` says how that shows. */
export interface Estimated {
  readonly estimate?: Estimate;
  readonly warning?: string;
}

/** What a run knows that the evidence does not. */
export interface Audited {
  /** The rule to judge in place of the learner's own. */
  readonly rule?: Rule;
  /** The rows that an audit drew from the whole table. */
  readonly drawn?: ReadonlySet<number>;
}
