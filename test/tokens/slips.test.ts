import { describe, expect, test } from 'vitest';
import { TokenPoolBuilder } from '../../src/dataset/token-pool.ts';
import { flipChances, logEvidence } from '../../src/math/probit.ts';
import { randomIndex, randomStream } from '../../src/math/random.ts';
import { createPredictor } from '../../src/rule/predictor.ts';
import { createTokenLearner } from '../../src/tokens/default-learner.ts';

describe('the probit process', () => {
  test('matches the closed form for unrelated examples', () => {
    // Each mean is one standard deviation above 0, noise included.
    const agreement = 0.841344746;
    const process = {
      covariance: Float64Array.of(3, 0, 0, 3),
      means: Float64Array.of(2, 2),
      signs: Float64Array.of(1, -1),
      flipRate: 0.1,
    };
    const positive = 0.9 * agreement + 0.1 * (1 - agreement);
    expect(logEvidence(process)).toBeCloseTo(Math.log(positive * (1 - positive)), 5);
    const [first, second] = flipChances(process, 3);
    expect(first).toBeCloseTo((0.1 * (1 - agreement)) / positive, 5);
    expect(second).toBeCloseTo((0.1 * agreement) / (1 - positive), 5);
  });

  test('is near the exact chance that two related labels agree', () => {
    const process = {
      covariance: Float64Array.of(3, 2, 2, 3),
      means: new Float64Array(2),
      signs: Float64Array.of(1, 1),
      flipRate: 0.1,
    };
    // Sheppard's formula, for a correlation of 2 / (3 + 1).
    expect(Math.exp(logEvidence(process))).toBeCloseTo(0.25 + (0.8 ** 2 * Math.asin(0.5)) / (2 * Math.PI), 2);
  });
});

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
    return { rule, doubted: doubted.map(({ row }) => row) };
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
