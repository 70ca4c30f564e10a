import {
  asyncBufferFromFile,
  type FileMetaData,
  parquetMetadataAsync,
  parquetReadObjects,
  parquetSchema,
  type SchemaTree,
} from 'hyparquet';
import { compressors } from 'hyparquet-compressors';
import { InputError } from '../../../base/messages.ts';
import { structureIn } from '../../../base/nested.ts';
import { headerKey } from '../../../data/dataset/find-column.ts';
import { cellText } from '../../../rule/cells.ts';
import { typeOfValue } from '../cell-types.ts';
import { type Batch, type Reading, ROWS_PER_BATCH, type Table } from '../table.ts';
import { exactSpelling, exactSpellingInside, Lossy, leafType, PARSERS, spellingOf } from './parquet-values.ts';

/** pandas stores an index that is a plain range as a note in the footer, and not as a column. */
export function rangeIndexOf(metadata: FileMetaData): { name: string; start: number; step: number } | undefined {
  const note = structureIn(metadata.key_value_metadata?.find(({ key }) => key === 'pandas')?.value ?? '');
  const [index] = Reflect.get(note ?? {}, 'index_columns') ?? [];
  const isCurrent =
    index?.kind === 'range' && Math.ceil((index.stop - index.start) / index.step) === Number(metadata.num_rows);
  return isCurrent && typeof index.name === 'string' && !metadata.schema.some(({ name }) => name === index.name)
    ? index
    : undefined;
}

/** A list of floating-point numbers, which is far slower to decode than any other column. */
function holdsVectors({ element, children }: SchemaTree, isRepeated: boolean = false): boolean {
  const repeats = isRepeated || element.repetition_type === 'REPEATED';
  if (children.length > 0) return children.length === 1 && holdsVectors(children[0], repeats);
  return repeats && (element.type === 'FLOAT' || element.type === 'DOUBLE' || element.logical_type?.type === 'FLOAT16');
}

const isNested = ({ element, children }: SchemaTree): boolean =>
  children.length > 0 || element.repetition_type === 'REPEATED';

const textOf = (value: unknown): string => cellText(value instanceof Lossy ? value.read : value);

/** Holds one row group in memory at a time. */
export async function readParquet(path: string, { name, notes, wanted, isUsed }: Reading): Promise<Table> {
  const refuse = (error: Error): never => {
    throw new InputError(`${name} cannot be read as Parquet (${error.message}). Export it again, or as CSV.`);
  };
  const file = await asyncBufferFromFile(path);
  const metadata = await parquetMetadataAsync(file).catch(refuse);
  const [{ children }, index] = [parquetSchema(metadata), rangeIndexOf(metadata)];
  const columns = [...children.map(({ element }) => element.name), ...(index ? [index.name] : [])];
  // A decimal comes as text, since a float would round it.
  const declared = children.map(({ element }) => {
    if (element.repetition_type === 'REPEATED') return undefined;
    return element.converted_type === 'DECIMAL' || element.logical_type?.type === 'DECIMAL'
      ? 'double'
      : leafType(element);
  });
  const isWanted = (column: string): boolean =>
    wanted.some((one) => `${headerKey(one)}.`.startsWith(`${headerKey(column)}.`));
  const used = children.filter(
    (child) => isWanted(child.element.name) || isUsed(child.element.name, holdsVectors(child)),
  );
  const spellings = used.flatMap((child) => {
    const spell = spellingOf(child);
    return spell ? [{ column: child.element.name, spell }] : [];
  });
  // Vectors lose nothing as they are read, and finding the shortest digits of every item would be slow.
  const exact = children.map((child) =>
    used.includes(child) && !holdsVectors(child)
      ? spellingOf(child, isNested(child) ? exactSpellingInside : exactSpelling)
      : undefined,
  );

  async function objectsIn(rowStart: number, rowEnd: number): Promise<Record<string, unknown>[]> {
    if (used.length === 0) return Array.from({ length: rowEnd - rowStart }, () => ({}));
    const columns = used.map(({ element }) => element.name);
    return parquetReadObjects({
      file,
      metadata,
      columns,
      compressors,
      parsers: PARSERS,
      utf8: false,
      rowStart,
      rowEnd,
    }).catch(refuse);
  }

  async function* batches(): AsyncGenerator<Batch> {
    let rowStart = 0;
    for (const group of metadata.row_groups) {
      const objects = await objectsIn(rowStart, rowStart + Number(group.num_rows));
      for (const { column, spell } of spellings) for (const object of objects) object[column] = spell(object[column]);
      if (index)
        for (const [at, object] of objects.entries()) object[index.name] = index.start + (rowStart + at) * index.step;
      for (let start = 0; start < objects.length; start += ROWS_PER_BATCH) {
        const [part, before] = [objects.slice(start, start + ROWS_PER_BATCH), rowStart + start];
        const exactOf = (row: number): string[] =>
          columns.map((column, at) => textOf(exact[at] ? exact[at](part[row][column]) : part[row][column]));
        yield {
          rows: part.map((object) => columns.map((column) => textOf(object[column]))),
          exactOf: exact.some(Boolean) ? exactOf : undefined,
          placeOf: (row) => `row ${before + row + 1}`,
          typeOf(row, position) {
            const value = part[row][columns[position]];
            const type = value instanceof Lossy ? value.type : typeOfValue(value);
            return type && (declared[position] ?? type);
          },
        };
      }
      rowStart += objects.length;
    }
  }

  return { name, columns, batches: batches(), notes, parquetFiles: [path] };
}
