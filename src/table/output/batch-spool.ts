import { randomUUID } from 'node:crypto';
import { closeSync, openSync, readSync, unlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { deserialize, serialize } from 'node:v8';
import { fileError } from '../../files/file-errors.ts';
import type { CellType } from '../cell-types.ts';
import type { Batch } from '../table.ts';
import type { AddedCell, ExtendedBatch } from './writer.ts';

type Stored = [rows: string[][], added: AddedCell[][], json?: string[], types?: (CellType | undefined)[]];

/** Keeps batches on disk, to be read again any number of times. The file has no name, so even a kill leaves nothing behind. */
export class BatchSpool {
  private readonly file: number;
  private readonly sizes: number[] = [];

  /** `width` is how many cells of each row have types to keep. */
  constructor(private readonly width: number) {
    const path = join(tmpdir(), `fewlabel-${randomUUID()}`);
    this.file = openSync(path, 'wx+', 0o600);
    unlinkSync(path);
  }

  add({ batch: { rows, jsonOf, typeOf }, added }: ExtendedBatch): void {
    const { width } = this;
    const types =
      typeOf && Array.from({ length: rows.length * width }, (_, at) => typeOf(Math.floor(at / width), at % width));
    const bytes = serialize([rows, added, jsonOf && rows.map((_, row) => jsonOf(row)), types]);
    try {
      writeFileSync(this.file, bytes);
    } catch (error) {
      throw fileError(error, 'write', `a copy of the table in ${tmpdir()}`);
    }
    this.sizes.push(bytes.length);
  }

  async *read(): AsyncGenerator<ExtendedBatch> {
    let [position, count] = [0, 0];
    for (const size of this.sizes) {
      const bytes = Buffer.allocUnsafe(size);
      position += readSync(this.file, bytes, 0, size, position);
      const [rows, added, json, types]: Stored = deserialize(bytes);
      const before = count;
      count += rows.length;
      const batch: Batch = {
        rows,
        placeOf: (row) => `data row ${before + row + 1}`,
        jsonOf: json ? (row) => json[row] : undefined,
        typeOf: types ? (row, at) => types[row * this.width + at] : undefined,
      };
      yield { batch, added };
    }
  }

  close(): void {
    closeSync(this.file);
  }
}
