import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Hasher } from '../../src/base/math/hash.ts';
import { orderByKey } from '../../src/base/math/order.ts';
import { PairTable } from '../../src/base/math/pair-table.ts';
import { randomStream, shuffle } from '../../src/base/math/random.ts';

const pairs = fc.array(fc.tuple(fc.oneof(fc.integer(), fc.nat(3)), fc.oneof(fc.integer(), fc.nat(3))), {
  size: 'medium',
});

test('orderByKey agrees with a stable comparison sort', () => {
  fc.assert(
    fc.property(pairs, (keys) => {
      const [high, low] = [0, 1].map((half) => Int32Array.from(keys, (key) => key[half]));
      const expected = [...keys.keys()].sort(
        (a, b) => (high[a] >>> 0) - (high[b] >>> 0) || (low[a] >>> 0) - (low[b] >>> 0),
      );
      expect([...orderByKey(high, low)]).toEqual(expected);
    }),
  );
});

test('PairTable numbers pairs as a Map would', () => {
  fc.assert(
    fc.property(pairs, (keys) => {
      const [table, map] = [new PairTable(), new Map()];
      for (const key of keys) {
        expect(table.find(...key)).toBe(map.get(`${key}`));
        map.set(`${key}`, map.get(`${key}`) ?? map.size);
        expect(table.add(...key)).toBe(map.get(`${key}`));
      }
    }),
  );
});

test('similar rows get different hashes', () => {
  const hashes = new Set();
  for (let row = 0; row < 200_000; row++)
    hashes.add(new Hasher().text(`${row % 1000}`).text(`${Math.floor(row / 1000)}`).hex);
  expect(hashes.size).toBe(200_000);
});

test('neighbouring seeds shuffle uniformly', () => {
  const counts = new Map();
  for (let seed = 0; seed < 6000; seed++) {
    const order = shuffle([1, 2, 3], randomStream(seed)).join('');
    counts.set(order, (counts.get(order) ?? 0) + 1);
  }
  expect(counts.size).toBe(6);
  for (const count of counts.values()) expect(Math.abs(count - 1000)).toBeLessThan(4 * Math.sqrt((6000 * 5) / 36));
});
