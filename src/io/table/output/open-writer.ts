import { InputError, option } from '../../../base/messages.ts';
import { quoted } from '../../../base/wording.ts';
import { headerKey } from '../../../data/dataset/find-column.ts';
import { checkedExtension } from '../../files/paths.ts';
import type { IsUsed, Table } from '../table.ts';
import { delimitedWriter } from './delimited.ts';
import { jsonLinesWriter } from './json-lines.ts';
import type { AddedColumn, ExtendedBatch, NewColumn, TableWriter, WriteOptions, WrittenTable } from './writer.ts';

type OutputFormat = 'csv' | 'tsv' | 'jsonl' | 'parquet';

/** A name with no extension gets CSV. `name` is the path's option. */
export function outputFormatOf(path: string = '', name: string = 'out'): OutputFormat {
  const extension = checkedExtension(name, path, 'table');
  if (extension === '.tsv' || extension === '.tab') return 'tsv';
  if (extension === '.jsonl' || extension === '.ndjson') return 'jsonl';
  return extension === '.parquet' ? 'parquet' : 'csv';
}

/** Parquet is written from Parquet by copying its columns, so only other formats need them decoded. */
export const usedInWriting =
  (out: string | undefined): IsUsed =>
  () =>
    outputFormatOf(out) !== 'parquet';

/** Finds places for new columns. One that the table already has is refused, unless it may be overwritten. */
function placed(
  { name: file, columns }: WrittenTable,
  added: readonly NewColumn[],
  overwrite?: boolean,
): AddedColumn[] {
  let next = columns.length;
  return added.map((column, at) => {
    const key = headerKey(column.name);
    if (added.findIndex(({ name }) => headerKey(name) === key) < at)
      throw new InputError(
        `Two new columns would be called ${quoted(column.name)}. Give ${option('column')} another name.`,
      );
    const taken = columns.findIndex((other) => headerKey(other) === key);
    if (taken < 0) return { ...column, position: next++ };
    if (overwrite) return { ...column, position: taken };
    const remedy = at === 0 ? `Name the new one with ${option('column')}` : 'Rename it';
    throw new InputError(
      `${file} already has a column ${quoted(columns[taken])}. ${remedy}, or replace it with ${option('overwrite')}.`,
    );
  });
}

/** Gives a writer each row's exact cells. */
function exactly(writer: TableWriter): TableWriter {
  async function* exact(batches: AsyncIterable<ExtendedBatch>): AsyncGenerator<ExtendedBatch> {
    for await (const { batch, added } of batches) {
      const { exactOf, ...rest } = batch;
      yield { batch: exactOf ? { ...rest, rows: batch.rows.map((_, row) => exactOf(row)) } : batch, added };
    }
  }
  return (batches) => writer(exact(batches));
}

/** Prepares to write a table back with new columns, in the format that `out` names. It refuses what it could not write. */
export async function openWriter(
  table: WrittenTable & Pick<Table, 'ownWidth'>,
  newColumns: readonly NewColumn[],
  options: WriteOptions,
): Promise<TableWriter> {
  const own = { ...table, columns: table.columns.slice(0, table.ownWidth) };
  const [format, added] = [outputFormatOf(options.out), placed(own, newColumns, options.overwrite)];
  if (format === 'jsonl') return exactly(jsonLinesWriter(own, added));
  if (format !== 'parquet') return exactly(delimitedWriter(format === 'tsv' ? '\t' : ',', own, added, options));
  return own.parquetFiles
    ? (await import('./parquet/copy.ts')).copyingWriter(own, own.parquetFiles, added)
    : exactly((await import('./parquet/encode.ts')).encodingWriter(own, added));
}
