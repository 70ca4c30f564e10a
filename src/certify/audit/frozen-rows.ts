// Predictions and weights that no rule gives are frozen row by row. This is part of the journal's format.

import { fromBase64, toBase64 } from '@exodus/bytes/base64.js';
import { deflateSync, inflateSync } from 'fflate';
import { encoded } from '../../base/math/compact-lists.ts';
import { Hasher } from '../../base/math/hash.ts';
import { memoised } from '../../base/math/memoised.ts';
import { orderByKey } from '../../base/math/order.ts';
import { InputError, option } from '../../base/messages.ts';
import type { FrozenRows } from '../../data/journal/record.ts';
import type { Identities } from './draw-order.ts';

export type ClassOf = (row: number) => string | undefined;

export interface RowValues {
  readonly classOf?: ClassOf;
  readonly rivalOf?: ClassOf;
  /** A whole number. */
  readonly weightOf?: (row: number) => number;
}

/** This order is the same however the file is sorted. */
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
    const remedy = `Restore the journal from a copy, or start another with ${option('journal')}.`;
    throw new InputError(`The rows that an attempt in the journal froze are damaged. ${remedy}`, { cause });
  }
  return numbers;
}

export function freezeRows(identities: Identities, { classOf, rivalOf, weightOf }: RowValues): FrozenRows {
  const numbers = new Map<string | undefined, number>([[undefined, 0]]);
  const packedClasses = (nameOf: ClassOf): string =>
    packed(identities, nameOf, (name) => {
      if (!numbers.has(name)) numbers.set(name, numbers.size);
      return numbers.get(name) as number;
    });
  const lists = {
    ...(classOf && { predictions: packedClasses(classOf) }),
    ...(rivalOf && { rivals: packedClasses(rivalOf) }),
  };
  return {
    ...(classOf && { classes: [...numbers.keys()].slice(1) as string[] }),
    ...lists,
    ...(weightOf && { weights: packed(identities, weightOf, Number) }),
  };
}

export function readFrozenRows(identities: Identities, { classes = [], ...lists }: FrozenRows = {}): RowValues {
  const [predictions, rivals, weights] = [lists.predictions, lists.rivals, lists.weights].map((text) =>
    text === undefined ? undefined : unpacked(identities, text),
  );
  return {
    classOf: predictions && ((row) => classes[predictions[row] - 1]),
    rivalOf: rivals && ((row) => classes[rivals[row] - 1]),
    weightOf: weights && ((row) => weights[row]),
  };
}
