// Parquet from Parquet. The table's own columns are copied as they are stored, so every type stays exactly as it was.

import {
  type AsyncBuffer,
  asyncBufferFromFile,
  type FileMetaData,
  parquetMetadataAsync,
  parquetReadObjects,
} from 'hyparquet';
import { compressors } from 'hyparquet-compressors';
import { InputError, option } from '../../../../base/messages.ts';
import { quoted } from '../../../../base/wording.ts';
import { rangeIndexOf } from '../../formats/parquet.ts';
import type { AddedCell, AddedColumn, ExtendedBatch, NewColumn, TableWriter, WrittenTable } from '../writer.ts';
import { slotsOf } from '../writer.ts';
import type { ColumnSchema, RowGroup, StoredColumn } from './assemble.ts';
import { assembled, bare, columnSchemas, encodeColumn, storedColumn, wholeSchema } from './assemble.ts';
import { columnType, storedCell } from './column-types.ts';
import { keptMetadata } from './kept-metadata.ts';

interface Part {
  readonly file: AsyncBuffer;
  readonly metadata: FileMetaData;
}

/** The rows to write of one stored row group, with the cells of the columns that it lacks. */
interface Pending {
  readonly rows: number[];
  readonly cells: AddedCell[][];
}

export async function copyingWriter(
  table: WrittenTable,
  paths: readonly string[],
  added: readonly AddedColumn[],
): Promise<TableWriter> {
  const parts: Part[] = [];
  for (const path of paths) {
    const file = await asyncBufferFromFile(path);
    parts.push({ file, metadata: await parquetMetadataAsync(file, { geoparquet: false }) });
  }
  const stored = new Map(columnSchemas(parts[0].metadata).map((schema) => [schema[0].name, schema]));
  refuseOtherTypes(table.name, parts);
  const slots = slotsOf(table.columns, added);
  const index = rangeIndexOf(parts[0].metadata)?.name;
  // Beside the added columns, the files lack those that a folder's name or a pandas index stands for.
  const fresh = slots.map((slot, position): NewColumn | undefined =>
    slot >= 0
      ? added[slot]
      : stored.has(table.columns[position])
        ? undefined
        : { name: table.columns[position], type: table.columns[position] === index ? 'int64' : 'text' },
  );
  const schemas = fresh.map((column, position) =>
    column ? columnType(column.name, column.type).schema : (stored.get(table.columns[position]) as ColumnSchema),
  );
  const sources = parts.flatMap((part) =>
    part.metadata.row_groups.map(({ num_rows }, group) => ({ ...part, group, size: Number(num_rows) })),
  );

  async function rowGroup(source: (typeof sources)[number], { rows, cells }: Pending): Promise<RowGroup> {
    const { file, metadata, group, size } = source;
    const columns: StoredColumn[] = [];
    for (const [position, schema] of schemas.entries()) {
      const column = fresh[position];
      if (column)
        columns.push(
          encodeColumn(
            schema,
            cells[position].map((cell) => storedCell(column, cell)),
          ),
        );
      else if (rows.length === size) columns.push(storedColumn(file, metadata, group, schema[0].name));
      else columns.push(await someRowsOf(source, group, schema, rows));
    }
    return { rows: rows.length, columns };
  }

  async function* groups(batches: AsyncIterable<ExtendedBatch>): AsyncGenerator<RowGroup> {
    const empty = (): Pending => ({ rows: [], cells: slots.map(() => []) });
    const lacking = [...slots.keys()].filter((position) => fresh[position]);
    let [pending, source, start, count] = [empty(), 0, 0, 0];
    for await (const { batch, added: extra } of batches) {
      for (let row = 0; row < batch.rows.length; row++) {
        const origin = batch.origins?.[row] ?? count++;
        for (; origin >= start + sources[source].size; start += sources[source++].size) {
          if (pending.rows.length > 0) yield await rowGroup(sources[source], pending);
          pending = empty();
        }
        pending.rows.push(origin - start);
        for (const at of lacking)
          pending.cells[at].push(slots[at] < 0 ? batch.rows[row][at] || undefined : extra[slots[at]][row]);
      }
    }
    if (pending.rows.length > 0) yield await rowGroup(sources[source], pending);
  }

  const columns = fresh.map((column, position) => column ?? table.columns[position]);
  return (batches) => assembled(schemas, groups(batches), keptMetadata(parts[0].metadata, columns, table.notes));
}

function refuseOtherTypes(name: string, parts: readonly Part[]): void {
  const [first, ...others] = parts.map(({ metadata }) =>
    columnSchemas(metadata).map((schema) => JSON.stringify(schema)),
  );
  if (others.some((schemas) => schemas.some((schema) => !first.includes(schema))))
    throw new InputError(
      `The parts of ${name} give a column different types, so no one Parquet file keeps them. End ${option('out')} in .jsonl or .csv.`,
    );
}

/** A sample has to decode a column. It reads the values as they are stored, so they are written back the same. */
async function someRowsOf(
  { file, metadata }: Part,
  group: number,
  schema: ColumnSchema,
  rows: readonly number[],
): Promise<StoredColumn> {
  const { name } = schema[0];
  const leaves = bare(schema).filter(({ type }) => type !== undefined);
  const columns = storedColumn(file, metadata, group, name).chunks.map((chunk, leaf) => ({
    file_offset: 0n,
    meta_data: { ...chunk, type: leaves[leaf].type ?? chunk.type },
  }));
  const stored = { ...metadata.row_groups[group], columns };
  const alone = { ...metadata, schema: wholeSchema([bare(schema)]), row_groups: [stored], num_rows: stored.num_rows };
  try {
    const objects = await parquetReadObjects({ file, metadata: alone, compressors, utf8: false });
    return encodeColumn(
      schema,
      rows.map((row) => objects[row][name]),
    );
  } catch (error) {
    throw new InputError(
      `A sample of the column ${quoted(name)} cannot be written as Parquet (${(error as Error).message}). End ${option('out')} in .jsonl.`,
    );
  }
}
