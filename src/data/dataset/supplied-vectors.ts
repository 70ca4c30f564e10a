import { InputError } from '../../base/messages.ts';
import type { ModelEncoder } from '../../rule/rule.ts';
import type { TokenPool } from './token-pool.ts';
import { hashOfVectors, PROBE, probeOf, textToEncode, type VectorRequest, type Vectors } from './vectors.ts';

/** An encoder's vectors, which are handed in as they are needed. */
export class SuppliedVectors implements Vectors {
  /** By their texts. */
  readonly known = new Map<string, Float32Array | undefined>([['', undefined]]);
  private readonly rowTexts: string[] = [];
  private readonly groupTexts = new Map<number, string>();
  private hasAllRows = false;
  private hashed: string | undefined;

  constructor(
    private readonly name: string,
    private readonly table: { pool: TokenPool; rowCount: number; inputCellsOf(row: number): readonly string[] },
  ) {}

  /** The texts that must be encoded for a request, sorted. */
  lacking({ groups = [], rows = [], texts = [] }: VectorRequest): string[] {
    const { pool } = this.table;
    const unread = groups.filter((group) => !this.groupTexts.has(group));
    // Rows are read fastest in the order of the file.
    for (const row of Int32Array.from(unread.flatMap((group) => Array.from(pool.rowsOf(group)))).sort()) {
      const [text, least] = [this.textOf(row), this.groupTexts.get(pool.groupOf(row))];
      if (least === undefined || text < least) this.groupTexts.set(pool.groupOf(row), text);
    }
    const wanted = [
      ...groups.map((group) => this.groupTexts.get(group) as string),
      ...(rows === 'all'
        ? Int32Array.from({ length: this.hasAllRows ? 0 : pool.rowCount }, (_, row) => row)
        : Int32Array.from(rows).sort()
      ).values(),
      ...texts,
    ].map((item) => (typeof item === 'number' ? this.textOf(item) : item));
    const lacking = [...new Set(wanted.filter((text) => !this.known.has(text)))].sort();
    if (rows === 'all' && lacking.length === 0) this.hasAllRows = true;
    return lacking;
  }

  add(vectors: Iterable<readonly [text: string, vector: Float32Array | undefined]>): void {
    for (const [text, vector] of vectors) this.known.set(text, vector);
  }

  ofRow(row: number): Float32Array | undefined {
    return this.ofText(this.textOf(row));
  }

  ofGroup(group: number): Float32Array | undefined {
    return this.ofText(this.groupTexts.get(group));
  }

  ofText(text: string | undefined): Float32Array | undefined {
    if (text !== undefined && this.known.has(text)) return this.known.get(text);
    throw new InputError('The encoder has not caught up with the answers. Await next() or finish() first.');
  }

  encoder(): ModelEncoder {
    const vector = this.ofText(PROBE.text) as Float32Array;
    return { name: this.name, width: vector.length, probe: probeOf(vector) };
  }

  hash(): string | undefined {
    const { pool, rowCount } = this.table;
    if (this.hasAllRows) this.hashed ??= hashOfVectors(rowCount, (row) => this.ofRow(row), pool);
    return this.hashed;
  }

  private textOf(row: number): string {
    const { pool, inputCellsOf } = this.table;
    this.rowTexts[row] ??= textToEncode(inputCellsOf(row).slice(0, pool.input.text.length));
    return this.rowTexts[row];
  }
}
