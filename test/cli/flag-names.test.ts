import { expect, test } from 'vitest';
import { withFlagNames } from '../../src/cli/flag-names.ts';

test.each([
  ['Raise `maxTokens`, or drop `hints`.', 'Raise --max-tokens, or drop --hint.'],
  ['Add `header: false` or `encoding: "utf-16le"`.', 'Add --no-header or --encoding utf-16le.'],
  ['There is no column "`budget`". Use `score`.', 'There is no column "`budget`". Use --score.'],
])('%s names flags on the command line', (message, expected) => {
  expect(withFlagNames(message)).toBe(expected);
});
