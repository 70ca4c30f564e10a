import { MOST_MATCHED } from '../../base/limits.ts';
import { BagHasher, hexOf } from '../../base/math/hash.ts';
import { IntList } from '../../base/math/int-list.ts';
import { firstWhere, orderByKey } from '../../base/math/order.ts';
import { InputError } from '../../base/messages.ts';
import { wholeNumber } from '../../base/wording.ts';
import { KeyColumn } from '../dataset/key-column.ts';
import { RowHasher } from '../journal/row-hash.ts';

export interface RecordTable {
  /** What a message calls it. */
  readonly name: string;
  readonly columns: readonly string[];
  /** The column of keys, if the user named one. */
  readonly key?: string;
  /** Columns that an earlier run added. They are no part of a record. */
  readonly added?: readonly string[];
}

interface ReadTable extends RecordTable {
  /** Each row's cells as JSON, which takes a fraction of the memory that a string for each cell does. */
  readonly texts: string[];
  readonly highs: IntList;
  readonly lows: IntList;
}

/** Takes one table or two, row by row. */
export class RecordSetBuilder {
  private readonly tables: ReadTable[] = [];
  private records = 0;
  private characters = 0;

  /** Gives the function that takes this table's rows. */
  begin(table: RecordTable): (cells: readonly string[]) => void {
    const { columns, key, added = [] } = table;
    const read: ReadTable = { ...table, texts: [], highs: new IntList(), lows: new IntList() };
    const side = this.tables.push(read) - 1;
    const hasher = new RowHasher(columns, columns.filter((column) => !added.includes(column)).sort());
    const keys = key === undefined ? undefined : new KeyColumn(key, columns.indexOf(key));
    return (cells) => {
      const text = JSON.stringify(cells);
      this.characters += text.length;
      if (++this.records > MOST_MATCHED.records || this.characters > MOST_MATCHED.characters)
        throw new InputError(
          `Matching takes at most ${wholeNumber(MOST_MATCHED.records)} records and ${wholeNumber(MOST_MATCHED.characters)} characters in all. Leave out the columns that you do not need, or split the records by a column that matches always share, such as the country.`,
        );
      keys?.add(cells);
      const { high, low } = hasher.hash(cells).word(side);
      read.texts.push(text);
      read.highs.push(high);
      read.lows.push(low);
    };
  }

  build(): RecordSet {
    const empty = this.tables.find(({ texts }) => texts.length === 0);
    if (empty) throw new InputError(`There are no rows in ${empty.name}. Give it a row for each record.`);
    return new RecordSet(this.tables);
  }
}

/**
 * The whole records of one table or two. Its rows are each table's in the order of their hashes, so nothing that follows can
 * depend on how a file was sorted. Journals freeze matches by these rows, so that order is part of their format.
 */
export class RecordSet {
  readonly tables: readonly RecordTable[];
  readonly rowCount: number;
  /** It is undefined if there is only one table. */
  readonly leftCount: number | undefined;
  /** A hash of all the records. */
  readonly hash: string;
  /** The table whose records a source reviews. The smaller of two has the larger share with a match, so it takes fewer draws. */
  readonly reviewedSide: number;
  private readonly places: Int32Array;
  private readonly rows: Int32Array;

  constructor(private readonly read: readonly ReadTable[]) {
    const [left, right = 0] = read.map(({ texts }) => texts.length);
    this.tables = read;
    this.rowCount = left + right;
    this.leftCount = right > 0 ? left : undefined;
    this.reviewedSide = Number(right > 0 && right < left);
    [this.places, this.rows] = [new Int32Array(this.rowCount), new Int32Array(this.rowCount)];
    const bag = new BagHasher();
    read.forEach(({ highs, lows }, side) => {
      const [start] = this.rangeOf(side);
      orderByKey(highs.view(), lows.view()).forEach((place, at) => {
        this.places[start + at] = place;
        this.rows[start + place] = start + at;
        bag.add(highs.items[place], lows.items[place]);
      });
    });
    this.hash = bag.hex;
  }

  /** The left table is side 0, and the right one side 1. */
  sideOf(row: number): number {
    return Number(row >= (this.leftCount ?? Infinity));
  }

  rangeOf(side: number): [start: number, end: number] {
    const edge = this.read[0].texts.length;
    return side === 0 ? [0, edge] : [edge, this.rowCount];
  }

  /** The row's place in its own table, from 0. */
  placeOf(row: number): number {
    return this.places[row];
  }

  rowAt(side: number, place: number): number {
    return this.rows[this.rangeOf(side)[0] + place];
  }

  cellsOf(row: number): string[] {
    return JSON.parse(this.read[this.sideOf(row)].texts[this.places[row]]);
  }

  /** What the user calls a record: its key, or else its number in its table. */
  keyOf(row: number): string {
    const { key, columns } = this.tables[this.sideOf(row)];
    return key === undefined ? String(this.places[row] + 1) : this.cellsOf(row)[columns.indexOf(key)];
  }

  /** What a journal calls it: the hash of its cells, and its number among identical records. */
  idOf(row: number): string {
    const hash = this.hashOf(row);
    const isCopy = row > 0 && this.hashOf(row - 1) === hash;
    return `${hash}-${isCopy ? 1 + row - this.firstFrom(hash, this.sideOf(row)) : 1}`;
  }

  rowOf(id: string): number | undefined {
    const [hash, copy] = id.split('-');
    return this.tables
      .map((_, side) => this.firstFrom(hash, side) + Number(copy) - 1)
      .find((row) => row < this.rowCount && this.hashOf(row) === hash);
  }

  private hashOf(row: number): string {
    const { highs, lows } = this.read[this.sideOf(row)];
    return hexOf(highs.items[this.places[row]], lows.items[this.places[row]]);
  }

  private firstFrom(hash: string, side: number): number {
    const [start, end] = this.rangeOf(side);
    return start + firstWhere(end - start, (at) => this.hashOf(start + at) >= hash);
  }
}
