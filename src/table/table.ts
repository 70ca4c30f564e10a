import { MOST_COLUMNS } from '../common/limits.ts';
import { InputError, locating } from '../common/messages.ts';
import { counted, wholeNumber } from '../common/wording.ts';
import { findColumn } from '../dataset/find-column.ts';

/** What settles the ambiguities of a file. */
export interface ReadOptions {
  /** Default: UTF-8, or what a byte-order mark says. */
  readonly encoding?: string;
  /** Default: whichever of comma, semicolon, tab and bar gives the named columns. */
  readonly delimiter?: string;
  /** False if quotes are ordinary characters. */
  readonly quotes?: boolean;
  /** A quote inside a quoted cell is written with a backslash before it, as Spark does. */
  readonly backslash?: boolean;
  /** How many rows at the end to leave out, such as a total. */
  readonly footer?: number;
  /** False if the first line is a row. Columns are then named by number, from 1. */
  readonly header?: boolean;
  /** Each row starts with a name that the header has no cell for, as R writes them. */
  readonly rowNames?: boolean;
  /** A workbook's sheet, by name or number. Default: the one with the named columns. */
  readonly sheet?: string;
}

/** Some consecutive records of a file. */
export interface Batch {
  readonly rows: string[][];
  /** Where a record starts, such as "line 12". Worked out on demand, since only messages need it. */
  placeOf(index: number): string;
  /** The record as a JSON object, if its format has types to keep. */
  jsonOf?(index: number): string;
}

/** What was left out or assumed in reading a file, to be said aloud. */
export class Notes {
  private readonly remarks = new Set<string>();
  private readonly omissions = new Map<string, number>();

  get sentences(): string[] {
    return [...this.remarks, ...Array.from(this.omissions, ([noun, count]) => `Left out ${counted(count, noun)}.`)];
  }

  say(sentence: string): void {
    this.remarks.add(sentence);
  }

  leaveOut(noun: string, count: number = 1): void {
    if (count > 0) this.omissions.set(noun, (this.omissions.get(noun) ?? 0) + count);
  }
}

/** An open table. Its batches can be read once, and each row has one cell for each column. */
export interface Table {
  readonly name: string;
  readonly columns: readonly string[];
  readonly batches: AsyncIterable<Batch>;
  /** Complete once the batches have been read. */
  readonly notes: Notes;
  /** The separator, for a file that has one. */
  readonly delimiter?: string;
  /** Set if the text began with a byte-order mark. */
  readonly isMarked?: boolean;
  /** If the last columns are fields from inside others: how many come before them. Only those are written back. */
  readonly ownWidth?: number;
  /** What to try if a column is not found. */
  readonly advice?: string;
}

/** What a reader of one format is given. */
export interface Reading {
  readonly name: string;
  /** The columns that the user named, which show where the header is. */
  readonly wanted: readonly string[];
  readonly options: ReadOptions;
  readonly notes: Notes;
}

export function positionOf(table: Table, column: string): number {
  return locating(
    () => table.name,
    () => findColumn(table.columns, column, table.advice),
  );
}

/** Visits each row of a batch, and names the line in any InputError. */
export function visitRows(
  table: Table,
  { rows, placeOf }: Batch,
  visit: (cells: string[], index: number) => void,
): void {
  let index = 0;
  locating(
    () => `${table.name}, ${placeOf(index)}`,
    () => {
      for (; index < rows.length; index++) visit(rows[index], index);
    },
  );
}

/** A repeated header gets a number, so that every column has a name of its own. */
export function distinctNames(header: readonly string[]): string[] {
  const seen = new Set<string>();
  return header.map((name, position) => (seen.size < seen.add(name).size ? name : `${name} (${position + 1})`));
}

export async function* startingWith<Item>(first: readonly Item[], rest: AsyncIterator<Item>): AsyncGenerator<Item> {
  try {
    yield* first;
    for (let next = await rest.next(); !next.done; next = await rest.next()) yield next.value;
  } finally {
    await rest.return?.();
  }
}

export function checkWidth(name: string, columns: number): void {
  if (columns > MOST_COLUMNS)
    throw new InputError(
      `${name} has more than the limit of ${wholeNumber(MOST_COLUMNS)} columns. Keep those that you need, or check the separator.`,
    );
}
