import { headerKey } from '../../data/dataset/find-column.ts';
import { BESIDE_LABELS, LABELLED_BY } from '../../data/dataset/shown-columns.ts';
import type { LabelResult } from '../../interview/courses/labelled-table.ts';
import { KeptTable } from '../../io/table/kept-table.ts';
import { openWriter, outputFormatOf } from '../../io/table/output/open-writer.ts';
import type { ExtendedBatch, NewColumn, TableWriter, WriteOptions } from '../../io/table/output/writer.ts';
import type { Batch, Table } from '../../io/table/table.ts';

/** Writes a table back with the labels that a run has given it. */
export class LabelledOutput {
  /** The names of the added columns: the label, who gave it, its probability and the suggestion. */
  columns: readonly string[] = [];
  private opened: { readonly kept: KeptTable; readonly writer: TableWriter } | undefined;

  constructor(private readonly options: WriteOptions & { readonly column: string }) {}

  /** Refuses a clash of columns before any question is asked. */
  async watch(table: Table): Promise<(batch: Batch) => void> {
    const { options } = this;
    const headers = table.columns.map(headerKey);
    // A table may have a column of its own by one of these names, which is not one to overwrite.
    const isOurs = options.overwrite && headers.includes(LABELLED_BY);
    const isTaken = (name: string): boolean =>
      name === headerKey(options.column) || (headers.includes(name) && !isOurs);
    const [probability, suggestion] = BESIDE_LABELS.map((name) =>
      isTaken(name) || headers.includes(`fewlabel_${name}`) ? `fewlabel_${name}` : name,
    );
    this.columns = [options.column, LABELLED_BY, probability, suggestion];
    const columns = this.columns.map((name, at): NewColumn => ({ name, type: at === 2 ? 'double' : 'text' }));
    const kept = await KeptTable.of(table, outputFormatOf(options.out) === 'parquet');
    this.opened = { kept, writer: await openWriter(kept.open(), columns, options) };
    return (batch) => kept.add(batch);
  }

  content({ predictions, labelledBy, probabilities, suggestions }: LabelResult): ReturnType<TableWriter> {
    const { kept, writer } = this.opened as NonNullable<typeof this.opened>;
    async function* batches(): AsyncGenerator<ExtendedBatch> {
      let end = 0;
      for await (const batch of kept.open().batches) {
        const start = end;
        end += batch.rows.length;
        yield {
          batch,
          added: [predictions, labelledBy, probabilities, suggestions].map((cells) => cells.slice(start, end)),
        };
      }
    }
    return writer(batches());
  }

  close(): void {
    this.opened?.kept.close();
    this.opened = undefined;
  }
}
