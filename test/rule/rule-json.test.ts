import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import * as z from 'zod/mini';
import { describeRule, formatRule, parseRule } from '../../src/index.ts';
import { ruleSchema } from '../../src/rule/schema.ts';

const withTokens = (...tokens) => ({
  format: 1,
  kind: 'tokens',
  tokeniser: 1,
  text: ['message'],
  categories: [],
  combine: 'sum',
  classes: [{ name: 'spam', start: 0, tokens }],
});
const cutoff = { format: 1, kind: 'cutoff', column: 's', cutoff: 0.68317, above: 'a', below: 'b' };

test('a rule survives formatting, with one token a line and its notes kept', () => {
  const rule = parseRule({ ...withTokens({ text: 'free entry', points: 3 }, { digits: 5, points: 1 }), note: 'ours' });
  expect(parseRule(formatRule(rule))).toEqual(rule);
  expect(formatRule(rule)).toContain('\n        { "text": "free entry", "points": 3 },\n');
  expect(formatRule(rule)).toContain('"note": "ours"');
});

test.each([
  ['{"format": 1,', /not valid JSON/],
  [{ ...cutoff, cutoff: '0.5' }, /"cutoff" is not valid \(expected number/],
  [{ ...cutoff, below: undefined }, /"below" is missing/],
  [{ ...cutoff, above: 1 }, /"above" is not valid \(expected string/],
  [{ ...cutoff, format: 6 }, /format 6.*Upgrade/],
  [withTokens({ text: 'a', points: 1.5 }), /"classes\[0\].tokens\[0\].*"/],
  [withTokens({ text: 'one two three', points: 1 }), /has 3 words/],
  [withTokens({ text: '!!', points: 1 }), /has 0 words/],
  [withTokens({ text: 'Free', points: 1 }, { text: 'free', points: 2 }), /twice/],
  [withTokens({ column: 'sender', value: 'mum', points: 1 }), /Add that column to "categories"/],
])('%j is refused with %s', (json, message) => {
  expect(() => parseRule(json)).toThrow(message);
});

test('the printed cut-off is the saved one', () => {
  expect(describeRule(parseRule(cutoff))).toContain('s >= 0.68317 ');
});

test('the published JSON Schema is the one that checks rules', () => {
  const { title, ...published } = JSON.parse(readFileSync(new URL('../../rule.schema.json', import.meta.url), 'utf8'));
  expect(published).toEqual(z.toJSONSchema(ruleSchema, { io: 'input' }));
});
