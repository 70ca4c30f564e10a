import { createReadStream, statSync } from 'node:fs';
import { spool } from './bytes.ts';
import { BatchSpool } from './output/batch-spool.ts';
import type { WrittenTable } from './output/writer.ts';
import type { Batch, Table } from './table.ts';

/** A table as it was read, to be written later. A run can take days and its file may change meanwhile, so that is not read again. */
export class KeptTable {
  private constructor(
    private readonly description: WrittenTable,
    private readonly spool: BatchSpool,
  ) {}

  /** With `copiesFiles`, Parquet files are kept too, for a writer that copies their columns. */
  static async of(table: Table, copiesFiles: boolean): Promise<KeptTable> {
    const parquetFiles: string[] = [];
    // A file with no name belongs to the program that opened it, and a copy would outlast a kill where it does not.
    for (const path of (copiesFiles && table.parquetFiles) || [])
      parquetFiles.push(statSync(path).nlink === 0 ? path : await spool(createReadStream(path)));
    const description = parquetFiles.length > 0 ? { ...table, parquetFiles } : table;
    return new KeptTable(description, new BatchSpool(table.columns.length));
  }

  add(batch: Batch): void {
    this.spool.add({ batch, added: [] });
  }

  /** The table again, from its first row. */
  open(): Table {
    const { spool } = this;
    async function* batches(): AsyncGenerator<Batch> {
      for await (const { batch } of spool.read()) yield batch;
    }
    return { ...this.description, batches: batches() };
  }

  close(): void {
    this.spool.close();
  }
}
