import { quoted } from '../../base/wording.ts';
import { type KeyedValue, respelling } from '../../rule/value-keys.ts';
import type { Batch, Table } from './table.ts';

const KEYED_TYPES: readonly unknown[] = ['float', 'timestamp', 'instant'];

/**
 * Gives a function that spells some of a row's cells as a rule does, and warns of a near miss. `columns` names those cells, and
 * `positions` are their places in the table.
 */
export function ruleSpellings(
  values: readonly KeyedValue[],
  { notes }: Table,
  columns: readonly string[],
  positions: readonly number[] = [...columns.keys()],
): (cells: readonly string[], batch: Batch, row: number) => readonly string[] {
  const warned = new Set<string>();
  const respelt = respelling(values, columns, (cell, { column, value }) => {
    if (warned.size < warned.add(column).size)
      notes.say(
        `Warning: The column ${quoted(column)} has ${quoted(cell)} where the rule has ${quoted(value)}, so they do not match. Store the column as the rule's own table did, or learn the rule again from this one.`,
      );
  });
  if (values.length === 0) return (cells) => cells;
  return (cells, { typeOf }, row) => respelt(cells, (at) => KEYED_TYPES.includes(typeOf?.(row, positions[at])));
}
