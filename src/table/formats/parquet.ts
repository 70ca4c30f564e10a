import { asyncBufferFromFile, parquetMetadataAsync, parquetReadObjects, parquetSchema } from 'hyparquet';
import { compressors } from 'hyparquet-compressors';
import { InputError } from '../../common/messages.ts';
import { cellText } from '../../rule/cells.ts';
import type { Batch, Reading, Table } from '../table.ts';
import { PARSERS, spellingOf } from './parquet-values.ts';

const ROWS_PER_BATCH = 2000;

/** A 64-bit integer keeps all its digits. */
function jsonOf(value: unknown): string {
  if (typeof value === 'bigint') return String(value);
  return typeof value === 'object' && value !== null && !(value instanceof Date)
    ? cellText(value)
    : JSON.stringify(value ?? null);
}

/** Holds one row group in memory at a time. */
export async function readParquet(path: string, { name, notes }: Reading): Promise<Table> {
  const refuse = (error: Error): never => {
    throw new InputError(`${name} cannot be read as Parquet (${error.message}). Export it again, or as CSV.`);
  };
  const file = await asyncBufferFromFile(path);
  const metadata = await parquetMetadataAsync(file).catch(refuse);
  const { children } = parquetSchema(metadata);
  const columns = children.map(({ element }) => element.name);
  const isDecimal = children.map(
    ({ element }) => element.converted_type === 'DECIMAL' || element.logical_type?.type === 'DECIMAL',
  );
  const spellings = children.flatMap((child) => {
    const spell = spellingOf(child);
    return spell ? [{ column: child.element.name, spell }] : [];
  });

  async function* batches(): AsyncGenerator<Batch> {
    let rowStart = 0;
    for (const group of metadata.row_groups) {
      const rowEnd = rowStart + Number(group.num_rows);
      const objects = await parquetReadObjects({
        file,
        metadata,
        compressors,
        parsers: PARSERS,
        utf8: false,
        rowStart,
        rowEnd,
      }).catch(refuse);
      for (const { column, spell } of spellings) for (const object of objects) object[column] = spell(object[column]);
      for (let start = 0; start < objects.length; start += ROWS_PER_BATCH) {
        const [part, before] = [objects.slice(start, start + ROWS_PER_BATCH), rowStart + start];
        yield {
          rows: part.map((object) => columns.map((column) => cellText(object[column]))),
          placeOf: (index) => `row ${before + index + 1}`,
          jsonOf: (index) =>
            `{${columns.map((column, at) => `${JSON.stringify(column)}:${(isDecimal[at] && part[index][column]) || jsonOf(part[index][column])}`).join(',')}}`,
        };
      }
      rowStart = rowEnd;
    }
  }
  return { name, columns, batches: batches(), notes };
}
