import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import Papa from 'papaparse';
import { InputError } from '../../src/base/messages.ts';

export type Row = Record<string, string>;

/** Gives the text of a file in a task's repository. */
export type Read = (path: string, encoding?: BufferEncoding) => Promise<string>;

/** `Full` tasks chose the settings. `Some` helped to decide which mechanisms stay, or share a table with a `Full` one. */
export type Tuning = 'None' | 'Some' | 'Full';

export interface Task {
  readonly name: string;
  readonly tuning: Tuning;
  /** The owner and name of a GitHub repository, and the commit that fixes its content. */
  readonly source: string;
  /** Most tasks are one table, `rows`, with a column `label`. One of matching has `left`, perhaps `right`, and `matches`. */
  tables(read: Read): Promise<Record<string, Row[]>>;
}

export const linesOf = (text: string): string[] => text.split(/\r?\n/).filter((line) => line !== '');

export const recordsIn = (text: string, config: Papa.ParseConfig = {}): Row[] =>
  Papa.parse<Row>(text, { delimiter: ',', skipEmptyLines: true, ...config, header: true }).data;

export const cellsIn = (text: string, delimiter: string = ','): string[][] =>
  Papa.parse<string[]>(text, { delimiter, skipEmptyLines: true }).data;

export const pathOf = (folder: string, { name }: Task, table: string = 'rows'): string =>
  join(folder, name, `${table}.csv`);

export function loadRows(folder: string, task: Task, table?: string): Row[] {
  const path = pathOf(folder, task, table);
  if (!existsSync(path)) throw new InputError(`There is no file ${path}. Run npm run bench:fetch first.`);
  return recordsIn(readFileSync(path, 'utf8'));
}

/** A column called `text` is text and one called `score` is a score. The rest are numbers if they can be, or else categories. */
export function inputOf(rows: readonly Row[]): { score: string } | Record<'text' | 'numbers' | 'categories', string[]> {
  if ('score' in rows[0]) return { score: 'score' };
  const others = Object.keys(rows[0]).filter((name) => !['label', 'text', 'guess', 'confidence'].includes(name));
  const numbers = others.filter((name) => rows.every((row) => Number.isFinite(Number(row[name]))));
  return {
    text: 'text' in rows[0] ? ['text'] : [],
    numbers,
    categories: others.filter((name) => !numbers.includes(name)),
  };
}
