import { describe, expect, test } from 'vitest';
import { randomIndex, randomStream, shuffle } from '../../src/base/math/random.ts';
import { TokenPoolBuilder } from '../../src/data/dataset/token-pool.ts';
import type { Answer, Learner } from '../../src/learn/learner.ts';
import { createTokenLearner } from '../../src/learn/tokens/default-learner.ts';
import { createPredictor } from '../../src/rule/predictor.ts';
import type { TokenInput, TokenRule } from '../../src/rule/rule.ts';

/** Input cells, then the label. */
type Table = string[][];

function learnerOf(table: Table, maxTokens?: number, input: TokenInput = { text: ['text'], categories: [] }) {
  const builder = new TokenPoolBuilder(input);
  for (const row of table) builder.add(row.slice(0, -1));
  return createTokenLearner(builder.build(), { seed: 1, maxTokens });
}

/** Each text has three words of its class and four that any class may use. */
function topics(sizes: number[], seed = 0): Table {
  const random = randomStream(seed);
  const words = (stem: string, count: number, range: number) =>
    Array.from({ length: count }, () => `${stem}w${randomIndex(random, range)}`);
  const table = sizes.flatMap((size, k) =>
    Array.from({ length: size }, () => [[...words(`c${k}`, 3, 12), ...words('any', 4, 40)].join(' '), `class${k}`]),
  );
  return shuffle(table, random);
}

const evidenceOf = (answers: Answer[], classes: string[] = []) => ({ answers, classes });
const given = (table: Table, count = table.length) =>
  table.slice(0, count).map((cells, row) => ({ row, label: cells.at(-1), reason: 'given' }));
const ruleOf = (learner: Learner, answers: Answer[]) => learner.rule(evidenceOf(answers)).rule as TokenRule;

function interview(learner: Learner, budget: number, labelOf: (row: number) => string | undefined, batch = 1) {
  const answers: Answer[] = [];
  while (answers.length < budget) {
    const requests = learner.next(evidenceOf(answers), batch);
    if (requests.length === 0) break;
    answers.push(...requests.map((request) => ({ ...request, label: labelOf(request.row) })));
  }
  return answers;
}

function errorOf(rule: TokenRule, table: Table) {
  const predictor = createPredictor(rule);
  return table.filter((row) => predictor.predict(row.slice(0, -1)) !== row.at(-1)).length / table.length;
}

