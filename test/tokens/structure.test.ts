import { describe, expect, test } from 'vitest';
import { TokenPoolBuilder } from '../../src/data/dataset/token-pool.ts';
import { createTokenLearner } from '../../src/learn/tokens/default-learner.ts';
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
    texts: answers.map(({ row }) => table[row].text),
    errorOn: (fresh: Table) =>
      fresh.filter(({ text, label }) => predictor.predict([text]) !== label).length / fresh.length,
  };
}

const HUBS = { groups: 10, groupSize: 40, nonIndicators: 10, hubShares: [0.2, 0.002] } as const;
const PATH = { groups: 3, groupSize: 130, nonIndicators: 2, layout: 'path' } as const;

describe('the default learner', () => {
  test.each([
    ['ten groups that hubs join', HUBS, 2000, 12, 1],
    // Three of these questions are random rows, so twenty are the learner's choice.
    ['a chain of three groups', PATH, 3000, 23, 1],
    ['a chain of three groups, in batches', PATH, 3000, 40, 4],
  ])('learns %s', (_, setting, rows, budget, batch) => {
    const { errorOn, texts } = interview(plantedTable(setting, rows), budget, batch);
    expect(errorOn(plantedTable(setting, 1000, 1))).toBeLessThan(0.02);
    expect(new Set(texts).size).toBe(texts.length);
  });

  test.each([HUBS, PATH])('asks and learns the same on a re-sorted table', (setting) => {
    const table = plantedTable(setting, 1500);
    const [forward, backward] = [table, table.toReversed()].map((rows) => interview(rows, 14));
    expect(backward.texts).toEqual(forward.texts);
    expect(backward.rule).toEqual(forward.rule);
  });
});
