import { describe, expect, test } from 'vitest';
import { randomIndex, randomStream } from '../../src/base/math/random.ts';
import { ask, learn } from '../../src/index.ts';

const SEEDS = [1, 2, 3];
const median = (counts) => counts.toSorted((a, b) => a - b)[counts.length >> 1];

/** Each word is of the row's own class with this chance, so the lower it is, the more rows are hard. */
function texts(seed, classes, clarity) {
  const random = randomStream(seed, 'texts');
  return Array.from({ length: 500 }, () => {
    const own = randomIndex(random, classes);
    const word = () => `c${random() < clarity ? own : randomIndex(random, classes)}w${randomIndex(random, 15)}`;
    return { text: Array.from({ length: 5 }, word).join(' '), truth: `class${own}` };
  });
}

function scores(seed, chanceAt) {
  const random = randomStream(seed, 'scores');
  return Array.from({ length: 1000 }, () => random()).map((score) => ({
    score,
    truth: random() < chanceAt(score) ? 'yes' : 'no',
  }));
}

const given = (rows, count) => rows.map((row, at) => ({ ...row, label: at < count ? row.truth : '' }));

describe('with no slip, few labels are doubted, though the rule contradicts many', () => {
  test.each([
    ['two classes that overlap', (seed) => texts(seed, 2, 0.35), { text: 'text' }],
    ['six classes that overlap', (seed) => texts(seed, 6, 0.35), { text: 'text' }],
    ['a weak score', (seed) => scores(seed, (score) => 0.35 + 0.55 * score), { score: 'score' }],
  ])('%s', (_, tableOf, input) => {
    for (const count of [30, 270]) {
      const results = SEEDS.map((seed) => learn(given(tableOf(seed), count), { ...input, label: 'label' }));
      expect(median(results.map(({ doubts }) => doubts.length))).toBeLessThanOrEqual(5);
      if (count > 30) expect(median(results.map(({ contradictions }) => contradictions.length))).toBeGreaterThan(10);
    }
  });

  test('the close calls that it chose itself', async () => {
    const counts = [];
    for (const seed of SEEDS) {
      const { doubts } = await ask(texts(seed, 2, 0.6), { text: 'text', budget: 60, seed }, ({ truth }) => truth);
      counts.push(doubts.length);
    }
    expect(median(counts)).toBeLessThanOrEqual(2);
  });
});

test('a long list of plain slips in a score is not cut short, and gives no chances', () => {
  const rows = scores(1, (score) => Number(score > 0.5));
  const slips = [...rows.keys()].filter((at) => at % 20 === 0);
  const labelled = rows.map(({ score, truth }, at) => ({
    score,
    label: (truth === 'yes') !== slips.includes(at) ? 'yes' : 'no',
  }));
  const { doubts } = learn(labelled, { score: 'score', label: 'label' });
  expect(slips).toEqual(expect.arrayContaining(doubts.map(({ index }) => index)));
  expect(doubts.length).toBeGreaterThanOrEqual(0.9 * slips.length);
  expect(doubts[0]).not.toHaveProperty('chance');
});
