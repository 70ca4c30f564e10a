import fc from 'fast-check';
import { expect, test } from 'vitest';
import { InputError, parseRule, predict } from '../../src/index.ts';

const tokenRule = (classes, combine = 'sum') =>
  parseRule({ format: 1, kind: 'tokens', tokeniser: 1, text: ['a', 'b'], categories: ['c'], combine, classes });

const WORDS = ['x', 'y', 'constructor', '12', '345'];
const word = fc.constantFrom(...WORDS);
const token = fc.oneof(
  fc.array(word, { minLength: 1, maxLength: 2 }).map((words) => ({ text: words.join(' ') })),
  fc.constantFrom({ digits: 2 }, { digits: 3 }, { column: 'c', value: 'x' }, { column: 'c', value: '__proto__' }),
);
const scored = fc.tuple(token, fc.integer({ min: -2, max: 4 }));
const ruleClass = fc.record({
  start: fc.nat(3),
  tokens: fc
    .uniqueArray(scored, { selector: ([listed]) => JSON.stringify(listed), maxLength: 5 })
    .map((list) => list.map(([listed, points]) => ({ ...listed, points }))),
});
const text = fc.array(fc.constantFrom(...WORDS, 'other', '99', '9x'), { maxLength: 5 }).map((words) => words.join(' '));
const row = fc.record({ a: text, b: text, c: fc.constantFrom('x', '__proto__', '', '12') });

function holds({ a, b, c }, listed) {
  if (listed.column) return c === listed.value;
  return [a, b].some((cell) => new RegExp(` ${listed.text ?? `\\d{${listed.digits}}`} `).test(` ${cell} `));
}

test.each(['sum', 'strongest'])('a %s rule agrees with a search for each token', (combine) => {
  fc.assert(
    fc.property(fc.array(ruleClass, { minLength: 1, maxLength: 4 }), row, (unnamed, cells) => {
      const classes = unnamed.map((fields, index) => ({ name: `class ${index}`, ...fields }));
      const held = classes.map(({ tokens }) =>
        tokens.filter((listed) => holds(cells, listed)).map(({ points }) => points),
      );
      const isCovered = held.flat().length > 0;
      const totals = held.map((points, index) =>
        combine === 'strongest' && isCovered
          ? Math.max(...points)
          : points.reduce((a, b) => a + b, classes[index].start),
      );
      const winner = `class ${totals.indexOf(Math.max(...totals))}`;
      const rule = tokenRule(classes, combine);
      expect(predict(rule, cells)).toBe(winner);
      expect(predict(rule, cells, { abstain: true })).toBe(isCovered ? winner : undefined);
    }),
    { numRuns: 1500 },
  );
});

test('a score at the cut-off is above it, and a missing one gets no class', () => {
  const rule = parseRule({ format: 1, kind: 'cutoff', column: 's', cutoff: 0.5, above: 'hi', below: 'lo' });
  const predictions = [0.5, '0.4999', 2n, null, Number.NaN, ''].map((s) => predict(rule, { s }));
  expect(predictions).toEqual(['hi', 'lo', 'hi', undefined, undefined, undefined]);
});

test('an absent column is an error, even one that every object inherits', () => {
  const rule = parseRule({ format: 1, kind: 'cutoff', column: 'toString', cutoff: 0, above: 'a', below: 'b' });
  expect(() => predict(rule, { other: 1 })).toThrow(InputError);
});
