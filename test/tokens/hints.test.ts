import { describe, expect, test } from 'vitest';
import { TokenPoolBuilder } from '../../src/data/dataset/token-pool.ts';
import type { Answer } from '../../src/learn/learner.ts';
import { createTokenLearner } from '../../src/learn/tokens/default-learner.ts';
import { createPredictor } from '../../src/rule/predictor.ts';
import type { TokenRule } from '../../src/rule/rule.ts';
import type { Hint } from '../../src/rule/tokens/edits.ts';

/** Text, shop, label. The one rare row differs from the fruit by a single word. */
const table = Array.from({ length: 240 }, (_, row) => {
  const [stem, label] = row % 2 === 0 ? ['pear', 'fruit'] : ['saw', 'tool'];
  const text = `${stem} ${stem}a${row % 7} ${stem}b${row % 11} the any${row % 13}`;
  return row === 200 ? [`${text} recall`, 'north', 'rare'] : [text, row % 3 === 0 ? 'north' : 'south', label];
});

function learnerOf(maxTokens?: number) {
  const builder = new TokenPoolBuilder({ text: ['text'], categories: ['shop'] });
  for (const row of table) builder.add(row.slice(0, -1));
  return createTokenLearner(builder.build(), { seed: 1, maxTokens });
}

const hint = (text: string, label?: string): Hint => ({ token: { text }, label });
const given = (count: number) => table.slice(0, count).map((cells, row) => ({ row, label: cells[2], reason: 'given' }));
const evidenceOf = (hints: Hint[], answers: Answer[] = []) => ({ answers, classes: [], hints });

function learn(hints: Hint[], answers: Answer[] = [], maxTokens?: number) {
  const learned = learnerOf(maxTokens).rule(evidenceOf(hints, answers));
  const rule = learned.rule as TokenRule;
  const tokens = rule.classes.flatMap(({ name, tokens }) => tokens.map((token) => ({ ...token, name })));
  const predictor = createPredictor(rule);
  const wrong = table.filter((row) => predictor.predict(row.slice(0, -1)) !== row[2]).length;
  const texts = tokens.flatMap((token) => ('text' in token ? [token.text] : []));
  return { warnings: learned.warnings, tokens, texts, wrong, predictor };
}

describe('a hint that names a class', () => {
  const pair = [hint('peara1', 'fruit'), hint('sawa2', 'tool')];

  test('gives a rule and beliefs with no label, which reach rows without the token', () => {
    expect(learn(pair).wrong).toBeLessThan(5);
    const believed = createPredictor(learnerOf().beliefs(evidenceOf(pair), 'tool').rule);
    expect(table.filter((row) => believed.predict(row.slice(0, -1)) !== row[2]).length).toBeLessThan(5);
  });

  test.each([undefined, 4])('is listed, of whatever kind, in the pool or not (limit %s)', (limit) => {
    const tokens = [{ text: 'quince' }, { text: 'blood orange' }, { digits: 4 }, { column: 'shop', value: 'east' }];
    const hints = tokens.map((token) => ({ token, label: 'fruit' }));
    const learned = learn(hints, given(10), limit);
    for (const token of tokens)
      expect(learned.tokens).toContainEqual(expect.objectContaining({ ...token, name: 'fruit' }));
    expect(learned.tokens.every(({ points }) => points > 0)).toBe(true);
    expect(learned.tokens.length).toBeLessThanOrEqual(limit ?? Infinity);
    expect(learned.predictor.predict(['quince', ''])).toBe('fruit');
  });

  test('is listed while its class is the only one', () => {
    expect(learn([hint('pear', 'fruit')]).tokens).toEqual([{ text: 'pear', points: 1, name: 'fruit' }]);
  });

  test('gives way to the limit, with a warning', () => {
    const { tokens, warnings } = learn(pair, [], 1);
    expect(tokens).toHaveLength(1);
    expect(warnings).toEqual([expect.stringContaining('limit')]);
  });

  test('gives way to labels that contradict it, with a warning', () => {
    const learned = learn([hint('saw', 'fruit')], given(10));
    expect(learned.tokens).toEqual(learn([], given(10)).tokens);
    expect(learned.warnings).toEqual([expect.stringMatching(/"saw".*"fruit".*contradict/)]);
  });

  test('gives way in silence if nobody typed it', () => {
    const learned = learn([{ ...hint('saw', 'fruit'), isImplied: true }], given(10));
    expect(learned.tokens).toEqual(learn([], given(10)).tokens);
    expect(learned.warnings).toEqual([]);
  });

  test('leads straight to the one row of a rare class', () => {
    expect(learnerOf().next(evidenceOf([hint('recall', 'rare')], given(6)), 1)).toEqual([{ row: 200, reason: 'hint' }]);
  });

  test('acts the same in any order, and after other hints have grown the vocabulary', () => {
    const hints = [...pair, hint('quince', 'fruit'), hint('adze', 'tool')];
    const [used, fresh] = [learnerOf(), learnerOf()];
    used.rule(evidenceOf([hint('zzz', 'other'), hint('quince')], given(4)));
    const [forward, backward] = [hints, hints.toReversed()].map((list) => evidenceOf(list, given(9)));
    const [one, other] = [used.rule(forward), fresh.rule(backward)].map((learned) => ({
      ...learned,
      estimate: null,
      doubted: learned.doubted(),
      accuracyOnRest: learned.accuracyOnRest(),
    }));
    expect(one).toEqual(other);
    expect(used.next(forward, 4)).toEqual(fresh.next(backward, 4));
  });
});

describe('a ban', () => {
  test('keeps a word and its phrases out, and other words take over', () => {
    expect(learn([], given(20)).texts).toEqual(expect.arrayContaining(['pear', 'saw']));
    const { texts, wrong } = learn([hint('pear'), hint('saw')], given(20));
    expect(texts.filter((text) => /\b(pear|saw)\b/.test(text))).toEqual([]);
    expect(wrong).toBeLessThan(5);
  });

  test('outranks a hinted phrase, with a warning', () => {
    const { texts, warnings } = learn([hint('pear'), hint('pear peara1', 'fruit')], given(6));
    expect(texts).not.toContain('pear peara1');
    expect(warnings).toEqual([expect.stringContaining('banned')]);
  });
});
