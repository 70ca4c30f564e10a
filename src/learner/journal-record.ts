import type { Input } from '../rule/rule.ts';

/** The first record of every journal. */
export interface HeaderRecord {
  readonly type: 'header';
  readonly format: 1;
  readonly input: Input;
}

/** The columns whose cells identify a row, in the records that follow. */
export interface ColumnsRecord {
  readonly type: 'columns';
  readonly columns: readonly string[];
}

/** A later answer for the same row corrects an earlier one. */
export interface AnswerRecord {
  readonly type: 'answer';
  /** A hash of the row's cells, a dash, and its number among identical rows. */
  readonly row: string;
  /** Null for a skip. */
  readonly label: string | null;
  readonly source: string;
  readonly reason: string;
  /** The input cells, in the header's order, so that the answer still teaches when its row is gone. */
  readonly cells: readonly string[];
}

/** Takes back the latest answer for a row. */
export interface UndoRecord {
  readonly type: 'undo';
  readonly row: string;
}

/** One line of a journal. Store records as they come and hand them back in order; later versions may add types. */
export type JournalRecord = HeaderRecord | ColumnsRecord | AnswerRecord | UndoRecord;
