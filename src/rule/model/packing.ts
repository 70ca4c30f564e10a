// Weights are saved as text: a checksum, a power of two, and its multiples as 16-bit little-endian integers in base 64.

import { Hasher } from '../../base/math/hash.ts';
import type { ModelFeatures } from '../rule.ts';

const LARGEST = 32_767;
const CHECKSUM_LENGTH = 16;
/** A function call takes only so many arguments. */
const BYTES_AT_ONCE = 8192;

export function packed(weights: Float64Array): string {
  const exponent = Math.ceil(
    Math.log2(weights.reduce((most, weight) => Math.max(most, Math.abs(weight)), 1e-9) / LARGEST),
  );
  const bytes = new Uint8Array(2 * weights.length);
  const view = new DataView(bytes.buffer);
  for (let at = 0; at < weights.length; at++) view.setInt16(2 * at, Math.round(weights[at] / 2 ** exponent), true);
  let binary = '';
  for (let at = 0; at < bytes.length; at += BYTES_AT_ONCE)
    binary += String.fromCharCode(...bytes.subarray(at, at + BYTES_AT_ONCE));
  const body = `:${exponent}:${btoa(binary)}`;
  return new Hasher().text(body).hex + body;
}

export function unpacked(text: string): Float32Array {
  const [, exponent, digits] = text.split(':');
  const [binary, step] = [atob(digits), 2 ** Number(exponent)];
  const weights = new Float32Array(binary.length >> 1);
  for (let at = 0; at < weights.length; at++)
    weights[at] = step * (((binary.charCodeAt(2 * at + 1) << 24) >> 16) | binary.charCodeAt(2 * at));
  return weights;
}

export const checksumIn = (text: string): string => text.slice(0, CHECKSUM_LENGTH);

export const isIntact = (text: string): boolean =>
  new Hasher().text(text.slice(CHECKSUM_LENGTH)).hex === checksumIn(text);

/** It does not depend on the order of the fields, which another program may change. */
export function checksumOf({ tokens, pieces, scales, centres, letters }: Omit<ModelFeatures, 'checksum'>): string {
  const fields = ['digits', 'column', 'value', 'mean', 'spread', 'quantiles', 'weight'];
  return new Hasher().text(JSON.stringify([tokens, pieces, scales, centres, ...(letters ? [letters] : [])], fields))
    .hex;
}
