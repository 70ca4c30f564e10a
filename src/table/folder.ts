// A folder of part files, as Spark and its like write a table.

import { readdir, stat } from 'node:fs/promises';
import { join, sep } from 'node:path';
import { unescape as unescaped } from 'node:querystring';
import { InputError, option } from '../common/messages.ts';
import type { Batch, Reading, Table } from './table.ts';

const PART = /^(?:part|data)[-_.\d]|\.parquet$/i;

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

export async function readFolder(
  path: string,
  { name, notes }: Reading,
  open: (part: string) => Promise<Table>,
): Promise<Table> {
  const entries = (await readdir(path, { recursive: true })).sort(new Intl.Collator('en', { numeric: true }).compare);
  if (entries.some((entry) => entry === '_delta_log' || entry === '.hoodie' || entry.endsWith('.metadata.json')))
    throw new InputError(
      `${name} is a table with a log, whose folder also holds rows that were deleted. Export it as plain Parquet.`,
    );
  const parts: string[] = [];
  for (const entry of entries) {
    const names = entry.split(sep);
    if (names.some((one) => /^[._]/.test(one)) || !PART.test(names[names.length - 1])) continue;
    const file = await stat(join(path, entry));
    if (file.isFile() && file.size > 0) parts.push(entry);
  }
  if (parts.length === 0)
    throw new InputError(`Cannot read ${name}: it is a folder, and holds no part files. Name a file.`);

  const first = await open(join(path, parts[0]));
  const addedBy = (part: string): [string, string][] =>
    partitionsOf(part).filter(([column]) => !first.columns.includes(column));
  const columnsOf = (table: Table, part: string): string[] => [
    ...table.columns,
    ...addedBy(part).map(([column]) => column),
  ];
  const columns = columnsOf(first, parts[0]);

  async function* batches(): AsyncGenerator<Batch> {
    for (const part of parts) {
      const table = part === parts[0] ? first : await open(join(path, part));
      if (JSON.stringify(columnsOf(table, part)) !== JSON.stringify(columns)) {
        throw new InputError(
          `${join(name, part)} has other columns than ${parts[0]}. Write the table again with one schema, or add ${option('header', false)} if the parts have no header.`,
        );
      }
      const added = addedBy(part);
      const fields = added.map((field) => `,${field.map((text) => JSON.stringify(text)).join(':')}`).join('');
      for await (const { rows, placeOf, jsonOf } of table.batches) {
        for (const cells of rows) for (const [, value] of added) cells.push(value);
        yield {
          rows,
          placeOf: (index) => `${part}, ${placeOf(index)}`,
          jsonOf: jsonOf && ((index) => `${jsonOf(index).slice(0, -1)}${fields}}`),
        };
      }
    }
  }
  return { name, columns, batches: batches(), notes, delimiter: first.delimiter };
}
