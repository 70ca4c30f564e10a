import { describe, expect, test } from 'vitest';
import { randomIndex, randomStream } from '../../src/base/math/random.ts';
import { TokenPoolBuilder } from '../../src/data/dataset/token-pool.ts';
import { createTokenLearner } from '../../src/learn/tokens/default-learner.ts';
import { skeletonOf } from '../../src/learn/tokens/parts/skeleton.ts';
import { plantedTable } from '../../src/papers/disjunctions/planted.ts';
import { createPredictor } from '../../src/rule/predictor.ts';

type Table = { text: string; label: string }[];

function poolOf(table: Table) {
  const builder = new TokenPoolBuilder({ text: ['text'], categories: [] });
  for (const { text } of table) builder.add([text]);
  return builder.build();
}

function interview(table: Table, budget: number, batch = 1) {
  const learner = createTokenLearner(poolOf(table), { seed: 1 });
  const answers = [];
  while (answers.length < budget) {
    for (const request of learner.next({ answers, classes: [] }, batch)) {
      answers.push({ ...request, label: table[request.row].label });
    }
  }
  const { rule } = learner.rule({ answers, classes: [] });
  const predictor = createPredictor(rule);
  return {
    rule,
    reasons: answers.map(({ reason }) => reason),
    texts: answers.map(({ row }) => table[row].text),
    errorOn: (fresh: Table) =>
      fresh.filter(({ text, label }) => predictor.predict([text]) !== label).length / fresh.length,
  };
}

const HUBS = { groups: 10, groupSize: 40, nonIndicators: 10, hubShares: [0.2, 0.002] } as const;
const PATH = { groups: 3, groupSize: 130, nonIndicators: 2, layout: 'path' } as const;

describe('the skeleton', () => {
  test('has exactly the planted non-indicators as hubs, before any label', () => {
    const pool = poolOf(plantedTable(HUBS, 2000));
    const { terms, hubs } = skeletonOf(pool);
    const found = Array.from(
      terms.filter((_, token) => hubs[token] === 1),
      (term) => pool.vocabulary.token(term).text,
    );
    expect(found.sort()).toEqual(Array.from({ length: 10 }, (_, hub) => `z${hub}`));
  });

  test('is not used on words that are drawn as in prose', () => {
    const random = randomStream('prose');
    const word = () => `w${Math.floor(3000 ** random())}`;
    const table = Array.from({ length: 2000 }, () => ({ text: Array.from({ length: 8 }, word).join(' '), label: '' }));
    expect(skeletonOf(poolOf(table))).toBeUndefined();
  });
});

test('names that fall apart only because their words occur once have no skeleton', () => {
  const names = Array.from({ length: 900 }, (_, row) => ({ text: `chain${row % 30} town${row}`, label: '' }));
  expect(skeletonOf(poolOf(names))).toBeUndefined();
});

describe('the default learner', () => {
  test.each([
    ['ten groups that hubs join', HUBS, 2000, 12, 1],
    ['a chain of three groups', PATH, 3000, 20, 1],
    ['a chain of three groups, in batches', PATH, 3000, 40, 4],
    ['100 groups that hubs join', { groups: 100, groupSize: 20, nonIndicators: 3 }, 4000, 112, 8],
  ])('learns %s', (_, setting, rows, budget, batch) => {
    const { errorOn, texts } = interview(plantedTable(setting, rows), budget, batch);
    expect(errorOn(plantedTable(setting, 1000, 1))).toBeLessThan(0.02);
    expect(new Set(texts).size).toBe(texts.length);
  });

  test('stops asking part by part when a hub decides the class', () => {
    const random = randomStream('colours');
    const byPart = plantedTable({ groups: 100, groupSize: 10 }, 3000).map(({ text, label }) => ({
      text: `${text} ${['red', 'green'][randomIndex(random, 2)]}`,
      label,
    }));
    const byHub = byPart.map(({ text }) => ({ text, label: text.split(' ')[3] }));
    expect(interview(byPart, 30).reasons).not.toContain('boundary');
    expect(interview(byHub, 16).reasons).toContain('boundary');
  });

  test.each([HUBS, PATH])('asks and learns the same on a re-sorted table', (setting) => {
    const table = plantedTable(setting, 1500);
    const [forward, backward] = [table, table.toReversed()].map((rows) => interview(rows, 14));
    expect(backward.texts).toEqual(forward.texts);
    expect(backward.rule).toEqual(forward.rule);
  });
});
