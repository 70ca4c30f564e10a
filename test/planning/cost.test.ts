import { expect, test } from 'vitest';
import { leastPassing } from '../../src/base/math/binomial.ts';
import { randomStream } from '../../src/base/math/random.ts';
import { fewestDraws, ShareTest } from '../../src/certify/audit/betting.ts';
import { BOLD_BETS, STEADY_BETS } from '../../src/certify/planning/bets.ts';
import { auditCost, discount } from '../../src/certify/planning/cost.ts';
import { forecastOf } from '../../src/certify/planning/forecast.ts';
import { weigher } from '../../src/certify/planning/weights.ts';

const DELTA = 0.045;
const ROWS = 1e9;
const drawsToPass = (missRate, bets = STEADY_BETS) =>
  auditCost({
    bets,
    delta: DELTA,
    level: 0.95,
    strata: [{ weight: 1, rows: ROWS, misses: missRate * ROWS, neutrals: 0 }],
    slack: (0.05 - missRate) * ROWS,
  }).draws;

test('one bet that stakes everything on a flawless rule needs ln(1/δ)/ln(1/T) draws', () => {
  expect(Math.abs(drawsToPass(0, [[1, 1]]) - Math.log(DELTA) / Math.log(0.95))).toBeLessThanOrEqual(1);
});

test('for a flawless rule the estimate is what the test itself takes', () => {
  const taken = fewestDraws(0.95, { bets: BOLD_BETS, delta: DELTA, rows: Infinity });
  expect(Math.abs(drawsToPass(0, BOLD_BETS) - taken)).toBeLessThanOrEqual(1);
});

test.each([0.01, 0.02, 0.03])('at a miss rate of %f the estimate is near the mean of simulated audits', (missRate) => {
  const random = randomStream('cost', missRate);
  let draws = 0;
  for (let run = 0; run < 400; run++) {
    const audit = new ShareTest(0.95, { bets: STEADY_BETS, delta: DELTA, rows: Infinity });
    while (!audit.passed) audit.add(random() < missRate ? 0 : 1);
    draws += audit.draws / 400;
  }
  expect(Math.abs(Math.log(drawsToPass(missRate) / draws))).toBeLessThan(0.25);
});

test('with weights and mending, the estimate is near the mean of simulated audits of a table', () => {
  const strata = [
    { weight: 8, rows: 300, misses: 120, neutrals: 0 },
    { weight: 1, rows: 2700, misses: 60, neutrals: 0 },
  ];
  const rows = strata.flatMap(({ weight, rows, misses }) =>
    Array.from({ length: rows }, (_, at) => ({ weight, isMiss: at < misses })),
  );
  const design = { bets: STEADY_BETS, delta: DELTA, rows: 3000, weight: 5100 };
  const random = randomStream('mending');
  let draws = 0;
  for (let run = 0; run < 40; run++) {
    const order = rows
      .map((row) => ({ ...row, time: -Math.log(random()) / row.weight }))
      .sort((a, b) => a.time - b.time);
    const hasPassed = (count) => {
      const drawn = order.slice(0, count);
      const mended = drawn.filter(({ isMiss }) => isMiss).length;
      const test = new ShareTest(0.95, { ...design, known: { hits: mended, misses: -mended } });
      for (const { isMiss, weight } of drawn) test.add(isMiss ? 0 : 1, weight);
      return test.passed;
    };
    draws += leastPassing(1, hasPassed) / 40;
  }
  const estimate = auditCost({
    bets: STEADY_BETS,
    delta: DELTA,
    level: 0.95,
    strata,
    slack: 150 - 180,
    mends: true,
  }).draws;
  expect(Math.abs(Math.log(estimate / draws))).toBeLessThan(0.25);
});

test('a rule that is no better than its target never passes', () => {
  expect(drawsToPass(0.05)).toBe(Infinity);
});

/** A twentieth of 4,000 rows are close calls with this chance of a miss, and the rest are nearly sure. */
function profile(closeMiss, surplus = undefined) {
  const risks = Array.from({ length: 400 }, (_, row) => (row < 20 ? closeMiss : 0.002)).map((miss, row) => ({
    row,
    hit: 1 - miss,
    miss,
  }));
  return { target: { metric: 'accuracy', target: 0.95 }, risks, scale: 10, surplus };
}
const FIXED_RULE = { delta: DELTA, labels: undefined, errorFactor: 1 };

test('close calls are drawn more often where the misses crowd among them, and not for a flawless rule', () => {
  const weightsUnder = (closeMiss) =>
    [closeMiss, 0.002].map(weigher(forecastOf([profile(closeMiss)], FIXED_RULE).weighting));
  expect(weightsUnder(0.5)[0]).toBeGreaterThan(1);
  expect([weightsUnder(0.5)[1], ...weightsUnder(0.002)]).toEqual([1, 1, 1]);
});

test('a table that no rule can certify is reached by answering its likeliest misses', () => {
  expect(forecastOf([profile(1)], FIXED_RULE).labels).toBe(Infinity);
  const { labels } = forecastOf([profile(1, 0)], FIXED_RULE);
  expect(labels).toBeGreaterThan(100);
  expect(labels).toBeLessThan(350);
});

test('a learner with few labels is worth teaching first, and one with many is not', () => {
  const questionsWith = (labels) => forecastOf([profile(0.7)], { ...FIXED_RULE, labels }).questions;
  expect(questionsWith(20)).toBeGreaterThan(0);
  expect(questionsWith(100_000)).toBe(0);
});

test('with no optimism, a count of no misses is not discounted', () => {
  expect([discount(0, 0), discount(0, 1), discount(4, 2)]).toEqual([1, 0, Math.exp(-1)]);
});
