import { Hasher, scramble } from './hash.ts';

/** Draws uniformly from [0, 1). */
export type Random = () => number;

/** A stream named by its keys, such as a seed, a purpose and a count of answers. Other keys give an unrelated stream. */
export function randomStream(...keys: readonly (string | number)[]): Random {
  const hasher = new Hasher();
  for (const key of keys) hasher.text(String(key));
  let { high: a, low: b } = hasher;
  let c = scramble(a ^ ~b);
  let counter = 1;
  // Doty-Humphrey's small fast chaotic generator, sfc32.
  const random: Random = () => {
    const output = (a + b + counter) | 0;
    counter = (counter + 1) | 0;
    a = b ^ (b >>> 9);
    b = (c + (c << 3)) | 0;
    c = (((c << 21) | (c >>> 11)) + output) | 0;
    return (output >>> 0) / 2 ** 32;
  };
  for (let round = 0; round < 12; round++) random();
  return random;
}

/** A whole number from 0 to `count` − 1. */
export function randomIndex(random: Random, count: number): number {
  return Math.floor(random() * count);
}

/** Shuffles in place. */
export function shuffle<List extends { length: number; [index: number]: unknown }>(list: List, random: Random): List {
  for (let last = list.length - 1; last > 0; last--) {
    const other = randomIndex(random, last + 1);
    const item = list[last];
    list[last] = list[other];
    list[other] = item;
  }
  return list;
}
