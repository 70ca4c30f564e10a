import { describe, expect, test } from 'vitest';
import { randomIndex, randomStream } from '../../src/base/math/random.ts';
import { ask, describeResult, label, learn, predict } from '../../src/index.ts';
import { curvesGiven } from '../../src/learn/accuracy/curves.ts';

/** Each word is of the row's own topic with the chance `loyalty`, and else of any topic. */
function texts(count, { topics = 2, loyalty = 0.4, words = 30, seed = 0 } = {}) {
  const random = randomStream('estimate', seed);
  return Array.from({ length: count }, () => {
    const topic = randomIndex(random, topics);
    const word = () => `t${random() < loyalty ? topic : randomIndex(random, topics)}w${randomIndex(random, words)}`;
    return { message: Array.from({ length: 6 }, word).join(' '), topic: `topic ${topic}` };
  });
}

/** A fifth of the labels are flipped, so no cut-off is over 80% right. */
function scores(count, seed) {
  const random = randomStream('flips', seed);
  return Array.from({ length: count }, () => {
    const score = random();
    return { score, topic: score > 0.5 !== random() < 0.2 ? 'high' : 'low' };
  });
}

const TEXT = { text: 'message' };
const SEEDS = [0, 1, 2, 3, 4, 5];
const topicOf = ({ topic }) => topic;
const mean = (values) => values.reduce((total, value) => total + value, 0) / values.length;
const accuracyOf = (rule, rows) => mean(rows.map((row) => Number(predict(rule, row) === row.topic)));
const holds = ({ rule, estimate: { lower, upper } }, fresh) =>
  lower <= accuracyOf(rule, fresh) && accuracyOf(rule, fresh) <= upper;
const giving = (rows, isGiven) => rows.map((row, at) => ({ ...row, given: isGiven(row, at) ? row.topic : '' }));

/** The mean distance of the probability from the share that is right, over five bins. */
function gapOf(rows) {
  const sorted = rows.toSorted((a, b) => a.probability - b.probability);
  const bins = [0, 1, 2, 3, 4].map((bin) => sorted.slice((bin * rows.length) / 5, ((bin + 1) * rows.length) / 5));
  return mean(bins.map((bin) => Math.abs(mean(bin.map(({ probability, isRight }) => probability - isRight)))));
}

describe('after chosen labels, the range holds the accuracy on new rows', () => {
  test.each([
    ['texts, from noise to easy', TEXT, (count, seed, at) => texts(count, { loyalty: 0.12 * at, seed })],
    ['many classes', TEXT, (count, seed) => texts(count, { topics: 20, loyalty: 0.5, words: 10, seed })],
    ['noisy scores', { score: 'score' }, scores],
  ])('for %s', async (_, input, table) => {
    let holding = 0;
    for (const seed of SEEDS) {
      const form = 'text' in input && seed % 2 === 1 ? { form: 'model' } : {};
      const result = await ask(
        table(600, seed, seed),
        { ...input, ...form, budget: 100, seed, concurrency: 5 },
        topicOf,
      );
      holding += Number(holds(result, table(2000, 'fresh', seed)));
      expect(result.estimate.upper - result.estimate.lower).toBeLessThan(0.4);
    }
    expect(holding).toBeGreaterThanOrEqual(5);
  });

  test('and beside a certificate', async () => {
    const result = await ask(texts(1000, { loyalty: 0.7 }), { ...TEXT, accuracy: 0.85 }, topicOf);
    expect(result.certificate.verdict).toBe('met');
    expect(holds(result, texts(2000, { loyalty: 0.7, seed: 1 }))).toBe(true);
  });
});

test('a few random rows overrule a learner that is sure and wrong, whatever the chosen rows say', () => {
  const tests = (count, right, isDrawn) =>
    Array.from({ length: count }, (_, at) => ({ sureness: 4, isRight: at < right, isDrawn, isRemote: false }));
  const believed = (all) => curvesGiven(all).reduce((total, { weight, chanceAt }) => total + weight * chanceAt(4), 0);
  expect(believed(tests(16, 4, true))).toBeLessThan(0.4);
  expect(believed([...tests(200, 100, true), ...tests(1000, 1000, false)])).toBeLessThan(0.6);
});

