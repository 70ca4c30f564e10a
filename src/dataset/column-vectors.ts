import { InputError, option } from '../common/messages.ts';
import { quoted } from '../common/wording.ts';
import type { TokenPool } from './token-pool.ts';
import { hashOfVectors, VectorCheck, type Vectors } from './vectors.ts';

/** The vectors of a table's column. Only their directions are kept, in a byte for each number. */
export class ColumnVectors {
  private readonly rows: (Int8Array | undefined)[] = [];
  private readonly check: VectorCheck;

  /** `width` is that of the model which is to read them, if there is one. */
  constructor(
    private readonly column: string,
    width?: number,
  ) {
    this.check = new VectorCheck(width);
  }

  read(cell: string): Int8Array | undefined {
    const origin = (): string => `in the column ${quoted(this.column)}`;
    const remedy = 'Give each row a JSON array of the same length, or leave the cell blank.';
    const vector = cell.trim() === '' ? undefined : this.check.checked(parsed(cell), origin, remedy);
    const scale = 127 / (vector?.reduce((most, entry) => Math.max(most, Math.abs(entry)), 0) || 1);
    return vector && Int8Array.from(vector, (entry) => Math.round(entry * scale));
  }

  add(cell: string): void {
    this.rows.push(this.read(cell));
  }

  /** A group's vector is the sum of its rows', which is exact and so the same in any order. */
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

function parsed(cell: string): unknown {
  try {
    return JSON.parse(cell.replace(/-?\b(?:nan|inf|infinity)\b/gi, 'null'));
  } catch {
    return undefined;
  }
}
