import { InputError, option } from '../../base/messages.ts';
import { counted, quoted } from '../../base/wording.ts';
import { isMissingNumber } from '../../rule/cells.ts';
import type { TokenPool } from './token-pool.ts';
import { hashOfVectors, VectorCheck, type Vectors } from './vectors.ts';

type Packed = Int8Array | Float32Array;

/** Bytes would round away the other numbers of a vector whose largest is more than this many times their mean size. */
const MOST_PEAK = 12;

/** The vectors of a table's column. Only their directions are kept, and usually in a byte for each number. */
export class ColumnVectors {
  private readonly rows: (Packed | undefined)[] = [];
  private undefinedRows = 0;
  private readonly check: VectorCheck;

  /** `width` is that of the model which is to read them, if there is one. */
  constructor(
    private readonly column: string,
    width?: number,
  ) {
    this.check = new VectorCheck(width);
  }

  read(cell: string): Packed | undefined {
    const origin = (): string => `in the column ${quoted(this.column)}`;
    const remedy = 'Give each row a JSON array of the same length, or leave the cell blank.';
    const numbers = isMissingNumber(cell.trim()) ? [] : numbersIn(cell);
    if (numbers?.every(Number.isNaN)) {
      if (numbers.length > 0) this.undefinedRows++;
      return undefined;
    }
    const vector = this.check.checked(numbers, origin, cell.includes('...') ? SHORTENED : remedy);
    const most = vector.reduce((largest, entry) => Math.max(largest, Math.abs(entry)), 0);
    const others = (vector.reduce((total, entry) => total + Math.abs(entry), 0) - most) / (vector.length - 1);
    const scale = 127 / (most || 1);
    return most > MOST_PEAK * others
      ? vector.map((entry) => entry * scale)
      : Int8Array.from(vector, (entry) => Math.round(entry * scale));
  }

  add(cell: string): void {
    this.rows.push(this.read(cell));
  }

  warnings(): string[] {
    const rows = counted(this.undefinedRows, 'row has', 'rows have');
    return this.undefinedRows > 0 ? [`In the column ${quoted(this.column)}, ${rows} only NaN, and so no vector.`] : [];
  }

  /** A group's vector is the sum of its rows', which is exact enough to be the same in any order. */
  build(pool: TokenPool): Vectors {
    const { column, rows } = this;
    const width = rows.find((row) => row !== undefined)?.length;
    if (width === undefined)
      throw new InputError(`The column ${quoted(column)} holds no vector. Name another with ${option('vectors')}.`);
    const ofRow = (row: number): Float32Array | undefined => rows[row] && Float32Array.from(rows[row]);
    let hashed: string | undefined;
    return {
      ofRow,
      ofGroup(group) {
        const own = Array.from(pool.rowsOf(group), (row) => rows[row]).filter((row) => row !== undefined);
        return own[0] && Float32Array.from(own[0], (_, at) => own.reduce((total, row) => total + row[at], 0));
      },
      ofText: () => undefined,
      encoder: () => ({ column, width }),
      hash() {
        hashed ??= hashOfVectors(rows.length, ofRow, pool);
        return hashed;
      },
    };
  }
}

const SHORTENED = 'NumPy left out its middle in printing it. Save the vectors as lists, or as Parquet.';

/** The numbers of a list as JSON, NumPy, PyTorch, R or PostgreSQL writes it. It is undefined for anything else. */
export function numbersIn(cell: string): number[] | undefined {
  const [, list, ofR] = /^\s*(?:\w+\(\s*)?[[{]([^[\]{}]*)[\]}](?:[^[\]{}]*\))?\s*$|^c\((.*)\)$/s.exec(cell) ?? [];
  const items = (list ?? ofR)?.split(/[\s,"]+/).filter(Boolean);
  return items?.some((item) => Number.isNaN(Number(item)) && !/^-?(?:nan?|null|none|inf)$/i.test(item))
    ? undefined
    : items?.map(Number);
}