test('an estimate is one line about new rows, with no figure that has no record', async () => {
  const result = await ask(scores(500, 0), { score: 'score', budget: 40 }, topicOf);
  expect(Object.keys(result.estimate)).toEqual(['accuracy', 'lower', 'upper']);
  expect(describeResult(result)).toMatch(/^Estimated accuracy on new rows, .*: about \d+% \(\d+% to \d+%\)\.$/m);
  expect(describeResult(result)).not.toMatch(/commonest|likely to|plausible/i);
});

test('there is none until some random rows have been asked', async () => {
  expect(await ask(texts(300), { ...TEXT, budget: 15 }, topicOf)).not.toHaveProperty('estimate');
});

describe('labels that came with the table', () => {
  const rows = texts(1200, { topics: 4, loyalty: 0.6 });
  const guessed = texts(1200).map((row, at) => ({
    ...row,
    guess: at % 6 === 0 ? `topic ${1 - row.topic.at(-1)}` : row.topic,
  }));

  test.each([
    [
      'the first rows of a sorted table',
      giving(
        rows.toSorted((a, b) => a.topic.localeCompare(b.topic)),
        (_, at) => at < 400,
      ),
      TEXT,
      /% of them/,
    ],
    [
      'the rows that a search found',
      giving(rows, ({ message }) => /\bt0w3\b/.test(message)),
      TEXT,
      /100% of them hold .?t0w3/,
    ],
    [
      'the highest scores',
      giving(scores(1000, 0), ({ score }) => score > 0.9),
      { score: 'score' },
      /"score" of at most/,
    ],
    [
      'only the wrong guesses',
      giving(guessed, (_, at) => at % 30 === 0),
      { ...TEXT, guess: 'guess' },
      /40 of 40 labels differ/,
    ],
  ])('give no estimate, but a reason and a remedy, if they are on %s', (_, table, input, sign) => {
    const result = learn(table, { ...input, label: 'given' });
    expect(result).not.toHaveProperty('estimate');
    const warning = result.warnings.find((one) => one.startsWith('There is no estimate'));
    expect(warning).toMatch(sign);
    expect(warning).toContain('Label some random rows');
  });

  test('give one that holds once random rows have been asked as well', async () => {
    const sorted = giving(
      rows.toSorted((a, b) => a.topic.localeCompare(b.topic)),
      (_, at) => at < 400,
    );
    const result = await ask(sorted, { ...TEXT, label: 'given', budget: 60, concurrency: 10 }, topicOf);
    expect(holds(result, texts(2000, { topics: 4, loyalty: 0.6, seed: 1 }))).toBe(true);
  });

  test.each([
    ['texts', TEXT, (count, seed) => texts(count, { seed })],
    ['scores', { score: 'score' }, scores],
  ])('give one that holds if they are on random %s', (_, input, table) => {
    const results = SEEDS.map((seed) =>
      learn(
        giving(table(600, seed), (_, at) => at < 150),
        { ...input, label: 'given' },
      ),
    );
    expect(
      results.filter((result) => result.estimate && holds(result, table(2000, 'fresh'))).length,
    ).toBeGreaterThanOrEqual(5);
  });
});

describe('a probability is near the share that is right', () => {
  const KINDS = [
    ['two classes', { loyalty: 0.25 }],
    ['many classes', { topics: 20, loyalty: 0.3, words: 2 }],
  ];

  test.each(KINDS)('for a model on new rows, with %s', async (_, kind) => {
    const [gaps, fresh] = [[], texts(1500, { ...kind, seed: 'fresh' })];
    for (const seed of [0, 1, 2]) {
      const { rule } = await ask(
        texts(900, { ...kind, seed }),
        { ...TEXT, form: 'model', budget: 150, concurrency: 10 },
        topicOf,
      );
      gaps.push(
        gapOf(
          fresh.map((row) => ({
            probability: predict(rule, row, { explain: true }).probability,
            isRight: predict(rule, row) === row.topic,
          })),
        ),
      );
    }
    expect(mean(gaps)).toBeLessThan(0.07);
  });

  test('for a labelled table after its audit', async () => {
    const gaps = [];
    for (const seed of SEEDS) {
      const rows = texts(1500, { loyalty: 0.25, seed });
      const options = { ...TEXT, accuracy: 0.65, budget: 400 };
      const { probabilities, predictions, labelledBy } = await label(rows, options, topicOf);
      const all = rows.map(({ topic }, row) => ({
        probability: probabilities[row],
        isRight: predictions[row] === topic,
      }));
      gaps.push(gapOf(all.filter((_, row) => labelledBy[row] === 'fewlabel')));
    }
    expect(mean(gaps)).toBeLessThan(0.07);
  });
});
