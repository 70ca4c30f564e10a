import { spell } from '../../base/messages.ts';
import { openTable } from './open-table.ts';
import { distinctNames, ON_WAIT, positionOf, type ReadOptions } from './table.ts';

export function rowFrom(columns: readonly string[], cells: readonly string[]): Record<string, string> {
  return Object.fromEntries(columns.map((column, position) => [column, cells[position]]));
}

export interface ReadRowsOptions extends ReadOptions {
  /** Columns that the table must have. They show where its header is, and keep this spelling. */
  readonly columns?: readonly string[];
  /** Gets a sentence for each thing that was left out or assumed, and for a wait on a database's lock. */
  readonly onNote?: (sentence: string) => void;
}

/** Reads a whole table into memory, as the rows that `learn` and `ask` take. Every cell is text. */
export async function readRows(path: string, options: ReadRowsOptions = {}): Promise<Record<string, string>[]> {
  const { columns: wanted = [], onNote } = options;
  const table = await openTable(path, wanted, { ...options, ...{ [ON_WAIT]: onNote } });
  const columns = distinctNames(table.columns);
  for (const name of wanted) columns[positionOf(table, name)] = name;
  const rows: Record<string, string>[] = [];
  for await (const batch of table.batches) for (const cells of batch.rows) rows.push(rowFrom(columns, cells));
  for (const sentence of table.notes.sentences) onNote?.(spell(sentence));
  return rows;
}
