import fc from 'fast-check';
import { expect, test } from 'vitest';
import { predict } from '../../src/index.ts';
import { readableCutoff } from '../../src/learn/cutoff/readable-cutoff.ts';
import { cutoffRule } from '../../src/rule/rule.ts';

test.each([
  [0.1, 0.9, 0.5],
  [0.68312, 0.68322, 0.68317],
  [-3, 4, 0],
  [960, 1100, 1000],
  [1, 1 + Number.EPSILON, 1 + Number.EPSILON],
  [0, Number.MIN_VALUE, Number.MIN_VALUE],
  [1e-300, 3e-300, 2e-300],
  [-Number.MAX_VALUE, Number.MAX_VALUE, 0],
  [-Infinity, Infinity, 0],
  [4, Infinity, 6],
  [-Infinity, -4, -6],
])('the gap from %d to %d is cut at %d', (lower, upper, cutoff) => {
  expect(readableCutoff(lower, upper)).toBe(cutoff);
});

test('a finite cut-off parts any two scores', () => {
  const score = fc.double({ noNaN: true });
  fc.assert(
    fc.property(score, score, (one, other) => {
      const [lower, upper] = [Math.min(one, other), Math.max(one, other)];
      fc.pre(lower < upper && lower < Number.MAX_VALUE);
      const cutoff = readableCutoff(lower, upper);
      return Number.isFinite(cutoff) && lower < cutoff && cutoff <= upper;
    }),
    { numRuns: 2000 },
  );
});

test('no whole number in the middle half has fewer significant digits', () => {
  const digits = (value) => String(value).replace(/0+$/, '').length;
  fc.assert(
    fc.property(fc.integer({ min: 1, max: 3000 }), fc.integer({ min: 1, max: 500 }), (lower, quarter) => {
      const middleHalf = Array.from({ length: 2 * quarter + 1 }, (_, at) => lower + quarter + at);
      const cutoff = readableCutoff(lower, lower + 4 * quarter);
      expect(middleHalf).toContain(cutoff);
      expect(digits(cutoff)).toBe(Math.min(...middleHalf.map(digits)));
    }),
  );
});

test('between two float32 values that are neighbours, the cut-off is not the decimal that the lower one stands for', () => {
  const step = 2 ** -24;
  for (let millionths = 999_000; millionths < 1_000_000; millionths++) {
    const lower = Math.fround(millionths / 1e6);
    const rule = cutoffRule('x', readableCutoff(lower, lower + step), 'yes', 'no');
    expect([predict(rule, { x: lower }), predict(rule, { x: lower + step })]).toEqual(['no', 'yes']);
  }
});
