// Files and engines print a time or a float32 in different ways, and a rule lists a category value as it was read.

import { categoryValue, shortFloat } from './cells.ts';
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

/** A value of a category column, as a rule spells it. */
export interface KeyedValue {
  readonly column: string;
  readonly value: string;
  readonly key: string;
}

/** The rule's category values that another table may spell otherwise. */
export function keyedValues(rule: Rule): KeyedValue[] {
  if (rule.kind === 'cutoff') return [];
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
