import { describe, expect, test } from 'vitest';
import { randomIndex, randomStream } from '../../src/base/math/random.ts';
import { TokenPoolBuilder } from '../../src/data/dataset/token-pool.ts';
import { createTokenLearner } from '../../src/learn/tokens/default-learner.ts';
import { createPredictor } from '../../src/rule/predictor.ts';

describe('slips', () => {
  const random = randomStream('slips');
  const words = (stem, count, range) => Array.from({ length: count }, () => `${stem}w${randomIndex(random, range)}`);
  const texts = Array.from({ length: 600 }, (_, row) =>
    [...words(`c${row % 2}`, 3, 12), ...words('any', 4, 40)].join(' '),
  );

  function learn(count, flipped, place = (row) => row) {
    const builder = new TokenPoolBuilder({ text: ['text'], categories: [] });
    for (const row of texts.keys()) builder.add([texts[place(row)]]);
    const answers = Array.from({ length: count }, (_, row) => ({
      row: place(row),
      label: `class${(row + Number(flipped.includes(row))) % 2}`,
      reason: 'given',
    }));
    const { rule, doubted } = createTokenLearner(builder.build(), { seed: 1 }).rule({ answers, classes: [] });
    return { rule, doubted: doubted().map(({ row }) => row) };
  }

  test('are not seen in clean labels', () => {
    expect(learn(80, []).doubted).toEqual([]);
  });

  test.each([80, 300])('are listed, and the rule overrules them, among %i labels', (count) => {
    const flipped = [3, 14, 25, 36, 47, 58];
    const { rule, doubted } = learn(count, flipped);
    expect(flipped).toEqual(expect.arrayContaining(doubted));
    // Row 3 has only two different words of its class, which may be too few to doubt its label.
    expect(doubted).toEqual(expect.arrayContaining(flipped.slice(1)));
    const predictor = createPredictor(rule);
    expect(texts.filter((text, row) => predictor.predict([text]) !== `class${row % 2}`)).toEqual([]);
  });

  test('are listed in the same order for a re-sorted table', () => {
    const mirror = (row) => texts.length - 1 - row;
    const { doubted } = learn(80, [3, 14, 25, 36, 47, 58]);
    expect(doubted).toHaveLength(6);
    expect(learn(80, [3, 14, 25, 36, 47, 58], mirror).doubted.map(mirror)).toEqual(doubted);
  });
});
