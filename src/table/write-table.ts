import { InputError, option } from '../common/messages.ts';
import { quoted } from '../common/wording.ts';
import { headerKey } from '../dataset/find-column.ts';
import { distinctNames, type Table } from './table.ts';

export type OutputFormat = 'csv' | 'tsv' | 'jsonl';

export function outputFormatOf(path: string = ''): OutputFormat {
  const extension = /\.(\w+)(?:\.gz)?$/.exec(path.toLowerCase())?.[1];
  if (extension === 'tsv' || extension === 'tab') return 'tsv';
  if (extension === 'jsonl' || extension === 'ndjson') return 'jsonl';
  if (!['json', 'parquet', 'xlsx', 'xls'].includes(extension ?? '')) return 'csv';
  throw new InputError(`fewlabel does not write .${extension} files. End ${option('out')} in .csv, .tsv or .jsonl.`);
}

/** A number, or signs alone such as `+`, cannot call anything. */
const FORMULA = /^\s*[=+\-@＝＋－＠]|^[\t\r]/;
const HARMLESS = /^(?:[+-]+|[+-]\d*[.,]?\d+%?)$/;

/** An apostrophe makes a spreadsheet take the cell as text. */
export function withoutFormula(cell: string): string {
  return FORMULA.test(cell) && !HARMLESS.test(cell) ? `'${cell}` : cell;
}

/** Writes a table's own cells unchanged, with cells of ours at given positions. */
export interface TableWriter {
  readonly header: string;
  /** `json` is the row as its file had it, if that was typed. An added cell is undefined where it is blank. */
  line(cells: readonly string[], added: readonly AddedCell[], json?: string): string;
}

export interface AddedColumn {
  readonly name: string;
  /** Past the table's own columns, unless it replaces one. */
  readonly position: number;
}

export interface WriteOptions {
  readonly overwrite?: boolean;
  readonly header?: boolean;
  /** Undefined for standard output. */
  readonly out?: string;
}

export type AddedCell = string | number | undefined;

/** The column that tells the source's answers from predictions. */
export const LABELLED_BY = 'labelled_by';

/** The columns that a labelled table gains after that one. */
export const BESIDE_LABELS = ['probability', 'suggestion'];

/** Finds places for new columns. One that the table already has is refused, unless it may be overwritten. */
function addedColumns(
  { name: file, columns }: Pick<Table, 'name' | 'columns'>,
  names: readonly string[],
  overwrite?: boolean,
): AddedColumn[] {
  let next = columns.length;
  return names.map((name, at) => {
    if (names.findIndex((other) => headerKey(other) === headerKey(name)) < at)
      throw new InputError(`Two new columns would be called ${quoted(name)}. Give ${option('column')} another name.`);
    const taken = columns.findIndex((other) => headerKey(other) === headerKey(name));
    if (taken < 0) return { name, position: next++ };
    if (overwrite) return { name, position: taken };
    const remedy = at === 0 ? `Name the new one with ${option('column')}` : 'Rename it';
    throw new InputError(
      `${file} already has a column ${quoted(columns[taken])}. ${remedy}, or replace it with ${option('overwrite')}.`,
    );
  });
}

/** Writes a table back with new columns. A file keeps the table's byte-order mark, which Excel needs to read UTF-8. */
export function writerFor(
  table: Table,
  format: OutputFormat,
  names: readonly string[],
  { overwrite, header, out }: WriteOptions,
): TableWriter {
  const own = { name: table.name, columns: table.columns.slice(0, table.ownWidth) };
  const writer = tableWriter(format, own.columns, addedColumns(own, names, overwrite));
  const mark = table.isMarked && format !== 'jsonl' && out !== undefined ? '\ufeff' : '';
  return { ...writer, header: mark + (header === false ? '' : writer.header) };
}

export function tableWriter(
  format: OutputFormat,
  columns: readonly string[],
  added: readonly AddedColumn[],
): TableWriter {
  return format === 'jsonl'
    ? jsonWriter(columns, added)
    : delimitedWriter(format === 'tsv' ? '\t' : ',', columns, added);
}

function delimitedWriter(delimiter: string, columns: readonly string[], added: readonly AddedColumn[]): TableWriter {
  const needsQuotes = delimiter === ',' ? /[",\n\r]/ : /["\t\n\r]/;
  const quote = (cell: string): string => (needsQuotes.test(cell) ? `"${cell.replaceAll('"', '""')}"` : cell);
  const width = Math.max(columns.length, ...added.map(({ position }) => position + 1));
  const slots = Array.from({ length: width }, (_, at) => added.findIndex(({ position }) => position === at));
  function line(cells: readonly string[], extra: readonly AddedCell[]): string {
    let text = '';
    for (let position = 0; position < width; position++) {
      const cell = slots[position] < 0 ? cells[position] : withoutFormula(String(extra[slots[position]] ?? ''));
      text += position > 0 ? delimiter + quote(cell) : quote(cell);
    }
    return `${text || '""'}\n`;
  }
  return {
    header: line(
      columns,
      added.map(({ name }) => name),
    ),
    line,
  };
}

function jsonWriter(columns: readonly string[], added: readonly AddedColumn[]): TableWriter {
  const keys = distinctNames(columns).map((name) => JSON.stringify(name));
  const replaced = added.map(({ position }) => columns[position]).filter((name) => name !== undefined);
  /** Without its braces. */
  function ownFields(cells: readonly string[], json: string | undefined): string {
    if (json === undefined)
      return cells
        .slice(0, columns.length)
        .flatMap((cell, at) => (replaced.includes(columns[at]) ? [] : `${keys[at]}:${JSON.stringify(cell)}`))
        .join(',');
    return replaced.reduce(withoutField, json).slice(1, -1).trim();
  }
  return {
    header: '',
    line(cells, extra, json) {
      const fields = [
        ownFields(cells, json),
        ...added.map(
          ({ name }, at) =>
            `${JSON.stringify(name)}:${JSON.stringify(extra[at] === Infinity ? 'Infinity' : (extra[at] ?? null))}`,
        ),
      ];
      return `{${fields.filter(Boolean).join(',')}}\n`;
    },
  };
}

/** Cuts a field from an object's text, since parsing and writing it again would round long numbers. */
function withoutField(json: string, name: string): string {
  const fields: string[] = [];
  let [depth, start] = [0, 1];
  for (const { 0: token, index } of json.matchAll(/"[^"\\]*(?:\\.[^"\\]*)*"|[{}[\],]/g)) {
    if (token === '{' || token === '[') depth++;
    if (token === '}' || token === ']') depth--;
    if (depth > 1 || (depth === 1 && token !== ',')) continue;
    fields.push(json.slice(start, index));
    start = index + 1;
  }
  return `{${fields.filter((field) => JSON.parse(/"[^"\\]*(?:\\.[^"\\]*)*"/.exec(field)?.[0] ?? 'null') !== name).join(',')}}`;
}
