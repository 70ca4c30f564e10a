import type { Batch } from '../table.ts';
import type { AddedColumn, ExtendedBatch, TableWriter, WriteOptions, WrittenTable } from './writer.ts';
import { slotsOf } from './writer.ts';

/** A number, or signs alone such as `+`, cannot call anything. */
const FORMULA = /^\s*[=+\-@＝＋－＠]|^[\t\r]/;
const HARMLESS = /^(?:[+-]+|[+-]\d*[.,]?\d+%?)$/;
/** Much ordinary text starts with a sign or an @. It can do something only if it calls a function or another program. */
const CALL = /^\s*[=＝]|[\p{L}\d]\s*\(|\|/u;

/** An apostrophe makes a spreadsheet take the cell as text. */
export function withoutFormula(cell: string): string {
  return FORMULA.test(cell) && !HARMLESS.test(cell) ? `'${cell}` : cell;
}

export function delimitedWriter(
  delimiter: string,
  table: WrittenTable,
  added: readonly AddedColumn[],
  { header, out, quotes }: WriteOptions,
): TableWriter {
  const { columns, isMarked, isSheet, notes } = table;
  // A table that was read without quoting is written without it, where it keeps its separator and so can be.
  const isBare = quotes === false && table.delimiter === delimiter;
  const needsQuotes = new RegExp(`[${delimiter}\\n\\r${isBare ? '' : '"'}]`);
  const quote = (cell: string): string => (needsQuotes.test(cell) ? `"${cell.replaceAll('"', '""')}"` : cell);
  const slots = slotsOf(columns, added);

  /** The text of a delimited file was already open to a spreadsheet as it is. Text that had a type was not. */
  function asText(cell: string): string {
    if (withoutFormula(cell) === cell || !(isSheet || CALL.test(cell))) return cell;
    notes.say(
      `A spreadsheet would run some text as a formula, so that is written after an apostrophe. JSON Lines and Parquet keep it as it is.`,
    );
    return `'${cell}`;
  }

  function textOf({ batch: { rows, typeOf }, added: extra }: ExtendedBatch): string {
    let text = '';
    for (let row = 0; row < rows.length; row++) {
      let line = '';
      for (let position = 0; position < slots.length; position++) {
        let cell =
          slots[position] < 0 ? rows[row][position] : withoutFormula(String(extra[slots[position]][row] ?? ''));
        if (typeOf && slots[position] < 0 && FORMULA.test(cell) && typeOf(row, position) === 'text')
          cell = asText(cell);
        line += position > 0 ? delimiter + quote(cell) : quote(cell);
      }
      text += `${line || (isBare ? '' : '""')}\n`;
    }
    return text;
  }

  return async function* (batches) {
    const names: Batch = { rows: [[...columns]], placeOf: String, typeOf: () => 'text' };
    // A file keeps the table's byte-order mark, which Excel needs to read UTF-8.
    let opening = isMarked && out !== undefined ? '\ufeff' : '';
    if (header !== false)
      opening += textOf({
        batch: table.delimiter === undefined ? names : { ...names, typeOf: undefined },
        added: added.map(({ name }) => [name]),
      });
    // The header waits for the first rows, so that a fault among those leaves nothing half written.
    for await (const batch of batches) {
      yield opening + textOf(batch);
      opening = '';
    }
    yield opening;
  };
}
