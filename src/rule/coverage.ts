/** What a rule does on the rows of one table. */
export interface Coverage {
  readonly rows: number;
  /** Rows with no score, or with none of the rule's tokens. */
  readonly uncovered: number;
  /** In the order of the rule's classes, `above` before `below`. */
  readonly classes: readonly ClassCoverage[];
}

export interface ClassCoverage {
  readonly name: string;
  /** The rows that get this class. */
  readonly rows: number;
  /** For each of the class's tokens, the rows that hold it. */
  readonly tokenRows: readonly number[];
}
