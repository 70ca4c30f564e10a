// What the writers of all formats share.

import type { Batch, Table } from '../table.ts';

export type AddedCell = string | number | undefined;

export interface NewColumn {
  readonly name: string;
  readonly type: 'text' | 'double' | 'int64';
}

export interface AddedColumn extends NewColumn {
  /** Past the table's own columns, unless it replaces one. */
  readonly position: number;
}

/** Some rows of a table, and the cells of each added column for them. An added cell is undefined where it is blank. */
export interface ExtendedBatch {
  readonly batch: Batch;
  readonly added: readonly (readonly AddedCell[])[];
}

/** Gives a file's content, piece by piece: the table's own cells unchanged, and the added ones in their places. */
export type TableWriter = (batches: AsyncIterable<ExtendedBatch>) => AsyncIterable<string | Uint8Array>;

/** What a writer must know of a table. Its columns are only those that are written back. */
export type WrittenTable = Omit<Table, 'batches'>;

export interface WriteOptions {
  readonly overwrite?: boolean;
  readonly header?: boolean;
  readonly quotes?: boolean;
  /** Undefined for standard output. */
  readonly out?: string;
}

/** For each position in a written row, the added column that stands there, or −1 for one of the table's own. */
export function slotsOf(columns: readonly string[], added: readonly AddedColumn[]): number[] {
  const width = Math.max(columns.length, ...added.map(({ position }) => position + 1));
  return Array.from({ length: width }, (_, at) => added.findIndex(({ position }) => position === at));
}
