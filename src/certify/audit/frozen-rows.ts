// Predictions and weights that no rule gives are frozen row by row. This is part of the journal's format.

import { fromBase64, toBase64 } from '@exodus/bytes/base64.js';
import { deflateSync, inflateSync } from 'fflate';
import { encoded } from '../../base/math/compact-lists.ts';
import { Hasher } from '../../base/math/hash.ts';
import { memoised } from '../../base/math/memoised.ts';
import { orderByKey } from '../../base/math/order.ts';
import { InputError, option } from '../../base/messages.ts';
import type { PackedClasses } from '../../data/journal/record.ts';
import type { Identities } from './draw-order.ts';

export type ClassOf = (row: number) => string | undefined;

/** An order that is the same however the file is sorted. */
export const identityOrder = memoised(({ highs, lows, copies }: Identities): Int32Array => {
  const hasher = new Hasher();
  const hashOf = (row: number): Hasher => hasher.reset().word(highs.items[row]).word(lows.items[row]).word(copies[row]);
  return orderByKey(
    copies.map((_, row) => hashOf(row).high),
    copies.map((_, row) => hashOf(row).low),
  );
});

/** The low bytes of the 16-bit numbers come first and then the high ones, which deflates better. */
function packed<Value>(
  identities: Identities,
  read: (row: number) => Value,
  numberOf: (value: Value) => number,
): string {
  const order = identityOrder(identities);
  // A table's cells are quick to read only in the order of its rows.
  const { places, values } = encoded(order.length, read);
  const bytes = new Uint8Array(2 * order.length);
  order.forEach((row, at) => {
    const number = numberOf(values[places[row]]);
    bytes[at] = number;
    bytes[order.length + at] = number >> 8;
  });
  return toBase64(deflateSync(bytes));
}

export function damagedRows(cause?: unknown): InputError {
  const remedy = `Restore the journal from a copy, or start another with ${option('journal')}.`;
  return new InputError(`The rows that an attempt in the journal froze are damaged. ${remedy}`, { cause });
}

function unpacked(identities: Identities, text: string): Uint16Array {
  const order = identityOrder(identities);
  const numbers = new Uint16Array(order.length);
  try {
    const bytes = inflateSync(fromBase64(text));
    if (bytes.length !== 2 * order.length) throw new RangeError('It is for another number of rows.');
    order.forEach((row, at) => {
      numbers[row] = bytes[at] | (bytes[order.length + at] << 8);
    });
  } catch (cause) {
    throw damagedRows(cause);
  }
  return numbers;
}

/** `others` are further classes that the claim knows. */
export function packClasses(identities: Identities, classOf: ClassOf, others: readonly string[]): PackedClasses {
  const numbers = new Map<string | undefined, number>([[undefined, 0]]);
  const rows = packed(identities, classOf, (name) => {
    if (!numbers.has(name)) numbers.set(name, numbers.size);
    return numbers.get(name) as number;
  });
  return { classes: [...new Set([...numbers.keys(), ...others])].filter((name) => name !== undefined), rows };
}

export function unpackClasses(identities: Identities, { classes, rows }: PackedClasses): ClassOf {
  const numbers = unpacked(identities, rows);
  return (row) => classes[numbers[row] - 1];
}

export function holdsClasses(identities: Identities, packed: PackedClasses, classOf: ClassOf): boolean {
  const frozenOf = unpackClasses(identities, packed);
  return identities.copies.every((_, row) => frozenOf(row) === classOf(row));
}

/** Weights are whole numbers, and a row of weight 0 is never drawn. */
export const packWeights = (identities: Identities, weightOf: (row: number) => number): string =>
  packed(identities, weightOf, Number);

export const unpackWeights = unpacked;
