// A folder of part files, as Spark, Hive and their like write a table.

import { readdir, readFile, stat } from 'node:fs/promises';
import { basename, dirname, join, sep } from 'node:path';
import { unescape as unescaped } from 'node:querystring';
import { InputError, option } from '../../base/messages.ts';
import { structureIn } from '../../base/nested.ts';
import { counted, listed, printable, quoted } from '../../base/wording.ts';
import type { CellType } from './cell-types.ts';
import { areDocuments, DOCUMENT, readDocuments } from './documents.ts';
import { type Batch, distinctNames, type Reading, type Table } from './table.ts';

/** A part has no extension, or that of a table. */
const PART =
  /^(?!readme|licen[cs]e)(?:[^.]+|.*\.(?:csv|tsv|tab|txt|json|jsonl|ndjson|parquet|parq|pq|xlsx|c\d{3}))(?:\.gz)?$/i;
const SPLIT = /(?:^|[\W_])(train|test|valid|validation|dev)(?:[\W_]|$)/i;

/** Folders named `column=value` stand for a column that the parts lack. */
function partitionsOf(part: string): [column: string, value: string][] {
  return part
    .split(sep)
    .slice(0, -1)
    .flatMap((folder) => {
      const [, column, value] = /^(.+?)=(.*)$/s.exec(folder) ?? [];
      return column === undefined
        ? []
        : [[unescaped(column), /^(?:__HIVE_DEFAULT_PARTITION__|NULL)$/.test(value) ? '' : unescaped(value)]];
    });
}

/** Databricks leaves the parts of failed and replaced writes in place, and lists the good ones in files beside them. */
async function uncommitted(path: string, entries: readonly string[]): Promise<(entry: string) => boolean> {
  const markers = entries.filter((entry) => /^_(?:committed|started)_/.test(basename(entry)));
  const [added, removed] = [new Set<string>(), new Set<string>()];
  for (const marker of markers) {
    const list: { added?: string[]; removed?: string[] } =
      structureIn(await readFile(join(path, marker), 'utf8')) ?? {};
    for (const part of list.added ?? []) added.add(join(dirname(marker), part));
    for (const part of list.removed ?? []) removed.add(join(dirname(marker), part));
  }
  const folders = new Set(markers.map(dirname));
  return (entry) => removed.has(entry) || (folders.has(dirname(entry)) && !added.has(entry));
}

const named = (files: readonly string[]): string =>
  `${counted(files.length, 'file')}: ${listed(files.map(printable), 4)}`;

/** The files that hold rows, which are either the parts of a table or documents. */
async function filesIn(path: string, reading: Reading): Promise<{ parts: string[]; isTable: boolean }> {
  const { name, notes } = reading;
  const entries = (await readdir(path, { recursive: true })).sort(new Intl.Collator('en', { numeric: true }).compare);
  if (entries.some((entry) => entry === '_delta_log' || entry === '.hoodie' || entry.endsWith('.metadata.json')))
    throw new InputError(
      `${name} is a table with a log, whose folder also holds rows that were deleted. Export it as plain Parquet.`,
    );
  const isUncommitted = await uncommitted(path, entries);
  const [parts, others, failed, documents]: string[][] = [[], [], [], []];
  for (const entry of entries) {
    if (entry.split(sep).some((one) => /^[._]|^~\$/.test(one) && !one.includes('='))) continue;
    const file = await stat(join(path, entry));
    if (file.isFile() && DOCUMENT.test(entry)) documents.push(entry);
    if (file.isFile() && file.size > 0)
      (!PART.test(basename(entry)) ? others : isUncommitted(entry) ? failed : parts).push(entry);
  }
  const isDocument = (entry: string): boolean => DOCUMENT.test(entry);
  const texts = [
    ...parts,
    ...others.filter((entry) => isDocument(entry) && !/^(?:readme|licen[cs]e)/i.test(basename(entry))),
  ];
  if (parts.every(isDocument) && (await areDocuments(path, texts, reading))) {
    const rest = others.filter((entry) => !isDocument(entry));
    if (rest.length > 0) notes.say(`Left out what is not named like a document, ${named(rest)}.`);
    return { parts: documents, isTable: false };
  }
  if (parts.length === 0)
    throw new InputError(`Cannot read ${name}: it is a folder, and holds no part files. Name a file.`);
  if (parts.length > 1) notes.say(`Joined ${named(parts)}.`);
  if (others.length > 0) notes.say(`Left out what is not named like a table, ${named(others)}.`);
  if (failed.length > 0) notes.say(`Left out what no _committed file lists as current, ${named(failed)}.`);
  const splits = [...new Set(parts.flatMap((part) => SPLIT.exec(part)?.[1].toLowerCase() ?? []))];
  if (splits.length > 1)
    notes.say(
      `Warning: The splits ${listed(splits.map(quoted))} are now one table. To keep one apart, name a file, or a folder that holds only the others.`,
    );
  return { parts, isTable: true };
}

export async function readFolder(
  path: string,
  reading: Reading,
  open: (part: string) => Promise<Table>,
): Promise<Table> {
  const { name, notes } = reading;
  const { parts, isTable } = await filesIn(path, reading);
  if (!isTable) return readDocuments(path, parts, reading);
  const first = await open(join(path, parts[0]));
  const addedBy = (part: string): [string, string][] =>
    partitionsOf(part).filter(([column]) => !first.columns.includes(column));
  const columnsOf = (table: Table, part: string): string[] => [
    ...table.columns,
    ...addedBy(part).map(([column]) => column),
  ];
  const columns = columnsOf(first, parts[0]);

  /** Where each of the first part's columns stands in another. */
  function positionsIn(table: Table, part: string): number[] {
    const own = distinctNames(columnsOf(table, part));
    const positions = distinctNames(columns).map((column) => own.indexOf(column));
    if (!table.parquetFiles !== !first.parquetFiles)
      throw new InputError(
        `${join(name, part)} has another format than ${parts[0]}. Move one of them out of the folder.`,
      );
    if (own.length === columns.length && !positions.includes(-1)) return positions;
    throw new InputError(
      `${join(name, part)} has other columns than ${parts[0]}. Move it out of the folder, write the table again with one schema, or add ${option('header', false)} if the parts have no header.`,
    );
  }

  async function* batches(): AsyncGenerator<Batch> {
    for (const part of parts) {
      const table = part === parts[0] ? first : await open(join(path, part));
      const [positions, added] = [positionsIn(table, part), addedBy(part)];
      const fields = added.map((field) => `,${field.map((text) => JSON.stringify(text)).join(':')}`).join('');
      for await (const { rows, placeOf, jsonOf, exactOf, typeOf } of table.batches) {
        for (const cells of rows) for (const [, value] of added) cells.push(value);
        const typeAt = (row: number, at: number): CellType | undefined =>
          at < table.columns.length ? typeOf?.(row, at) : rows[row][at] === '' ? undefined : 'text';
        const ordered = (cells: readonly string[]): string[] => positions.map((position) => cells[position]);
        yield {
          rows: rows.map(ordered),
          exactOf: exactOf && ((index) => ordered([...exactOf(index), ...added.map(([, value]) => value)])),
          placeOf: (index) => `${part}, ${placeOf(index)}`,
          jsonOf: jsonOf && ((index) => `${jsonOf(index).slice(0, -1)}${fields}}`),
          typeOf: typeOf && ((row, position) => typeAt(row, positions[position])),
        };
      }
    }
  }

  const parquetFiles = first.parquetFiles && parts.map((part) => join(path, part));
  return { name, columns, batches: batches(), notes, delimiter: first.delimiter, isSheet: first.isSheet, parquetFiles };
}
