import { findColumn } from '../interview/find-column.ts';
import { InputError, locating } from '../rule/input-error.ts';
import { counted } from '../rule/wording.ts';
import { type Batch, delimitedRecords } from './delimited.ts';
import { textChunks } from './text-chunks.ts';

/** An open table. Its batches can be read once, and each row has one cell for each column. */
export interface Table {
  readonly name: string;
  readonly columns: readonly string[];
  readonly batches: AsyncIterable<Batch>;
}

const isBlankLine = (cells: readonly string[]): boolean => cells.length === 1 && cells[0] === '';

export async function openTable(path: string): Promise<Table> {
  const records = delimitedRecords(path, textChunks(path), /\.(?:tsv|tab)$/i.test(path) ? '\t' : ',');
  let first = await records.next();
  while (!first.done && first.value.rows.length === 0) first = await records.next();
  if (first.done) throw new InputError(`${path} is empty. It needs a header line, and then a line for each row.`);
  const opening = first.value;
  const [columns] = opening.rows;

  function checked({ rows, placeOf }: Batch, start: number): Batch {
    const kept: number[] = [];
    for (let index = start; index < rows.length; index++) {
      if (rows[index].length === columns.length) kept.push(index);
      else if (!isBlankLine(rows[index])) {
        throw new InputError(
          `${path}, ${placeOf(index)}: the row has ${counted(rows[index].length, 'cell')}, but the header has ` +
            `${columns.length}. Put quotes round any cell that holds the separator.`,
        );
      }
    }
    return { rows: kept.map((index) => rows[index]), placeOf: (index) => placeOf(kept[index]) };
  }

  async function* batches(): AsyncGenerator<Batch> {
    yield checked(opening, 1);
    for await (const batch of records) yield checked(batch, 0);
  }
  return { name: path, columns, batches: batches() };
}

export function positionOf(table: Table, column: string): number {
  return locating(
    () => table.name,
    () => findColumn(table.columns, column),
  );
}

/** Visits each row of a batch, and names the line in any InputError. */
export function visitRows(table: Table, { rows, placeOf }: Batch, visit: (cells: string[]) => void): void {
  let index = 0;
  locating(
    () => `${table.name}, ${placeOf(index)}`,
    () => {
      for (; index < rows.length; index++) visit(rows[index]);
    },
  );
}
