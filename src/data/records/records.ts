/** The records to match. With two tables, the rows of the right one are numbered on from those of the left. */
export interface Records {
  readonly rowCount: number;
  /** The rows of the left table. It is undefined if there is only one table. */
  readonly leftCount: number | undefined;
  /** How many columns are compared. */
  readonly width: number;
  /** A row's cells in those columns. It is quick only if rows are read in order. */
  cellsOf(row: number): readonly string[];
}

/**
 * Which records are the same, as pairs of rows one after another. With two tables each pair is a match, and has its left
 * row first. With one, a cluster is all the rows that a chain of pairs joins.
 */
export type Links = Int32Array;

/** A question about a record has its row as its index. Those about pairs are numbered on from there. */
export const pairQuestion = (rowCount: number, one: number, other: number): number =>
  rowCount * (1 + Math.min(one, other)) + Math.max(one, other);

export const pairAsked = (rowCount: number, index: number): [number, number] | undefined =>
  index < rowCount ? undefined : [Math.floor(index / rowCount) - 1, index % rowCount];
