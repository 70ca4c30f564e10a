import { firstAtLeast } from '../../../../base/math/order.ts';
import type { CellType } from '../../cell-types.ts';
import type { Sheet } from './workbook.ts';

/** More empty columns than this come from a stray cell far to the right, and are left out. */
const MOST_EMPTY_COLUMNS = 100;

/** Where a cell's text and its type stand after its column. */
const [TEXT, TYPE] = [1, 2];

/** A sheet as rows of cells, from its first row that holds anything. Rows are made on demand. */
export class SheetGrid {
  readonly top: number;
  readonly height: number;
  /** The sheet's column at each position. */
  readonly columns: readonly number[];
  readonly columnsLeftOut: number;
  private readonly positions: ReadonlyMap<number | string, number>;
  /** Ascending. */
  private readonly filledRows: Int32Array;

  constructor(private readonly sheet: Sheet) {
    const used = new Set<number>(sheet.uncomputed.keys());
    for (const cells of sheet.rows.values()) for (let at = 0; at < cells.length; at += 3) used.add(cells[at] as number);
    const ascending = [...used].sort((left, right) => left - right);
    const width = 1 + (ascending.at(-1) ?? -1);
    this.columns =
      width - used.size > MOST_EMPTY_COLUMNS ? ascending : Array.from({ length: width }, (_, column) => column);
    this.columnsLeftOut = width - this.columns.length;
    this.positions = new Map(this.columns.map((column, position) => [column, position]));
    this.filledRows = Int32Array.from(sheet.rows.keys()).sort();
    this.top = this.filledRows[0] ?? 0;
    this.height = 1 + (this.filledRows.at(-1) ?? -1) - this.top;
  }

  /** An empty row has no cells. */
  rows(from: number, to: number, field: number = TEXT): string[][] {
    const { filledRows, sheet, positions } = this;
    const [first, end] = [from, Math.min(to, this.height)].map((row) => this.top + row);
    const rows = Array.from({ length: Math.max(0, end - first) }, (_, at) => this.cellsOf(first + at, field));
    for (const { column, top, bottom } of sheet.merges) {
      const position = positions.get(column);
      if (position === undefined || bottom < first || top >= end) continue;
      const text = this.cellsOf(top, field)[position] ?? '';
      for (let at = firstAtLeast(filledRows, Math.max(first, top)); filledRows[at] <= Math.min(bottom, end - 1); at++)
        rows[filledRows[at] - first][position] = text;
    }
    return rows;
  }

  /** The types of those rows' cells. */
  types(from: number, to: number): CellType[][] {
    return this.rows(from, to, TYPE) as CellType[][];
  }

  private cellsOf(row: number, field: number): string[] {
    const stored = this.sheet.rows.get(row);
    if (stored === undefined) return [];
    const cells = this.columns.map(() => '');
    for (let at = 0; at < stored.length; at += 3)
      cells[this.positions.get(stored[at]) as number] = stored[at + field] as string;
    return cells;
  }
}
