import { IntList } from './int-list.ts';

/** A matrix of zeros and ones. Row r has ones in `columns[starts[r]]` up to, but not at, `columns[starts[r + 1]]`. */
export interface SparseRows {
  readonly rowCount: number;
  readonly columnCount: number;
  readonly starts: Int32Array;
  readonly columns: Int32Array;
}

export function sparseRows(rows: readonly Iterable<number>[], columnCount: number): SparseRows {
  const [starts, columns] = [new Int32Array(rows.length + 1), new IntList()];
  rows.forEach((held, row) => {
    for (const column of held) columns.push(column);
    starts[row + 1] = columns.length;
  });
  return { rowCount: rows.length, columnCount, starts, columns: columns.view() };
}

export function columnsOf({ starts, columns }: SparseRows, row: number): Int32Array {
  return columns.subarray(starts[row], starts[row + 1]);
}

/** The matrix of some rows, in the order given. */
export function pickRows(matrix: SparseRows, rows: readonly number[]): SparseRows {
  const starts = new Int32Array(rows.length + 1);
  for (let at = 0; at < rows.length; at++)
    starts[at + 1] = starts[at] + matrix.starts[rows[at] + 1] - matrix.starts[rows[at]];
  const columns = new Int32Array(starts[rows.length]);
  for (let at = 0; at < rows.length; at++)
    for (let to = starts[at], from = matrix.starts[rows[at]]; to < starts[at + 1]; )
      columns[to++] = matrix.columns[from++];
  return { rowCount: rows.length, columnCount: matrix.columnCount, starts, columns };
}

export function transpose({ rowCount, columnCount, starts, columns }: SparseRows): SparseRows {
  const columnStarts = new Int32Array(columnCount + 1);
  for (let at = 0; at < columns.length; at++) columnStarts[columns[at] + 1]++;
  for (let column = 0; column < columnCount; column++) columnStarts[column + 1] += columnStarts[column];
  const filled = columnStarts.slice();
  const rows = new Int32Array(columns.length);
  for (let row = 0; row < rowCount; row++) {
    for (let at = starts[row]; at < starts[row + 1]; at++) rows[filled[columns[at]]++] = row;
  }
  return { rowCount: columnCount, columnCount: rowCount, starts: columnStarts, columns: rows };
}

/** The product with a dense matrix of `width` columns. Dense matrices are stored row by row. */
export function multiplySparse(matrix: SparseRows, dense: Float64Array, width: number): Float64Array {
  const { rowCount, starts, columns } = matrix;
  const product = new Float64Array(rowCount * width);
  for (let row = 0; row < rowCount; row++) {
    const start = starts[row];
    const end = starts[row + 1];
    const to = row * width;
    let k = 0;
    // Four sums at a time stay in registers, and share their reads of the row.
    for (; k + 3 < width; k += 4) {
      let a = 0;
      let b = 0;
      let c = 0;
      let d = 0;
      for (let at = start; at < end; at++) {
        const from = (Math.imul(columns[at], width) + k) | 0;
        a += dense[from];
        b += dense[(from + 1) | 0];
        c += dense[(from + 2) | 0];
        d += dense[(from + 3) | 0];
      }
      product[to + k] = a;
      product[to + k + 1] = b;
      product[to + k + 2] = c;
      product[to + k + 3] = d;
    }
    for (; k < width; k++) {
      let total = 0;
      for (let at = start; at < end; at++) total += dense[columns[at] * width + k];
      product[to + k] = total;
    }
  }
  return product;
}
