// What may be written where. Jobs ask before they do any work.

import { accessSync, closeSync, constants, existsSync, openSync, readSync, realpathSync, statSync } from 'node:fs';
import { dirname, extname, join, resolve, sep } from 'node:path';
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { MOST_RULE_BYTES } from '../../base/limits.ts';
import { InputError, option } from '../../base/messages.ts';
import { isAddress } from '../table/databases/address.ts';
import { fileError } from './file-errors.ts';

/** The extensions that each kind of output may have, the usual one first. */
const EXTENSIONS = {
  table: ['.csv', '.tsv', '.jsonl', '.parquet', '.tab', '.ndjson'],
  rule: ['.json'],
  journal: ['.jsonl', '.ndjson'],
  report: ['.html', '.htm'],
  'JavaScript module': ['.js', '.mjs'],
  'Python module': ['.py'],
  query: ['.sql'],
};

const JOURNAL_START = /^\{"type":"header"/;
const RULE_START = /^\W*(?:schema|format|kind)"\s*:/;
/** An edit may have broken such a file or sorted its fields, so it is known by this field wherever that stands. */
const KIND_FIELDS = { rule: /"kind"\s*:\s*"(?:cutoff|tokens|model)"/, matcher: /"kind"\s*:\s*"matcher"/ };
const DATABASE_NAME = /\.(?:db3?|sqlite3?|s3db|duckdb|ddb)(?:-wal|-shm|-journal|\.wal)?$/i;
/** SQLite's write-ahead log and its rollback journal begin with these numbers. */
const SIDE_FILE_START = /^(?:377f068[23]|d9d505f920a163d7)/;

export function identityOf(path: string): string {
  try {
    const { dev, ino } = statSync(path, { bigint: true });
    return `${dev}:${ino}`;
  } catch {
    return resolve(path);
  }
}

/** A file's first bytes. A pipe or a device has none, since reading would take them from it. */
function headOf(path: string, size: number = 64): Buffer {
  const head = Buffer.alloc(size);
  if (!existsSync(path) || !statSync(path).isFile()) return head;
  const file = openSync(path, 'r');
  readSync(file, head);
  closeSync(file);
  return head;
}

/** The engine whose database begins with these bytes. */
export function databaseIn(head: Buffer): 'sqlite' | 'duckdb' | undefined {
  if (head.toString('latin1', 0, 16) === 'SQLite format 3\0') return 'sqlite';
  return head.toString('latin1', 8, 12) === 'DUCK' && head[15] === 0 ? 'duckdb' : undefined;
}

/** A database's latest rows may be in a file beside it, and a stray file of that name would be taken for one. */
export function refuseDatabase(path: string, remedy: string = 'Name another file.'): void {
  // An open file with no name has no real path.
  const real = existsSync(path) && statSync(path).isFile() && statSync(path).nlink > 0 ? realpathSync(path) : path;
  const heads = [real, real.replace(/(?:-wal|-shm|-journal|\.wal)$/, '')].map((one) => headOf(one));
  if (
    isAddress(path) ||
    DATABASE_NAME.test(real) ||
    heads.some(databaseIn) ||
    SIDE_FILE_START.test(heads[0].toString('hex'))
  )
    throw new InputError(`${path} names a database or a part of one, and fewlabel only reads those. ${remedy}`);
}

/** The extension of an output, which is empty for a name such as /dev/stdout. `name` is its option. */
export function checkedExtension(name: string, path: string, kind: keyof typeof EXTENSIONS): string {
  const extension = extname(kind === 'table' ? path.replace(/\.gz$/i, '') : path).toLowerCase();
  if (extension === '' || EXTENSIONS[kind].includes(extension)) return extension;
  const usual = kind === 'table' ? '.csv, .tsv, .jsonl or .parquet' : EXTENSIONS[kind][0];
  throw new InputError(`fewlabel does not write a ${kind} as a ${extension} file. End ${option(name)} in ${usual}.`);
}

/** Whether a path holds a table inside a folder. The product's own files may lie there too, and are no parts. */
function isPartOf(folder: string, path: string): boolean {
  const isFolder = (): boolean => statSync(folder).isDirectory();
  if (!existsSync(folder) || !existsSync(path) || !isFolder() || !statSync(path).isFile()) return false;
  const head = String(headOf(path));
  const isOwn = JOURNAL_START.test(head) || RULE_START.test(head) || EXTENSIONS.report.includes(extname(path));
  return !isOwn && join(realpathSync(dirname(path)), sep).startsWith(join(realpathSync(folder), sep));
}

/** Refuses a path that cannot be written, that holds what must not be lost, or that is one of `others` under any name. */
export function checkOutput(name: string, path: string, others: Record<string, string | undefined>): void {
  const remedy = `Name another file with ${option(name)}.`;
  if (path === '-') throw new InputError(`${option(name)} takes a file, and "-" is none. ${remedy}`);
  for (const [role, other] of Object.entries(others)) {
    if (other !== undefined && identityOf(other) === identityOf(path))
      throw new InputError(`Writing ${path} would overwrite the ${role}. ${remedy}`);
    if (other !== undefined && isPartOf(other, path))
      throw new InputError(`Writing ${path} would overwrite a part of the ${role}. ${remedy}`);
  }
  try {
    refuseDatabase(path, remedy);
    const isJournal = JOURNAL_START.test(String(headOf(path)));
    if (isJournal && name !== 'journal')
      throw new InputError(`Writing ${path} would overwrite a journal of answers. ${remedy}`);
    const existing = statSync(path, { throwIfNoEntry: false });
    if (existing?.isDirectory())
      throw new InputError(`Cannot write ${path}: it is a folder. Name a file with ${option(name)}.`);
    // A journal goes on under whatever name it has.
    if (name === 'report' || (name === 'journal' && !isJournal)) checkedExtension(name, path, name);
    accessSync(existing ? path : dirname(path), constants.W_OK);
  } catch (error) {
    throw fileError(error, 'write', path);
  }
}

/** A rule is replaced under whatever name it has, as an audit does in place. A table of JSON Lines may begin as one does. */
export function checkRuleOutput(
  path: string,
  others: Record<string, string | undefined>,
  name: string = 'out',
  kind: keyof typeof KIND_FIELDS = 'rule',
): void {
  checkOutput(name, path, others);
  if (/\.(?:jsonl|ndjson)$/i.test(path) || !RULE_START.test(String(headOf(path)))) checkedExtension(name, path, 'rule');
  const existing = statSync(path, { throwIfNoEntry: false });
  if (!existing?.isFile()) return;
  const text = legacyHookDecode(headOf(path, Math.min(existing.size, MOST_RULE_BYTES))).trim();
  if (text !== '' && !(text.startsWith('{') && KIND_FIELDS[kind].test(text)))
    throw new InputError(
      `${path} holds something other than a ${kind}, which writing it would lose. Name another file with ${option(name)}, or delete that one.`,
    );
}

export function checkExportOutput(path: string, language: string, rule: string): void {
  checkOutput('out', path, { rule });
  checkedExtension(
    'out',
    path,
    language === 'js' ? 'JavaScript module' : language === 'python' ? 'Python module' : 'query',
  );
}
