import { expect, test } from 'vitest';
import { fewestDraws, ShareTest } from '../../src/audit/betting.ts';
import { randomStream } from '../../src/math/random.ts';
import { BOLD_BETS, STEADY_BETS } from '../../src/planning/bets.ts';
import { drawsToPass } from '../../src/planning/cost.ts';
import { forecastOf } from '../../src/planning/forecast.ts';

const DELTA = 0.045;
const prospect = (missRate, bets = STEADY_BETS) => ({
  bets,
  delta: DELTA,
  nullMean: 0.95,
  shortfalls: [[missRate, 0]],
  rows: Infinity,
});

test('one bet that stakes everything on a flawless rule needs ln(1/δ)/ln(1/T) draws', () => {
  expect(drawsToPass(prospect(0, [[1, 1]]))).toBe(Math.ceil(Math.log(DELTA) / Math.log(0.95)));
});

test('for a flawless rule the estimate is what the test itself takes', () => {
  expect(drawsToPass(prospect(0, BOLD_BETS))).toBe(
    fewestDraws(0.95, { bets: BOLD_BETS, delta: DELTA, rows: Infinity }),
  );
});

test.each([0.01, 0.02, 0.03])('at a miss rate of %f the estimate is near the mean of simulated audits', (missRate) => {
  const random = randomStream('cost', missRate);
  let draws = 0;
  for (let run = 0; run < 400; run++) {
    const audit = new ShareTest(0.95, { bets: STEADY_BETS, delta: DELTA, rows: Infinity });
    while (!audit.passed) audit.add(random() < missRate ? 'miss' : 'hit');
    draws += audit.draws / 400;
  }
  expect(Math.abs(Math.log(drawsToPass(prospect(missRate)) / draws))).toBeLessThan(0.25);
});

test('a rule that is no better than its target never passes', () => {
  expect(drawsToPass(prospect(0.05))).toBe(Infinity);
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
  expect(forecastOf([profile(0.5)], FIXED_RULE).closeCalls).toBeGreaterThanOrEqual(20);
  expect(forecastOf([profile(0.002)], FIXED_RULE).closeCalls).toBe(0);
});

test('a table that no rule can certify is reached by answering its likeliest misses', () => {
  expect(forecastOf([profile(1)], FIXED_RULE).labels).toBe(Infinity);
  const { questions, labels } = forecastOf([profile(1, 0)], FIXED_RULE);
  expect(questions).toBeGreaterThan(100);
  expect(labels).toBeLessThan(350);
});

test('a learner with few labels is worth teaching first, and one with many is not', () => {
  const questionsWith = (labels) => forecastOf([profile(0.7)], { ...FIXED_RULE, labels }).questions;
  expect(questionsWith(20)).toBeGreaterThan(0);
  expect(questionsWith(100_000)).toBe(0);
});
