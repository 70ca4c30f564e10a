import { expect, test } from 'vitest';
import { binomialAtLeast, binomialAtMost, leastPassing } from '../../src/base/math/binomial.ts';

/** P(X ≤ k) for p = tenths/10, in exact integers. */
function exactAtMost(k, n, tenths) {
  let [sum, ways] = [0n, 1n];
  for (let i = 0; i <= k; i++) {
    sum += ways * BigInt(tenths) ** BigInt(i) * BigInt(10 - tenths) ** BigInt(n - i);
    ways = (ways * BigInt(n - i)) / BigInt(i + 1);
  }
  return Number(`${sum}e-${n}`);
}

test.each([1, 10, 255, 600])('both tails of %i trials match exact arithmetic, far out too', (n) => {
  for (const tenths of [1, 5, 6]) {
    for (const k of [0, 0.05, 0.3, 0.5, 0.7, 1].map((share) => Math.floor(share * n))) {
      const exact = exactAtMost(k, n, tenths);
      expect(binomialAtMost(k, n, tenths / 10) / exact).toBeCloseTo(1, 9);
      expect(binomialAtLeast(n - k, n, 1 - tenths / 10) / exact).toBeCloseTo(1, 9);
    }
  }
});

test('certain outcomes have tails of 0 and 1', () => {
  expect([
    binomialAtMost(0, 5, 0),
    binomialAtLeast(1, 5, 0),
    binomialAtMost(4, 5, 1),
    binomialAtLeast(5, 5, 1),
  ]).toEqual([1, 0, 0, 1]);
});

test('leastPassing finds the first count that passes', () => {
  expect([0, 3, 4, 1000].map((goal) => leastPassing(3, (count) => count >= goal))).toEqual([3, 3, 4, 1000]);
});
