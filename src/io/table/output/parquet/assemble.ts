// A Parquet file is a list of column chunks, and a footer that says where each lies. So one can be put together from the
// chunks of others, with no need to decode them.

import {
  type AsyncBuffer,
  type ColumnMetaData,
  type FileMetaData,
  type KeyValue,
  parquetMetadata,
  parquetSchema,
  type SchemaElement,
  type SchemaTree,
} from 'hyparquet';
import { ByteWriter, ParquetWriter } from 'hyparquet-writer';

// The writer depends on its own copy of the reader, whose types are named apart.
type WriterSchema = ParquetWriter['schema'];
type WriterChunk = ParquetWriter['row_groups'][number]['columns'][number];

/** One top-level column of one row group. A nested column has a chunk for each of its leaves. */
export interface StoredColumn {
  readonly file: Pick<AsyncBuffer, 'slice'>;
  readonly chunks: readonly ColumnMetaData[];
}

/** A top-level column's element of the schema, followed by those of all that it holds. */
export type ColumnSchema = readonly SchemaElement[];

const flattened = ({ element, children }: SchemaTree): SchemaElement[] => [element, ...children.flatMap(flattened)];

export const columnSchemas = (metadata: FileMetaData): ColumnSchema[] =>
  parquetSchema(metadata).children.map(flattened);

export const wholeSchema = (columns: readonly ColumnSchema[]): SchemaElement[] => [
  { name: 'schema', num_children: columns.length },
  ...columns.flat(),
];

export function storedColumn(
  file: StoredColumn['file'],
  metadata: FileMetaData,
  group: number,
  name: string,
): StoredColumn {
  const chunks = metadata.row_groups[group].columns.map(({ meta_data }) => meta_data as ColumnMetaData);
  return { file, chunks: chunks.filter(({ path_in_schema: [first] }) => first === name) };
}

/** The values are as the file stores them, so the writer is told of no annotation but text and the shapes of groups. */
export function bare(schema: ColumnSchema): SchemaElement[] {
  return schema.map((element) => {
    const { name, type, type_length, repetition_type, converted_type } = element;
    if (type === undefined)
      return element.logical_type?.type === 'VARIANT' ? { ...element, logical_type: undefined } : element;
    // The two are stored alike, and only the second can be written.
    if (type === 'INT96') return { name, repetition_type, type: 'FIXED_LEN_BYTE_ARRAY', type_length: 12 };
    return { name, type, type_length, repetition_type, ...(converted_type === 'UTF8' && { converted_type }) };
  });
}

export function encodeColumn(schema: ColumnSchema, values: readonly unknown[]): StoredColumn {
  const [writer, [{ name }]] = [new ByteWriter(), schema];
  const parquet = new ParquetWriter({ writer, schema: wholeSchema([bare(schema)]) as WriterSchema, statistics: false });
  parquet.write({ columnData: [{ name, data: values as unknown[], offsetIndex: false }], rowGroupSize: values.length });
  parquet.finish();
  const file = writer.getBuffer();
  const leaves = schema.filter(({ type }) => type !== undefined);
  const { chunks } = storedColumn(file, parquetMetadata(file), 0, name);
  return { file, chunks: chunks.map((chunk, leaf) => ({ ...chunk, type: leaves[leaf].type ?? chunk.type })) };
}

export interface RowGroup {
  readonly rows: number;
  readonly columns: readonly StoredColumn[];
}

export async function* assembled(
  schemas: readonly ColumnSchema[],
  groups: AsyncIterable<RowGroup>,
  kvMetadata?: KeyValue[],
): AsyncGenerator<Uint8Array> {
  // This writer is given only the footer. It begins with the four bytes that begin a file.
  const writer = new ByteWriter();
  const parquet = new ParquetWriter({
    writer,
    schema: wholeSchema(schemas).map(withOlderIntegers) as WriterSchema,
    kvMetadata,
    createdBy: 'fewlabel',
  });
  const opening = new Uint8Array(writer.getBuffer());
  yield opening;
  let offset = BigInt(opening.length);
  for await (const { rows, columns } of groups) {
    const placed: ColumnMetaData[] = [];
    for (const { file, chunks } of columns) {
      for (const chunk of chunks) {
        const start = chunk.dictionary_page_offset || chunk.data_page_offset;
        yield new Uint8Array(await file.slice(Number(start), Number(start + chunk.total_compressed_size)));
        placed.push(moved(chunk, offset - start));
        offset += chunk.total_compressed_size;
      }
    }
    parquet.num_rows += BigInt(rows);
    parquet.row_groups.push({
      columns: placed.map((meta_data) => ({ file_offset: 0n, meta_data }) as WriterChunk),
      total_byte_size: placed.reduce((total, chunk) => total + chunk.total_uncompressed_size, 0n),
      num_rows: BigInt(rows),
    });
  }
  parquet.finish();
  yield new Uint8Array(writer.getBuffer()).subarray(opening.length);
}

/** Indexes and Bloom filters lie outside a chunk, and the reader rounds some statistics, so all those are left behind. */
function moved(chunk: ColumnMetaData, shift: bigint): ColumnMetaData {
  const { type, encodings, path_in_schema, codec, num_values, total_uncompressed_size, total_compressed_size } = chunk;
  return {
    type,
    encodings,
    path_in_schema,
    codec,
    num_values,
    total_uncompressed_size,
    total_compressed_size,
    data_page_offset: chunk.data_page_offset + shift,
    dictionary_page_offset: chunk.dictionary_page_offset ? chunk.dictionary_page_offset + shift : undefined,
  };
}

/** The writer gives an integer's width the wrong type in the footer, which pyarrow refuses. The older annotation says the same. */
function withOlderIntegers(element: SchemaElement): SchemaElement {
  const { logical_type: type, ...rest } = element;
  if (type?.type !== 'INTEGER') return element;
  return {
    ...rest,
    converted_type: `${type.isSigned ? '' : 'U'}INT_${type.bitWidth}` as SchemaElement['converted_type'],
  };
}
