import { openTable } from './table.ts';

export function rowFrom(columns: readonly string[], cells: readonly string[]): Record<string, string> {
  return Object.fromEntries(columns.map((column, position) => [column, cells[position]]));
}

/** Reads a whole table into memory, as the rows that `learn` and `ask` take. */
export async function readRows(path: string): Promise<Record<string, string>[]> {
  const { columns, batches } = await openTable(path);
  const rows: Record<string, string>[] = [];
  for await (const batch of batches) for (const cells of batch.rows) rows.push(rowFrom(columns, cells));
  return rows;
}
