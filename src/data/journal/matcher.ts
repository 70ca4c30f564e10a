import { IntList } from '../../base/math/int-list.ts';
import { orderByKey } from '../../base/math/order.ts';
import { PairTable } from '../../base/math/pair-table.ts';
import type { JournalRecord } from './record.ts';
import { RowHasher } from './row-hash.ts';

/** The rows that share one hash, and the records that name one of them. */
interface Sought {
  readonly rows: IntList;
  readonly twinKeys: IntList;
  readonly records: { readonly record: JournalRecord; readonly copy: number }[];
}

/** Looks for the rows of some journal records, all identified by the same columns, as a table streams past. */
class RowSearch {
  private readonly hasher: RowHasher;
  private readonly hashes = new PairTable();
  private readonly sought: Sought[] = [];

  constructor(tableColumns: readonly string[], identityColumns: readonly string[]) {
    this.hasher = new RowHasher(tableColumns, identityColumns);
  }

  seek(id: string, record: JournalRecord): void {
    const half = (start: number): number => Number.parseInt(id.slice(start, start + 8), 16) | 0;
    const hash = this.hashes.add(half(0), half(8));
    this.sought[hash] ??= { rows: new IntList(), twinKeys: new IntList(), records: [] };
    this.sought[hash].records.push({ record, copy: Number(id.slice(17)) });
  }

  look(row: number, cells: readonly string[], twinKey: number): void {
    const { high, low } = this.hasher.hash(cells);
    const hash = this.hashes.find(high, low);
    if (hash === undefined) return;
    this.sought[hash].rows.push(row);
    this.sought[hash].twinKeys.push(twinKey);
  }

  *matches(): Generator<[JournalRecord, number]> {
    for (const { rows, twinKeys, records } of this.sought) {
      const numbered = rows.length > 1 ? orderByKey(twinKeys.view(), rows.view()) : [0];
      for (const { record, copy } of records) if (copy <= rows.length) yield [record, rows.items[numbered[copy - 1]]];
    }
  }
}

/** Finds the row of each journal record. Earlier runs may have identified rows by other columns. */
export class JournalMatcher {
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

  look(row: number, cells: readonly string[], twinKey: number): void {
    for (const search of this.searches) search.look(row, cells, twinKey);
  }

  /** Once every row has been looked at. */
  rowsOfRecords(): Map<JournalRecord, number> {
    return new Map(this.searches.flatMap((search) => [...search.matches()]));
  }
}
