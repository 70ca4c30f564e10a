import { headerKey } from '../dataset/find-column.ts';
import type { LabelResult } from '../interview/agendas/labelled-table.ts';
import type { Batch, Table } from './table.ts';
import {
  BESIDE_LABELS,
  LABELLED_BY,
  type OutputFormat,
  type TableWriter,
  type WriteOptions,
  writerFor,
} from './write-table.ts';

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
    const headers = table.columns.map(headerKey);
    // A table may have a column of its own by one of these names, which is not one to overwrite.
    const isOurs = options.overwrite && headers.includes(LABELLED_BY);
    const isTaken = (name: string): boolean =>
      name === headerKey(options.column) || (headers.includes(name) && !isOurs);
    const beside = BESIDE_LABELS.map((name) =>
      isTaken(name) || headers.includes(`fewlabel_${name}`) ? `fewlabel_${name}` : name,
    );
    this.writer = writerFor(table, format, [options.column, LABELLED_BY, ...beside], options);
    return ({ rows, jsonOf }) => {
      const typed = format === 'jsonl' && jsonOf ? rows.map((_, at) => jsonOf(at)) : [];
      this.batches.push(Buffer.from(JSON.stringify([rows, typed])));
    };
  }

  async *text({ predictions, labelledBy, probabilities, suggestions }: LabelResult): AsyncGenerator<string> {
    const added = [predictions, labelledBy, probabilities, suggestions];
    const writer = this.writer as TableWriter;
    yield writer.header;
    let first = 0;
    for (const batch of this.batches) {
      const [rows, typed]: [string[][], string[]] = JSON.parse(batch.toString());
      yield rows
        .map((cells, at) =>
          writer.line(
            cells,
            added.map((column) => column[first + at]),
            typed[at],
          ),
        )
        .join('');
      first += rows.length;
    }
  }
}
