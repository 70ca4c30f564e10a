import { jsonOfCell } from '../cell-types.ts';
import { type Batch, distinctNames } from '../table.ts';
import type { AddedCell, AddedColumn, TableWriter, WrittenTable } from './writer.ts';

export function jsonLinesWriter({ columns }: WrittenTable, added: readonly AddedColumn[]): TableWriter {
  const keys = distinctNames(columns).map((name) => JSON.stringify(name));
  const replaced = added.map(({ position }) => columns[position]).filter((name) => name !== undefined);
  const kept = [...columns.keys()].filter((position) => !replaced.includes(columns[position]));

  /** Without its braces. */
  function ownFields({ rows, jsonOf, typeOf }: Batch, row: number): string {
    if (jsonOf) return replaced.reduce(withoutField, jsonOf(row)).slice(1, -1).trim();
    return kept.map((at) => `${keys[at]}:${jsonOfCell(rows[row][at], typeOf ? typeOf(row, at) : 'text')}`).join(',');
  }

  const field = (name: string, cell: AddedCell): string =>
    `${JSON.stringify(name)}:${JSON.stringify(cell === Infinity ? 'Infinity' : (cell ?? null))}`;

  return async function* (batches) {
    for await (const { batch, added: extra } of batches) {
      const lines = batch.rows.map((_, row) => {
        const fields = [ownFields(batch, row), ...added.map(({ name }, at) => field(name, extra[at][row]))];
        return `{${fields.filter(Boolean).join(',')}}\n`;
      });
      yield lines.join('');
    }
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
