import type { LabelResult } from '../interview/agendas/labelled-table.ts';
import type { Batch, Table } from './table.ts';
import { LABELLED_BY, type OutputFormat, type TableWriter, type WriteOptions, writerFor } from './write-table.ts';

/** A table as its file had it, to be written with labels. A run can take days, so the file is not read again. */
export class KeptTable {
  /** Each batch's rows, and their JSON if they have types to keep. As bytes, which take far less memory than text. */
  private readonly batches: Buffer[] = [];
  private writer: TableWriter | undefined;

  constructor(
    private readonly format: OutputFormat,
    private readonly options: WriteOptions & { readonly column: string },
  ) {}

  /** Refuses a clash of columns before any question is asked. */
  watch(table: Table): (batch: Batch) => void {
    const { format, options } = this;
    this.batches.length = 0;
    this.writer = writerFor(table, format, [options.column, LABELLED_BY], options);
    return ({ rows, jsonOf }) => {
      const typed = format === 'jsonl' && jsonOf ? rows.map((_, at) => jsonOf(at)) : [];
      this.batches.push(Buffer.from(JSON.stringify([rows, typed])));
    };
  }

  async *text({ predictions, labelledBy }: Pick<LabelResult, 'predictions' | 'labelledBy'>): AsyncGenerator<string> {
    const writer = this.writer as TableWriter;
    yield writer.header;
    let first = 0;
    for (const batch of this.batches) {
      const [rows, typed]: [string[][], string[]] = JSON.parse(batch.toString());
      yield rows
        .map((cells, at) => writer.line(cells, [predictions[first + at], labelledBy[first + at]], typed[at]))
        .join('');
      first += rows.length;
    }
  }
}
