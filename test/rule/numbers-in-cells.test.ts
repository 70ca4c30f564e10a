import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readScore } from '../../src/rule/cells.ts';

test('a decimal of any length is read to the last bit as the language reads it', () => {
  const decimals = fc.stringMatching(/^[-+]?(?:\d{1,18}\.?|\d{0,10}\.\d{1,18})(?:e-?\d)?$/);
  fc.assert(
    fc.property(decimals, (cell) => Object.is(readScore(cell, 'x'), Number(cell))),
    {
      seed: 1,
      numRuns: 20_000,
      examples: [['-0'], ['-0.0'], ['999999999999999'], ['9007199254740993'], ['.000000000000001']],
    },
  );
});

test.each(['-', '.', '-.', '1.2.3', '1-2', '--1', '1/2', '1:2'])('%s is no number', (cell) => {
  expect(() => readScore(cell, 'x')).toThrow('is not a number');
});
