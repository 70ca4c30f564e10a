import { stat } from 'node:fs/promises';
import { getBOMEncoding } from '@exodus/bytes/encoding.js';
import { InputError, option } from '../../base/messages.ts';
import { databaseIn } from '../files/paths.ts';
import { type Bytes, openBytes, STANDARD_INPUT, spool } from './bytes.ts';
import { isAddress, shownPath, WHOLE_ADDRESSES } from './databases/address.ts';
import { readFolder } from './folder.ts';
import { readCitations } from './formats/citations.ts';
import { readDelimited } from './formats/delimited.ts';
import { withNestedFields } from './nested-fields.ts';
import { checkWidth, type IsUsed, Notes, type Reading, type ReadOptions, type Table } from './table.ts';
import { decoderFor, textOf } from './text.ts';

type Format = 'delimited' | 'json' | 'parquet' | 'xlsx' | 'citations' | 'sqlite' | 'duckdb';

/** Files that people take for tables, and that would be read as one column of nonsense. */
const OTHER_FORMATS: readonly (readonly [string, RegExp])[] = [
  ['BibTeX', /^\s*(?:%.*\s*)*@[a-z]+\s*\{/i],
  ['an EndNote export', /^\s*%0 /],
  ['XML or HTML', /^\s*<(?:\?xml|!doctype|html)/i],
  ['a PDF', /^%PDF-/],
  ['an Arrow or Feather file', /^(?:ARROW1|FEA1)\0/],
];

/** The first bytes decide where they can, since names mislead. Text is JSON if it looks so and is not named otherwise. */
function formatOf({ head }: Bytes, { name, options }: Reading): Format {
  const signature = head.toString('latin1', 0, 4);
  if (signature === 'PAR1') return 'parquet';
  const database = databaseIn(head);
  if (database) return database;
  if (signature === 'PK\x03\x04') return 'xlsx';
  if (signature === '\xd0\xcf\x11\xe0' || /\.xls$/i.test(name)) {
    throw new InputError(
      `${name} is an old Excel file, or one with a password. Open it and save as xlsx, without a password.`,
    );
  }
  if (/\.(?:parquet|xlsx)(?:\.gz)?$/i.test(name) && head.length > 0)
    throw new InputError(`${name} is not what its name says, or is damaged. Export it again.`);
  const opening = decoderFor(head, options.encoding, false).decode(head.subarray(0, 2000));
  const [other] = OTHER_FORMATS.find(([, start]) => start.test(opening)) ?? [];
  if (other)
    throw new InputError(
      `${name} is ${other}, which fewlabel does not read. Export the table as CSV or Parquet, or the citations as RIS.`,
    );
  if (/^\s*(?:TY {2}|PMID)- /.test(opening) || (/\.ris(?:\.gz)?$/i.test(name) && /^TY {2}- /m.test(opening)))
    return 'citations';
  if (/\.(?:json|jsonl|ndjson)(?:\.gz)?$/i.test(name)) return 'json';
  if (/\.(?:csv|tsv|tab)(?:\.gz)?$/i.test(name) || options.delimiter !== undefined) return 'delimited';
  return /^\s*(?:\[\s*)?\{\s*"/.test(opening) ? 'json' : 'delimited';
}

/**
 * Opens a file, a folder of parts, a database's address, or standard input for `-`. `wanted` are the columns that the user
 * named. The cells of any other may come blank unless it `isUsed`.
 */
export async function openTable(
  path: string,
  wanted: readonly string[],
  options: ReadOptions,
  isUsed: IsUsed = () => true,
): Promise<Table> {
  const name = path === STANDARD_INPUT ? 'standard input' : shownPath(path);
  const reading: Reading = { name, wanted, isUsed, options, notes: new Notes() };
  const isFolder = path !== STANDARD_INPUT && (await stat(path).catch(() => undefined))?.isDirectory();
  const table = isFolder
    ? await readFolder(path, reading, (part) => openFile(part, { ...reading, name: part }))
    : await (isAddress(path) ? openAddress : openFile)(path, reading);
  checkWidth(name, table.columns.length);
  return withNestedFields(table, wanted);
}

/** Refuses an option that is for another format, since it would otherwise be passed over without a word. */
function checkOptionsFor(format: Format | 'postgres', { name, options }: Reading): void {
  if (options.sheet !== undefined && format !== 'xlsx')
    throw new InputError(`${name} is no workbook. Leave out ${option('sheet')}.`);
  const [aboutLines, aboutDatabase] = [['footer', 'skip'] as const, ['table', 'query'] as const].map((names) =>
    names.find((one) => options[one] !== undefined),
  );
  if (aboutLines && format !== 'delimited' && format !== 'xlsx')
    throw new InputError(
      `${name} has records, and no rows ${aboutLines === 'skip' ? 'above' : 'below'} them. Leave out ${option(aboutLines)}.`,
    );
  if (aboutDatabase && !['sqlite', 'duckdb', 'postgres'].includes(format))
    throw new InputError(`${name} is no database. Leave out ${option(aboutDatabase)}.`);
}

async function openAddress(address: string, reading: Reading): Promise<Table> {
  if (!/^postgres(?:ql)?(?:\+\w+)?:\/\//i.test(address))
    throw new InputError(
      `Cannot read ${reading.name}: the only addresses that fewlabel reads start with postgres://. Write it so, or save the table as a file.`,
    );
  checkOptionsFor('postgres', reading);
  return (await import('./databases/postgres.ts')).readPostgres(
    Reflect.get(reading.options, WHOLE_ADDRESSES)?.[address] ?? address,
    reading,
  );
}

async function openFile(path: string, reading: Reading): Promise<Table> {
  const { name } = reading;
  const bytes = await openBytes(path, name);
  const format = formatOf(bytes, reading);
  checkOptionsFor(format, reading);
  if (format === 'delimited')
    return { ...(await readDelimited(textOf(bytes, reading), reading)), isMarked: getBOMEncoding(bytes.head) !== null };

  if (format === 'citations') return readCitations(textOf(bytes, reading), reading);
  const canReopen = path !== STANDARD_INPUT && (await stat(path)).isFile() && (format === 'json' || !bytes.isPacked);
  const file = canReopen ? path : await spool(bytes.chunks);
  await bytes.chunks.next();
  await bytes.chunks.return(undefined);
  if (format === 'parquet') return (await import('./formats/parquet.ts')).readParquet(file, reading);
  if (format === 'sqlite') return (await import('./databases/sqlite.ts')).readSqlite(file, reading);
  if (format === 'duckdb') return (await import('./databases/duckdb.ts')).readDuckdb(file, reading);
  if (format === 'xlsx') return (await import('./formats/xlsx/read.ts')).readWorkbook(file, reading);
  return (await import('./formats/json.ts')).readJson(
    async () => textOf(await openBytes(file, name), reading),
    reading,
  );
}
