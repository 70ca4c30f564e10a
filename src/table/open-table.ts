import { stat } from 'node:fs/promises';
import { getBOMEncoding } from '@exodus/bytes/encoding.js';
import { InputError, option } from '../common/messages.ts';
import { type Bytes, openBytes, STANDARD_INPUT, spool } from './bytes.ts';
import { readFolder } from './folder.ts';
import { readDelimited } from './formats/delimited.ts';
import { withNestedFields } from './nested-fields.ts';
import { checkWidth, Notes, type Reading, type ReadOptions, type Table } from './table.ts';
import { decoderFor, textOf } from './text.ts';

type Format = 'delimited' | 'json' | 'parquet' | 'xlsx';

/** The first bytes decide where they can, since names mislead. Text is JSON if it looks so and is not named otherwise. */
function formatOf({ head }: Bytes, { name, options }: Reading): Format {
  const signature = head.toString('latin1', 0, 4);
  if (signature === 'PAR1') return 'parquet';
  if (signature === 'PK\x03\x04') return 'xlsx';
  if (signature === '\xd0\xcf\x11\xe0' || /\.xls$/i.test(name)) {
    throw new InputError(
      `${name} is an old Excel file, or one with a password. Open it and save as xlsx, without a password.`,
    );
  }
  if (/\.(?:parquet|xlsx)(?:\.gz)?$/i.test(name) && head.length > 0)
    throw new InputError(`${name} is not what its name says, or is damaged. Export it again.`);
  if (/\.(?:json|jsonl|ndjson)(?:\.gz)?$/i.test(name)) return 'json';
  if (/\.(?:csv|tsv|tab)(?:\.gz)?$/i.test(name) || options.delimiter !== undefined) return 'delimited';
  return /^\s*(?:\[\s*)?\{\s*"/.test(decoderFor(head, options.encoding, false).decode(head)) ? 'json' : 'delimited';
}

/** Opens a file, a folder of parts, or standard input for `-`. `wanted` are the columns that the user named. */
export async function openTable(path: string, wanted: readonly string[], options: ReadOptions): Promise<Table> {
  const name = path === STANDARD_INPUT ? 'standard input' : path;
  const reading: Reading = { name, wanted, options, notes: new Notes() };
  const isFolder = path !== STANDARD_INPUT && (await stat(path).catch(() => undefined))?.isDirectory();
  const table = isFolder
    ? await readFolder(path, reading, (part) => openFile(part, { ...reading, name: part }))
    : await openFile(path, reading);
  checkWidth(name, table.columns.length);
  return withNestedFields(table, wanted);
}

async function openFile(path: string, reading: Reading): Promise<Table> {
  const { name, options } = reading;
  const bytes = await openBytes(path, name);
  const format = formatOf(bytes, reading);
  if (options.sheet !== undefined && format !== 'xlsx')
    throw new InputError(`${name} is no workbook. Leave out ${option('sheet')}.`);
  if (options.footer !== undefined && (format === 'json' || format === 'parquet'))
    throw new InputError(`${name} has records, and no rows below them. Leave out ${option('footer')}.`);
  if (format === 'delimited')
    return { ...(await readDelimited(textOf(bytes, reading), reading)), isMarked: getBOMEncoding(bytes.head) !== null };

  const canReopen = path !== STANDARD_INPUT && (await stat(path)).isFile() && (format === 'json' || !bytes.isPacked);
  const file = canReopen ? path : await spool(bytes.chunks);
  await bytes.chunks.next();
  await bytes.chunks.return(undefined);
  if (format === 'parquet') return (await import('./formats/parquet.ts')).readParquet(file, reading);
  if (format === 'xlsx') return (await import('./formats/xlsx/read.ts')).readWorkbook(file, reading);
  return (await import('./formats/json.ts')).readJson(
    async () => textOf(await openBytes(file, name), reading),
    reading,
  );
}
