import type { Vocabulary } from '../rule/vocabulary.ts';

/**
 * All rows' inputs, encoded. A *group* is a set of rows whose equal inputs are stored once. Code outside the learners
 * needs only this interface.
 */
export interface EncodedRows {
  readonly vocabulary: Vocabulary;
  readonly rowCount: number;
  readonly groupCount: number;
  groupOf(row: number): number;
  sizeOf(group: number): number;
  rowsOf(group: number): ArrayLike<number>;
  termsOf(group: number): Int32Array;
  numbersOf(group: number): Float64Array;
  /** It is undefined for a row with no score. */
  hashOfInput(row: number): number | undefined;
  /** Visits each different input, with the number of rows that hold it. */
  forEachInput(visit: (hash: number, rows: number) => void): void;
  /** How many rows have an input. */
  readonly usableCount: number;
  /** The row at a position among those, in an order that follows their inputs and not the file. */
  rowAt(position: number): number;
}