describe('the rule', () => {
  const table = topics([300, 200, 100]);

  test('fits new rows from a dozen labels, though most of its words were in no answer', () => {
    const learner = learnerOf(table);
    const answers = interview(learner, 12, (row) => table[row][1]);
    expect(errorOf(ruleOf(learner, answers), topics([200, 200, 200], 1))).toBeLessThan(0.02);
  });

  test.each([0, 1, 10])('keeps to a limit of %i tokens, in whole positive points', (limit) => {
    const { classes } = ruleOf(learnerOf(table, limit), given(table, 40));
    const points = classes.flatMap(({ tokens }) => tokens.map((token) => token.points));
    expect(points).toHaveLength(limit);
    expect(points.every((value) => Number.isInteger(value) && value > 0)).toBe(true);
    expect(classes.every(({ start }) => Number.isInteger(start))).toBe(true);
    expect(Math.min(...classes.map(({ start }) => start))).toBe(0);
  });

  test('is the same for a re-sorted table and re-ordered answers', () => {
    const answers = given(table, 30);
    const mirrored = answers.map((answer) => ({ ...answer, row: table.length - 1 - answer.row })).reverse();
    expect(ruleOf(learnerOf([...table].reverse()), mirrored)).toEqual(ruleOf(learnerOf(table), answers));
  });

  test('bears a tenth of the labels being wrong', () => {
    const answers = given(table, 100).map((answer) =>
      answer.row % 10 === 0 ? { ...answer, label: answer.label === 'class0' ? 'class1' : 'class0' } : answer,
    );
    expect(errorOf(ruleOf(learnerOf(table), answers), table)).toBeLessThan(0.04);
  });

  test('lists no token under a class that none of its labelled rows has', () => {
    const texts = [
      'pay the rent',
      'pay a fine now',
      'rent is due',
      'a walk in the park',
      'park run now',
      'walk the dog',
    ];
    const repeated = Array.from({ length: 60 }, (_, row) => [texts[row % 6], row % 6 < 3 ? 'money' : 'outdoors']);
    const rule = ruleOf(learnerOf(repeated), given(repeated, 6));
    const strays = rule.classes.flatMap(({ name, tokens }) =>
      tokens.filter(
        (token) => !repeated.some(([text, label]) => label === name && ` ${text} `.includes(` ${token.text} `)),
      ),
    );
    expect([strays, errorOf(rule, repeated)]).toEqual([[], 0]);
  });

  test('does not make a rare class common when its words say nothing', () => {
    const rare = topics([1500, 1500]).map(([text], row) => [text, row % 20 === 3 ? 'rare' : 'common']);
    expect(errorOf(ruleOf(learnerOf(rare), given(rare, 50)), rare)).toBeLessThan(0.055);
  });

  test('is constant while one class is seen', () => {
    expect(ruleOf(learnerOf(table), given(table, 1)).classes).toEqual([{ name: table[0][1], start: 0, tokens: [] }]);
  });

  test('agrees with three rows that share no token, one of them empty', () => {
    const tiny = [
      ['apple', '__proto__'],
      ['pear', 'b'],
      ['', 'c'],
    ];
    expect(errorOf(ruleOf(learnerOf(tiny), given(tiny)), tiny)).toBe(0);
  });

  test('uses phrases, number shapes and category values', () => {
    const mixed = Array.from({ length: 200 }, (_, row) => [
      [`call ${10_000 + row}`, 'call not good', 'good not call', 'call good'][row % 4],
      row % 5 === 0 ? 'staff' : 'guest',
      row % 5 === 0 || row % 4 < 2 ? 'yes' : 'no',
    ]);
    const rule = ruleOf(learnerOf(mixed, undefined, { text: ['text'], categories: ['who'] }), given(mixed));
    expect(errorOf(rule, [...mixed, ['99999', 'guest', 'yes']])).toBe(0);
  });

  test('learns from answers outside the sample of a large pool', () => {
    const large = topics([24_000, 16_000]);
    expect(errorOf(ruleOf(learnerOf(large), given(large, 20)), large)).toBeLessThan(0.02);
  });
});

describe('the questions', () => {
  test('depend on the evidence alone, through undo and correction', () => {
    const table = topics([150, 150]);
    const stepped = learnerOf(table);
    const answers = interview(stepped, 20, (row) => table[row][1]);
    const corrected = answers.map((answer, at) => (at === 3 ? { ...answer, label: 'other' } : answer));
    for (const evidence of [answers, answers.slice(0, 13), corrected].map((list) => evidenceOf(list))) {
      const fresh = learnerOf(table);
      expect(stepped.next(evidence, 3)).toEqual(fresh.next(evidence, 3));
      const [one, other] = [stepped, fresh].map((learner) => learner.rule(evidence));
      expect({
        ...one,
        doubted: one.doubted(),
        estimate: one.estimate(),
        accuracyOnRest: one.accuracyOnRest(),
      }).toEqual({
        ...other,
        doubted: other.doubted(),
        estimate: other.estimate(),
        accuracyOnRest: other.accuracyOnRest(),
      });
    }
  });

  test.each([1, 8])('take each text once, skipped or not, and then run out (batches of %i)', (batch) => {
    const texts = [...topics([12, 12]), ['', 'class0']];
    const table = [...texts, ...texts, ...texts];
    const answers = interview(learnerOf(table), 99, (row) => (row % 3 === 0 ? undefined : table[row][1]), batch);
    expect(answers.map(({ row }) => table[row][0]).sort()).toEqual(texts.map(([text]) => text).sort());
  });

  test('are none for an empty pool', () => {
    expect(learnerOf([]).next(evidenceOf([]), 1)).toEqual([]);
  });

  test('find a class of one row in 200 far sooner than random rows would', () => {
    const table = topics([1000, 1000, 1000, 15]);
    const answers = interview(learnerOf(table), 30, () => 'common');
    expect(answers.some(({ row }) => table[row][1] === 'class3')).toBe(true);
  });
});
