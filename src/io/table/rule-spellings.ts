import { quoted } from '../../base/wording.ts';
import { categoryValue } from '../../rule/cells.ts';
import { type KeyedValue, valueKey } from '../../rule/value-keys.ts';
import { type Batch, positionOf, type Table } from './table.ts';

/** Whether a value is spelt as a typed cell is read, where a table that fewlabel writes has the same cell in fewer digits. */
const isPadded = (value: string): boolean =>
  /\.\d{3}Z$/.test(value) || Math.abs(Number(value) - Number(valueKey(value))) > 0;

/**
 * Gives a function that spells a row's times and float32 values as a rule does, in a typed table or in a copy of one. Other
 * text stays as it is, since 7.50 and 7.5 may be different codes, and so it only gets a warning.
 */
export function ruleSpellings(
  values: readonly KeyedValue[],
  table: Table,
): (batch: Batch, row: number) => readonly string[] {
  const columns = [...new Set(values.map(({ column }) => column))].map((name) => {
    const own = values.filter(({ column }) => column === name);
    return {
      name,
      position: positionOf(table, name),
      listed: new Set(own.map(({ value }) => value)),
      byKey: new Map<string | undefined, string>(own.map(({ key, value }) => [key, value])),
      hasWarned: false,
    };
  });
  return ({ rows, typeOf }, row) => {
    let cells = rows[row];
    for (const column of columns) {
      const { name, position, listed, byKey } = column;
      const cell = categoryValue(cells[position]);
      const value = listed.has(cell) ? undefined : byKey.get(valueKey(cell));
      if (value === undefined) continue;
      const type = typeOf?.(row, position);
      if (type === 'float' || type === 'timestamp' || type === 'instant' || isPadded(value))
        cells = cells.with(position, value);
      else if (!column.hasWarned) {
        column.hasWarned = true;
        table.notes.say(
          `Warning: The column ${quoted(name)} has ${quoted(cell)} where the rule has ${quoted(value)}, so they do not match. Store the column as the rule's own table did, or learn the rule again from this one.`,
        );
      }
    }
    return cells;
  };
}
