import { RowStore } from '../dataset/row-store.ts';
import type { LabelResult } from '../interview/agendas/label.ts';
import type { Batch, Table } from './table.ts';
import type { WriteOptions } from './write-table.ts';
import { LABELLED_BY, type OutputFormat, type TableWriter, writerFor } from './write-table.ts';

const ROWS_PER_PIECE = 2000;

/** A table as its file had it, to be written with labels. A run can take days, so the file is not read again. */
export class KeptTable {
  /** Each row's cells, and then its JSON if it has types to keep. */
  private readonly rows = new RowStore();
  private writer: TableWriter | undefined;

  constructor(
    private readonly format: OutputFormat,
    private readonly options: WriteOptions & { readonly column: string },
  ) {}

  /** Refuses a clash of columns before any question is asked. */
  watch(table: Table): (batch: Batch) => void {
    const { format, options } = this;
    this.writer = writerFor(table, format, [options.column, LABELLED_BY], options);
    return ({ rows, jsonOf }) => {
      for (const [at, cells] of rows.entries()) this.rows.add([...cells, (format === 'jsonl' && jsonOf?.(at)) || '']);
    };
  }

  async *text({ predictions, labelledBy }: Pick<LabelResult, 'predictions' | 'labelledBy'>): AsyncGenerator<string> {
    const writer = this.writer as TableWriter;
    let text = writer.header;
    for (let row = 0; row < predictions.length; row++) {
      const cells = this.rows.cellsOf(row);
      text += writer.line(cells.slice(0, -1), [predictions[row], labelledBy[row]], cells.at(-1) || undefined);
      if (row % ROWS_PER_PIECE > 0) continue;
      yield text;
      text = '';
    }
    yield text;
  }
}
