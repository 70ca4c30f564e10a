// Files and engines print a time or a float32 in different ways, and a rule lists a category value as it was read.

import { categoryValue, shortFloat } from './cells.ts';
import { floatEdges } from './cutoff/band.ts';
import type { Rule } from './rule.ts';

const TIME = /^((?!0000)\d{4}-\d\d-\d\d)[T ](\d\d:\d\d:\d\d)(\.\d+)?(?:Z|\+00(?::00)?)?$/;
/** A short whole number is printed alike everywhere. */
const FLOAT = /^-?(?!\d{1,6}$)(?:0|[1-9]\d*)(?:\.\d+)?(?:e[+-]?\d+)?$/;

export const isTimeKey = (key: string): boolean => key.includes('T');

/**
 * The same for every spelling of one time, or of one float32, and undefined for any other text. It has no zone, since a
 * time from Parquet is read with a `Z` whether it has a zone or not.
 */
export function valueKey(text: string): string | undefined {
  const [, day, clock, fraction = ''] = TIME.exec(text) ?? [];
  if (day !== undefined) {
    const time = `${day}T${clock}`;
    return new Date(`${time}Z`).toJSON()?.startsWith(time) ? time + fraction.replace(/\.?0*$/, '') : undefined;
  }
  if (!FLOAT.test(text)) return undefined;
  const [value, float] = [Number(text), Math.fround(Number(text))];
  return Number.isFinite(float) && (value === float || value === shortFloat(float))
    ? String(shortFloat(float))
    : undefined;
}

/** A value of a category column or an edge among scores, as a rule spells it. */
export interface KeyedValue {
  readonly column: string;
  readonly value: string;
  /** For an edge, it is the float32 that stands for it, widened. */
  readonly key: string;
  readonly isEdge?: true;
}

/** The rule's values that another table may spell otherwise. */
export function keyedValues(rule: Rule): KeyedValue[] {
  if (rule.kind === 'cutoff')
    return floatEdges(rule).map(([float, edge]) => ({
      column: rule.column,
      value: String(edge),
      key: String(float),
      isEdge: true,
    }));
  const tokens = [
    ...rule.classes.flatMap((owner) => owner.tokens),
    ...(rule.kind === 'model' ? rule.features.tokens : []),
  ];
  return tokens.flatMap((token) => {
    if (typeof token === 'string' || !('value' in token) || token.value === undefined) return [];
    const value = categoryValue(token.value);
    const key = valueKey(value);
    return key === undefined ? [] : { column: token.column, value, key };
  });
}

/** Whether a text is spelt as a Date or a float32 is read, where a table that fewlabel writes has the same cell in fewer digits. */
const isPadded = (text: string): boolean =>
  /\.(?:\d{3})+Z$/.test(text) || (text.includes('.') && Math.abs(Number(text) - Number(valueKey(text))) > 0);

/**
 * Gives a function that spells a row's times and float32 values as a rule does, where the cell's type or either spelling shows
 * what it is. Other text stays as it is, since 7.50 and 7.5 may be different codes. `columns` names the row's cells.
 */
export function respelling(
  values: readonly KeyedValue[],
  columns: readonly string[],
  onNearMiss?: (cell: string, missed: KeyedValue) => void,
): (cells: readonly string[], isTyped?: (position: number) => boolean) => readonly string[] {
  const keyed = [...new Set(values.map(({ column }) => column))].map((name) => {
    const own = values.filter(({ column }) => column === name);
    return {
      position: columns.indexOf(name),
      edges: own[0].isEdge && new Map(own.map((one) => [Number(one.key), one.value])),
      listed: new Set(own.map(({ value }) => value)),
      byKey: new Map<string | undefined, KeyedValue>(own.map((one) => [one.key, one])),
    };
  });
  return (given, isTyped) => {
    let cells = given;
    for (const { position, edges, listed, byKey } of keyed) {
      if (edges) {
        const edge = edges.get(Number(cells[position]));
        if (edge !== undefined) cells = cells.with(position, edge);
        continue;
      }
      const cell = categoryValue(cells[position]);
      const found = listed.has(cell) ? undefined : byKey.get(valueKey(cell));
      if (found === undefined) continue;
      if (isTyped?.(position) || isPadded(cell) || isPadded(found.value)) cells = cells.with(position, found.value);
      else onNearMiss?.(cell, found);
    }
    return cells;
  };
}

/** How a value is read from a typed cell, and how fewlabel writes it. */
function usualSpellings(key: string): string[] {
  if (!isTimeKey(key)) return [key, String(Math.fround(Number(key)))];
  const [time, fraction = ''] = key.split('.');
  const widths = fraction.length <= 3 ? [3] : [6, 9].filter((width) => width >= fraction.length);
  return [key, `${key}Z`, ...widths.map((width) => `${time}.${fraction.padEnd(width, '0')}Z`)];
}

/** For each value of one category column, the other spellings that match it in a cell of any type. */
export function otherSpellings(values: readonly KeyedValue[]): Map<string, string[]> {
  const respelt = respelling(values, [values[0]?.column]);
  return new Map(
    values.map(({ key, value }) => [
      value,
      [...new Set(usualSpellings(key))].filter((text) => text !== value && respelt([text])[0] === value),
    ]),
  );
}
