// Arrow and pandas note in a file's footer what Parquet has no type for, such as a time zone, a category or an index.
// They pass over a note that does not list the file's columns, so the notes must gain the new ones.

import { type Column, field, float64, int64, Table, tableFromIPC, tableToIPC, utf8 } from '@uwdata/flechette';
import type { FileMetaData, KeyValue } from 'hyparquet';
import { structureIn } from '../../../../base/nested.ts';
import type { Notes } from '../../table.ts';
import type { NewColumn } from '../writer.ts';

/** A column of the written file: the name of one that is copied, or a new one. */
type Written = string | NewColumn;

const ARROW_TYPES = { text: utf8, double: float64, int64 };

/** Other writers' notes are dropped. Spark, for one, would read its own list of columns and miss the new ones. */
export function keptMetadata(metadata: FileMetaData, columns: readonly Written[], remarks: Notes): KeyValue[] {
  const noted = (key: string): string | undefined => metadata.key_value_metadata?.find((one) => one.key === key)?.value;
  const [pandas, arrow] = [noted('pandas'), noted('ARROW:schema')];
  const notes = [
    { key: 'geo', value: noted('geo') },
    { key: 'pandas', value: pandas && pandasNote(pandas, columns) },
    { key: 'huggingface', value: huggingFaceNote(noted('huggingface'), columns) },
  ].filter(({ value }) => value);
  try {
    return arrow ? [...notes, { key: 'ARROW:schema', value: arrowNote(arrow, columns, notes) }] : notes;
  } catch {
    remarks.say(
      "Warning: The file's Arrow schema has a type that is not standard, such as polars' Int128, and was left out. Every cell is copied, but that column will be read as bytes, and times with a zone as UTC.",
    );
    return notes;
  }
}

/** It names the classes of a column of numbers. What it says of a replaced column no longer holds, nor does its fingerprint. */
function huggingFaceNote(json: string = '', columns: readonly Written[]): string | undefined {
  const { info }: { info?: { features?: object } } = structureIn(json) ?? {};
  const features = Object.entries(info?.features ?? {}).filter(([name]) => columns.includes(name));
  return info && JSON.stringify({ info: { ...info, features: Object.fromEntries(features) } });
}

function pandasNote(json: string, columns: readonly Written[]): string {
  const note: { columns: { field_name: string }[]; index_columns: (string | { name: string | null })[] } =
    JSON.parse(json);
  // An index that was only a range is now stored as a column, if it has a name.
  const ranges = note.index_columns.flatMap((index) => (typeof index === 'string' ? [] : (index.name ?? [])));
  const stored = ranges.filter((name) =>
    columns.some((one) => typeof one !== 'string' && one.name === name && one.type === 'int64'),
  );
  return JSON.stringify({
    ...note,
    index_columns: note.index_columns.map(
      (index) => (typeof index !== 'string' && stored.find((name) => name === index.name)) || index,
    ),
    columns: [
      ...note.columns.filter(({ field_name }) => columns.includes(field_name)),
      ...stored.map((name) => ({ name, field_name: name, pandas_type: 'int64', numpy_type: 'int64', metadata: null })),
    ],
  });
}

function arrowNote(base64: string, columns: readonly Written[], notes: readonly KeyValue[]): string {
  const { schema } = tableFromIPC(new Uint8Array(Buffer.from(base64, 'base64')));
  const fields = columns.map((column) =>
    typeof column === 'string'
      ? (schema.fields.find(({ name }) => name === column) ?? field(column, utf8()))
      : field(column.name, ARROW_TYPES[column.type]()),
  );
  const metadata = new Map(notes.map(({ key, value = '' }) => [key, value]));
  return Buffer.from(
    tableToIPC(new Table({ ...schema, fields, metadata }, [] as Column<unknown>[]), { format: 'stream' }) as Uint8Array,
  ).toString('base64');
}
