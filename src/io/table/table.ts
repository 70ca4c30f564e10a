import { MOST_COLUMNS } from '../../base/limits.ts';
import { InputError, locating } from '../../base/messages.ts';
import { counted, wholeNumber } from '../../base/wording.ts';
import { findColumn } from '../../data/dataset/find-column.ts';
import { cellText } from '../../rule/cells.ts';
import { type CellType, typeOfValue } from './cell-types.ts';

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
  /** The table or view to read, in a database. */
  readonly table?: string;
  /** A query that gives the rows, in a database. */
  readonly query?: string;
  /** How many lines under the header to leave out, such as further headers. */
  readonly skip?: number;
}

/** The key under which options carry what says, at once, why reading is held up. A symbol is copied with them, but is no option. */
export const ON_WAIT: unique symbol = Symbol('what hears of a wait');

/** For the formats that do not come in chunks of their own. */
export const ROWS_PER_BATCH = 2000;

/** Some consecutive records of a file. */
export interface Batch {
  readonly rows: string[][];
  /** Where a record starts, such as "line 12". Worked out on demand, since only messages need it. */
  placeOf(index: number): string;
  /** The record as its file wrote it, if that was in JSON. */
  jsonOf?(index: number): string;
  /**
   * The record's own cells as they are to be written, if `rows` may spell one otherwise. Journals know a row, and saved
   * rules a value, by the text in `rows`, so that stays as it is even where it has lost something.
   */
  exactOf?(index: number): string[];
  /** A cell's type, if its format has types. It is undefined for a null. */
  typeOf?(index: number, position: number): CellType | undefined;
  /** In a sample: each row's place in the whole table, from 0. */
  readonly origins?: readonly number[];
}

/** What was left out or assumed in reading a file, to be said aloud. */
export class Notes {
  private readonly remarks = new Set<string>();
  private readonly taken = new Set<string>();
  private readonly omissions = new Map<string, number>();

  get sentences(): string[] {
    return [...this.remarks, ...Array.from(this.omissions, ([noun, count]) => `Left out ${counted(count, noun)}.`)];
  }

  /** The sentences that have not been taken before. */
  takeNew(): string[] {
    return this.sentences.filter((sentence) => this.taken.size < this.taken.add(sentence).size);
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
  /** Set if it is a sheet of a workbook. */
  readonly isSheet?: boolean;
  /** The type of each column, if a database declares one. */
  readonly types?: readonly (CellType | undefined)[];
  /** The Parquet files that hold its rows, in order, if it comes from such files. */
  readonly parquetFiles?: readonly string[];
  /** If the last columns are made from others: how many come before them. Only those are written back. */
  readonly ownWidth?: number;
  /** What to try if a column is not found. */
  readonly advice?: string;
}

/** Whether the cells of a column that is not wanted by name are used all the same. */
export type IsUsed = (column: string, holdsVectors: boolean) => boolean;

/** What a reader of one format is given. */
export interface Reading {
  readonly name: string;
  /** The columns that the user named, which show where the header is. */
  readonly wanted: readonly string[];
  /** A format that stores columns apart leaves the others blank, which saves decoding them. */
  readonly isUsed: IsUsed;
  readonly options: ReadOptions;
  readonly notes: Notes;
}

/** Adds columns whose cells are made from a row's own. `valuesOf` gives a row's, and `onEnd` is called after the last. */
export function withDerivedColumns(
  table: Table,
  names: readonly string[],
  valuesOf: (cells: readonly string[]) => unknown[],
  onEnd?: () => void,
): Table {
  if (names.length === 0) return table;
  const width = table.columns.length;
  async function* batches(): AsyncGenerator<Batch> {
    for await (const batch of table.batches) {
      const { rows, typeOf } = batch;
      const values = rows.map(valuesOf);
      for (const [row, cells] of rows.entries()) cells.push(...values[row].map(cellText));
      yield {
        ...batch,
        typeOf: typeOf && ((row, at) => (at < width ? typeOf(row, at) : typeOfValue(values[row][at - width]))),
      };
    }
    onEnd?.();
  }
  return { ...table, columns: [...table.columns, ...names], ownWidth: table.ownWidth ?? width, batches: batches() };
}

export function positionOf(table: Table, column: string): number {
  const derived = table.columns.indexOf(column, table.ownWidth ?? Infinity);
  if (derived >= 0) return derived;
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
