import type { JournalRecord } from '../learner/journal-record.ts';
import { BagHasher, Hasher, hexOf } from '../math/hash.ts';
import { IntList } from '../math/int-list.ts';
import { PairTable } from '../math/pair-table.ts';

/** Hashes the named cells of a row, whatever the order of the table's columns. */
export class RowHasher {
  private readonly hasher = new Hasher();
  private readonly positions: readonly number[];

  constructor(tableColumns: readonly string[], identityColumns: readonly string[]) {
    this.positions = identityColumns.map((column) => tableColumns.indexOf(column));
  }

  /** The result is overwritten by the next call. A column that the table lacks counts as blank. */
  hash(cells: readonly string[]): Hasher {
    this.hasher.reset();
    for (const position of this.positions) this.hasher.text(position < 0 ? '' : cells[position]);
    return this.hasher;
  }
}

/** The identity of every row: a hash of its cells, and its number among the rows with that hash. */
export class RowIdentities {
  readonly highs = new IntList();
  readonly lows = new IntList();
  private readonly hasher: RowHasher;

  constructor(
    tableColumns: readonly string[],
    readonly columns: readonly string[],
  ) {
    this.hasher = new RowHasher(tableColumns, columns);
  }

  add(cells: readonly string[]): void {
    const { high, low } = this.hasher.hash(cells);
    this.highs.push(high);
    this.lows.push(low);
  }

  tableHash(): string {
    const bag = new BagHasher();
    for (let row = 0; row < this.highs.length; row++) bag.add(this.highs.items[row], this.lows.items[row]);
    return bag.hex;
  }

  /** Whether another row has the same cells. */
  hasTwin(row: number): boolean {
    const highs = this.highs.items;
    return this.lows
      .view()
      .some((low, other) => other !== row && low === this.lows.items[row] && highs[other] === highs[row]);
  }

  idOf(row: number): string {
    const highs = this.highs.items;
    const lows = this.lows.items;
    let copy = 0;
    for (let other = 0; other <= row; other++) if (highs[other] === highs[row] && lows[other] === lows[row]) copy++;
    return `${hexOf(highs[row], lows[row])}-${copy}`;
  }
}

/** Looks for the rows of some journal records, all identified by the same columns, as a table streams past. */
class RowSearch {
  private readonly hasher: RowHasher;
  private readonly hashes = new PairTable();
  private readonly copiesSeen: number[] = [];
  private readonly recordsById = new Map<string, JournalRecord[]>();

  constructor(tableColumns: readonly string[], identityColumns: readonly string[]) {
    this.hasher = new RowHasher(tableColumns, identityColumns);
  }

  seek(id: string, record: JournalRecord): void {
    const half = (start: number): number => Number.parseInt(id.slice(start, start + 8), 16) | 0;
    this.copiesSeen[this.hashes.add(half(0), half(8))] = 0;
    this.recordsById.set(id, [...(this.recordsById.get(id) ?? []), record]);
  }

  recordsOf(cells: readonly string[]): JournalRecord[] | undefined {
    const { high, low } = this.hasher.hash(cells);
    const hash = this.hashes.find(high, low);
    return hash === undefined ? undefined : this.recordsById.get(`${hexOf(high, low)}-${++this.copiesSeen[hash]}`);
  }
}

/** Finds the row of each journal record. Earlier runs may have identified rows by other columns. */
export class JournalMatcher {
  readonly rowOfRecord = new Map<JournalRecord, number>();
  private readonly searches: RowSearch[];

  constructor(tableColumns: readonly string[], journal: readonly JournalRecord[]) {
    const searches = new Map<string, RowSearch>();
    let search: RowSearch | undefined;
    for (const record of journal) {
      if ('row' in record) search?.seek(record.row, record);
      if (record.type !== 'columns') continue;
      const key = JSON.stringify(record.columns);
      search = searches.get(key) ?? new RowSearch(tableColumns, record.columns);
      searches.set(key, search);
    }
    this.searches = [...searches.values()];
  }

  /** Whether the journal speaks of this row. */
  match(row: number, cells: readonly string[]): boolean {
    const before = this.rowOfRecord.size;
    for (const search of this.searches) {
      const records = search.recordsOf(cells);
      if (records) for (const record of records) this.rowOfRecord.set(record, row);
    }
    return this.rowOfRecord.size > before;
  }
}
