import { InputError, option } from '../common/messages.ts';
import { counted, quoted } from '../common/wording.ts';
import type { TokenPool } from './token-pool.ts';

/** What an encoder makes of a pool's groups and of the classes' names. Undefined where it has nothing to go on. */
export interface Vectors {
  ofGroup(group: number): Float32Array | undefined;
  ofName(name: string): Float32Array | undefined;
}

/** The groups and names whose vectors a learner reads. */
export interface VectorRequest {
  readonly groups: readonly number[];
  readonly names: readonly string[];
}

/** Holds all the vectors of a run to one width, and to finite numbers. */
export class VectorCheck {
  private width: number | undefined;

  /** `origin` completes "The vector …", and `remedy` is a sentence. */
  checked(value: unknown, origin: () => string, remedy: string): Float32Array {
    const refuse = (fault: string): InputError => new InputError(`The vector ${origin()} ${fault}. ${remedy}`);
    const list = (Array.isArray(value) || ArrayBuffer.isView(value) ? value : []) as ArrayLike<unknown>;
    if (!(list.length > 0)) throw refuse('is not a list of numbers, such as [0.1, -0.4]');
    const vector = Float32Array.from(list, (entry) => (typeof entry === 'number' ? entry : Number.NaN));
    const at = vector.findIndex((entry) => !Number.isFinite(entry));
    if (at >= 0) throw refuse(`has no finite number at place ${at + 1}`);
    this.width ??= vector.length;
    if (vector.length !== this.width)
      throw refuse(`has ${counted(vector.length, 'number')}, but earlier ones have ${this.width}`);
    return vector;
  }
}

/** Vectors that are handed in as they are needed. */
export class SuppliedVectors implements Vectors {
  readonly groups = new Map<number, Float32Array | undefined>();
  readonly names = new Map<string, Float32Array | undefined>();

  add({ groups, names }: Pick<SuppliedVectors, 'groups' | 'names'>): void {
    for (const [group, vector] of groups) this.groups.set(group, vector);
    for (const [name, vector] of names) this.names.set(name, vector);
  }

  lacking({ groups, names }: VectorRequest): VectorRequest {
    return {
      groups: [...new Set(groups.filter((group) => !this.groups.has(group)))],
      names: [...new Set(names.filter((name) => !this.names.has(name)))],
    };
  }

  ofGroup(group: number): Float32Array | undefined {
    return supplied(this.groups, group);
  }

  ofName(name: string): Float32Array | undefined {
    return supplied(this.names, name);
  }
}

function supplied<Key>(vectors: Map<Key, Float32Array | undefined>, key: Key): Float32Array | undefined {
  if (vectors.has(key)) return vectors.get(key);
  throw new InputError('The encoder has not caught up with the answers. Await next() or finish() first.');
}

/** The vectors of a table's column. Only their directions are kept, in a byte for each number. */
export class ColumnVectors {
  private readonly rows: (Int8Array | undefined)[] = [];
  private readonly check = new VectorCheck();

  constructor(private readonly column: string) {}

  add(cell: string): void {
    const origin = (): string => `in the column ${quoted(this.column)}`;
    const remedy = 'Give each row a JSON array of the same length, or leave the cell blank.';
    const vector = cell.trim() === '' ? undefined : this.check.checked(parsed(cell), origin, remedy);
    const scale = 127 / (vector?.reduce((most, entry) => Math.max(most, Math.abs(entry)), 0) || 1);
    this.rows.push(vector && Int8Array.from(vector, (entry) => Math.round(entry * scale)));
  }

  /** A group's vector is the sum of its rows', which is exact and so the same in any order. */
  build(pool: TokenPool): Vectors {
    if (this.rows.every((row) => row === undefined))
      throw new InputError(
        `The column ${quoted(this.column)} holds no vector. Name another with ${option('vectors')}.`,
      );
    return {
      ofGroup: (group) => {
        const rows = Array.from(pool.rowsOf(group), (row) => this.rows[row]).filter((row) => row !== undefined);
        return rows[0] && Float32Array.from(rows[0], (_, at) => rows.reduce((total, row) => total + row[at], 0));
      },
      ofName: () => undefined,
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
