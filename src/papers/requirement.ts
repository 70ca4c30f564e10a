/** What one theorem asks for. */
export interface Requirement {
  readonly method: string;
  /** The theorem behind the figures. */
  readonly basis: string;
  readonly labels: number;
  /** Undefined if the theorem asks for none, or for no particular number. */
  readonly unlabeled?: number;
  /** What the figures buy. */
  readonly promise: string;
}
