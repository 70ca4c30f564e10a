// A folder of texts, with a row for each file.

import { basename, join, sep } from 'node:path';
import { MOST_CELL_CHARACTERS } from '../../base/limits.ts';
import { option } from '../../base/messages.ts';
import { counted } from '../../base/wording.ts';
import { headerKey } from '../../data/dataset/find-column.ts';
import { openBytes } from './bytes.ts';
import { checkCellSizes } from './formats/records.ts';
import { type Batch, type Reading, ROWS_PER_BATCH, type Table } from './table.ts';
import { textOf } from './text.ts';

export const DOCUMENT = /\.(?:txt|md|markdown)(?:\.gz)?$/i;

/** Prose has a space after a comma, or nothing. */
const HEADER = /[,;|]\S|\S\t\S/;
const FILES_COMPARED = 10;

/** It stops soon after `most` characters. */
async function textIn(folder: string, file: string, reading: Reading, most: number): Promise<string> {
  const name = join(reading.name, file);
  let text = '';
  for await (const piece of textOf(await openBytes(join(folder, file), name), { ...reading, name })) {
    text += piece;
    if (text.length > most) break;
  }
  return text;
}

/** Tables are saved as `.txt` too. Those are named as parts are, or all start with one header or with JSON. */
export async function areDocuments(folder: string, files: readonly string[], reading: Reading): Promise<boolean> {
  const { options, wanted } = reading;
  if (files.length === 0 || options.delimiter !== undefined || options.header === false) return false;
  if (files.every((file) => /^part-\d{5}/.test(basename(file)))) return false;
  const tables = files.filter((file) => /\.txt(?:\.gz)?$/i.test(file)).slice(0, FILES_COMPARED);
  const lines: string[] = [];
  for (const file of tables) lines.push((await textIn(folder, file, reading, 0)).split(/[\r\n]/, 1)[0]);
  const isHeader = (line: string): boolean =>
    line === lines[0] && (HEADER.test(line) || wanted.some((name) => headerKey(name) === headerKey(line)));
  const isRecord = (line: string): boolean => /^(?:\[?\{"|(?:TY {2}|PMID)- )/.test(line);
  return lines.length === 0 || !(lines.every(isHeader) || lines.every(isRecord));
}

export function readDocuments(folder: string, files: readonly string[], reading: Reading): Table {
  const { name, notes } = reading;
  const advice = `If the files are tables, name their separator with ${option('delimiter')}.`;
  notes.say(`Read ${counted(files.length, 'document')}, each as a row with its "path" and its "text". ${advice}`);
  async function* batches(): AsyncGenerator<Batch> {
    for (let next = 0; next < files.length; ) {
      const rows: string[][] = [];
      for (let size = 0; next < files.length && rows.length < ROWS_PER_BATCH && size < MOST_CELL_CHARACTERS; next++) {
        const text = await textIn(folder, files[next], reading, MOST_CELL_CHARACTERS);
        rows.push([files[next].replaceAll(sep, '/'), text]);
        size += text.length;
      }
      const batch: Batch = { rows, placeOf: (row) => rows[row][0], typeOf: () => 'text' };
      checkCellSizes(batch, name);
      yield batch;
    }
  }
  return { name, columns: ['path', 'text'], batches: batches(), notes, advice };
}
