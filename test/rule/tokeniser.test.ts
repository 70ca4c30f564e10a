import { createHash } from 'node:crypto';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { categoryValue, readScore } from '../../src/rule/cells.ts';
import { joinWords, splitWords } from '../../src/rule/tokeniser.ts';
import { caseFolds, compositions, SOLO_RANGES, WORD_RANGES } from '../../src/rule/unicode-tables.ts';

test.each([
  ["Don't_miss: FREE-entry 2day!", ['don', 't', 'miss', 'free', 'entry', '2day']],
  ['Crédit ÉTÉ Straße', ['crédit', 'été', 'straße']],
  ['İstanbul ΟΔΟΣ οδος', ['istanbul', 'οδοσ', 'οδοσ']],
  ['很好吃ok，ＡＢ１', ['很', '好', '吃', 'ok', 'ab1']],
  ['한국어 단어', ['한국어', '단어']],
  ['भारत।देश', ['भारत', 'देश']],
  ['نعم،لا', ['نعم', 'لا']],
  ['win£100🎉now', ['win', '£', '100', '🎉', 'now']],
  ['a\ud800b', ['a', 'b']],
  [' \t…', []],
])('%j has the words %j', (text, words) => {
  expect(splitWords(text)).toEqual(words);
});

test('composed and decomposed letters give the same word', () => {
  const letters = [
    [0xc0, 0x24f],
    [0x386, 0x4ff],
    [0x1e00, 0x1eff],
    [0x3041, 0x30fa],
  ].flatMap(([first, last]) => Array.from({ length: last - first + 1 }, (_, at) => String.fromCharCode(first + at)));
  for (const letter of letters.filter((character) => /\p{L}/u.test(character))) {
    expect(splitWords(`x${letter.normalize('NFD')}x`), letter).toEqual(splitWords(`x${letter}x`));
  }
});

test('a phrase, as a rule spells it, splits back into its words', () => {
  const text = fc.string({ unit: fc.constantFrom(...'aEiİé ßΣ好かが$.\u0301\u0307\u0323\u0302\u3099') });
  fc.assert(
    fc.property(text, (sample) => {
      const words = splitWords(sample).slice(0, 2);
      fc.pre(words.length === 2 && !words.some((word) => word.includes('\u0307')));
      expect(splitWords(joinWords(...words))).toEqual(words);
    }),
    { numRuns: 1000 },
  );
});

test('the character tables are frozen, since saved rules depend on them', () => {
  const tables = JSON.stringify([WORD_RANGES, SOLO_RANGES, caseFolds(), compositions()]);
  expect(createHash('sha256').update(tables).digest('hex').slice(0, 16)).toBe('cd661c5789faab88');
});

test.each([
  [' Mum\u00a0', 'Mum'],
  ['\t\r\n', ''],
  ['-7.00', '-7'],
  ['7.50', '7.50'],
  ['007', '007'],
  ['TRUE', 'true'],
])('the category cell %j has the value %j', (cell, value) => {
  expect(categoryValue(cell)).toBe(value);
});

test('a score is a decimal number, a gap, or an error', () => {
  const scores = [' 1e-3 ', '+.5', '-Inf', '', 'NA', 'NaN'].map((cell) => readScore(cell, 's'));
  expect(scores).toEqual([0.001, 0.5, -Infinity, undefined, undefined, undefined]);
  for (const cell of ['0x10', '1_000', '12abc', 'true']) expect(() => readScore(cell, 's')).toThrow('is not a number');
});
