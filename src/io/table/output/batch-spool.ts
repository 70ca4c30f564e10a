import { deserialize, serialize } from 'node:v8';
import { ScratchFile } from '../../files/scratch.ts';
import type { CellType } from '../cell-types.ts';
import type { Batch } from '../table.ts';
import type { AddedCell, ExtendedBatch } from './writer.ts';

type Stored = [
  rows: string[][],
  added: AddedCell[][],
  json?: string[],
  types?: (CellType | undefined)[],
  exact?: string[][],
];

/** Keeps batches on disk, to be read again any number of times. */
export class BatchSpool {
  private readonly file = new ScratchFile();

  /** `width` is how many cells of each row have types to keep. */
  constructor(private readonly width: number) {}

  add({ batch: { rows, jsonOf, exactOf, typeOf }, added }: ExtendedBatch): void {
    const { width } = this;
    const types =
      typeOf && Array.from({ length: rows.length * width }, (_, at) => typeOf(Math.floor(at / width), at % width));
    const [json, exact] = [jsonOf, exactOf].map((of) => of && rows.map((_, row) => of(row)));
    this.file.push(serialize([rows, added, json, types, exact]));
  }

  async *read(): AsyncGenerator<ExtendedBatch> {
    for (let index = 0, count = 0; index < this.file.length; index++) {
      const [[rows, added, json, types, exact], before] = [deserialize(this.file.at(index)) as Stored, count];
      count += rows.length;
      const batch: Batch = {
        rows,
        placeOf: (row) => `data row ${before + row + 1}`,
        jsonOf: json && ((row) => json[row]),
        exactOf: exact && ((row) => exact[row]),
        typeOf: types && ((row, at) => types[row * this.width + at]),
      };
      yield { batch, added };
    }
  }

  close(): void {
    this.file.close();
  }
}
