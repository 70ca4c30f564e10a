// Journals and matchers store lists of 32-bit integers in this way, so it is part of their format.

import { fromBase64, toBase64 } from '@exodus/bytes/base64.js';
import { deflateSync, inflateSync } from 'fflate';

/** All the lowest bytes come first, then all the next, which deflates better. */
export function packIntegers(numbers: Int32Array): string {
  const bytes = new Uint8Array(4 * numbers.length);
  numbers.forEach((number, at) => {
    for (let byte = 0; byte < 4; byte++) bytes[byte * numbers.length + at] = number >> (8 * byte);
  });
  return toBase64(deflateSync(bytes));
}

/** It is undefined if the text is damaged. */
export function unpackIntegers(text: string): Int32Array | undefined {
  try {
    const bytes = inflateSync(fromBase64(text));
    const count = bytes.length / 4;
    const numberAt = (at: number): number =>
      bytes[at] | (bytes[count + at] << 8) | (bytes[2 * count + at] << 16) | (bytes[3 * count + at] << 24);
    return Number.isInteger(count) ? new Int32Array(count).map((_, at) => numberAt(at)) : undefined;
  } catch {
    return undefined;
  }
}
