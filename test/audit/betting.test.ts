import { expect, test } from 'vitest';
import { randomStream } from '../../src/base/math/random.ts';
import { attemptDelta } from '../../src/certify/audit/account.ts';
import { fewestDraws, lowerBound, ShareTest } from '../../src/certify/audit/betting.ts';
import * as betTables from '../../src/certify/planning/bets.ts';

const { BOLD_BETS, patientBets } = betTables;

const SCORES = { hit: 1, miss: 0, neutral: 'neutral' };

const first = { delta: attemptDelta(1, 0.95), bets: BOLD_BETS, rows: Infinity };

/** Every distinct order of a small table. Each is as likely as any other. */
function* orders(counts, drawn = []) {
  if (Object.values(counts).every((count) => count === 0)) yield drawn;
  for (const [outcome, count] of Object.entries(counts))
    if (count > 0) yield* orders({ ...counts, [outcome]: count - 1 }, [...drawn, SCORES[outcome]]);
}

function passes(outcomes, target, design) {
  const shareTest = new ShareTest(target, design);
  for (const outcome of outcomes) shareTest.add(outcome);
  return shareTest.passed;
}

test.each([
  [{ hit: 10, miss: 5 }, 0.67],
  [{ hit: 7, miss: 8 }, 0.5],
  [{ hit: 5, miss: 2, neutral: 5 }, 0.72],
])('over every order of %j, a target of %f passes with chance at most δ', (counts, target) => {
  const all = [...orders(counts)];
  for (const bets of [BOLD_BETS, patientBets(target, 0.2, 30)]) {
    const chance =
      all.filter((order) => passes(order, target, { delta: 0.2, bets, rows: order.length })).length / all.length;
    expect(chance).toBeLessThanOrEqual(0.2);
    expect(chance).toBeGreaterThan(0);
  }
});

/** The exact chance of passing, when each row is drawn in proportion to its weight. Rows are [outcome, weight, count]. */
function chanceToPass(rows, target, design, drawn = []) {
  const shareTest = new ShareTest(target, design);
  for (const [outcome, weight] of drawn) shareTest.add(outcome, weight);
  if (shareTest.passed) return 1;
  const total = rows.reduce((sum, [, weight, count]) => sum + weight * count, 0);
  return rows.reduce((chance, row) => {
    const [outcome, weight, count] = row;
    if (count === 0) return chance;
    const rest = rows.map((other) => (other === row ? [outcome, weight, count - 1] : other));
    return chance + ((weight * count) / total) * chanceToPass(rest, target, design, [...drawn, row]);
  }, 0);
}

test.each([0, 1, 2, 3])(
  'with weighted draws and %i of 3 misses among the heavy rows, it passes with chance at most δ',
  (heavy) => {
    const rows = [
      [0, 4, heavy],
      [1, 4, 3 - heavy],
      [0, 1, 3 - heavy],
      [1, 1, 5 + heavy],
    ];
    const chance = chanceToPass(rows, 0.73, { delta: 0.3, bets: BOLD_BETS, rows: 11, weight: 20 });
    expect(chance).toBeGreaterThan(0);
    expect(chance).toBeLessThanOrEqual(0.3);
  },
);

test('a census settles the matter, even right on the target, but not over no rows', () => {
  for (const order of orders({ hit: 9, miss: 1 }))
    expect(lowerBound(order, { ...first, delta: 1e-9, rows: 10 })).toBe(0.9);
  expect(passes(['neutral', 'neutral'], 0.5, { ...first, rows: 2 })).toBe(false);
});

test('a flawless rule takes at most 35, 72 and 365 labels, and no fewer than the exact binomial', () => {
  [
    [0.9, 29, 35],
    [0.95, 59, 72],
    [0.99, 299, 365],
  ].forEach(([target, least, most]) => {
    expect(fewestDraws(target, first)).toBeGreaterThanOrEqual(least);
    expect(fewestDraws(target, first)).toBeLessThanOrEqual(most);
  });
});

test('a 98% rule passes 95% within 500 labels with chance over 0.8', () => {
  const wealth = (hits, misses) =>
    BOLD_BETS.reduce((sum, [f, weight]) => sum + weight * (1 - f + f / 0.95) ** hits * (1 - f) ** misses, 0);
  const shareTest = new ShareTest(0.95, first);
  for (const outcome of [1, 0, 1]) shareTest.add(outcome);
  expect(shareTest.wealth).toBeCloseTo(wealth(2, 1), 12);
  let waiting = [1];
  for (let draws = 1; draws <= 500; draws++) {
    const before = waiting;
    waiting = [...before, 0].map((chance, misses) =>
      wealth(draws - misses, misses) >= 1 / first.delta ? 0 : 0.98 * chance + 0.02 * (before[misses - 1] ?? 0),
    );
  }
  expect(1 - waiting.reduce((a, b) => a + b)).toBeGreaterThan(0.8);
});

/** Every table that is exported, so that a new one cannot be left out. One that is made to measure is tried at its extremes. */
const ALL_BETS = Object.entries(betTables).flatMap(([name, bets]) =>
  typeof bets === 'function'
    ? [
        [0.9, 0.09, 380],
        [0.999, 1e-6, 1],
        [0.5, 0.4, 1e6],
      ].map((given) => [`${name}(${given})`, bets(...given)])
    : [[name, bets]],
);

test.each(ALL_BETS)('%s has weights that sum to 1, and stakes no more than it has', (_, bets) => {
  expect(bets.reduce((sum, [, weight]) => sum + weight, 0)).toBeCloseTo(1, 12);
  expect(Math.min(...bets.flat())).toBeGreaterThan(0);
  expect(Math.max(...bets.flat())).toBeLessThanOrEqual(1);
});

/**
 * The exact chance that draws from a population, whose share is right on the target, ever pass. The wealth depends only on
 * the counts, so one test stands for all the orders with so many misses.
 */
function chanceOnTarget(target, design, draws) {
  let [waiting, passed] = [new Map([[0, { shareTest: new ShareTest(target, design), chance: 1 }]]), 0];
  for (let draw = 0; draw < draws; draw++) {
    const next = new Map();
    for (const { shareTest: before, chance } of waiting.values()) {
      for (const [outcome, share] of [
        [1, target],
        [0, 1 - target],
      ]) {
        const shareTest = Object.assign(new ShareTest(target, design), before, { stakes: [...before.stakes] });
        shareTest.add(outcome);
        const { misses } = shareTest;
        if (shareTest.passed) passed += chance * share;
        else if (chance > 1e-12)
          next.set(misses, { shareTest, chance: chance * share + (next.get(misses)?.chance ?? 0) });
      }
    }
    waiting = next;
  }
  return passed;
}

test.each(
  ALL_BETS.filter(([, bets]) => bets === BOLD_BETS || bets === betTables.STEADY_BETS).concat([
    ['patientBets', patientBets(0.95, 0.05, 200)],
  ]),
)('with %s, the exact chance of a false pass is within δ, and would not be if δ were a third too large', (_, bets) => {
  const chanceAt = (delta) => chanceOnTarget(0.95, { delta, bets, rows: Infinity }, 1000);
  expect(chanceAt(0.05)).toBeLessThanOrEqual(0.05);
  expect(chanceAt((0.05 * 4) / 3)).toBeGreaterThan(0.05);
});

/** Whether each target from 0.01% up has passed, or still passes after the last draw. */
function scan(outcomes, design, weights, state = 'passed') {
  return Array.from({ length: 10_000 }, (_, step) => {
    const shareTest = new ShareTest((step + 1) / 10_000, design);
    for (const [at, outcome] of outcomes.entries()) shareTest.add(outcome, weights[at]);
    return shareTest[state];
  });
}

test.each([
  ['weights and neutral rows', 8, 0.6],
  ['weights', 8, 0],
  ['neutral rows', 1, 0.6],
])('with %s, the lower bound is where a scan of every target first fails', (_, heavy, neutralShare) => {
  for (let seed = 0; seed < 12; seed++) {
    const random = randomStream(seed, 'bounds');
    const weights = Array.from({ length: 25 }, () => (random() < 0.6 ? heavy : 1));
    const outcomes = weights.map(() => (random() < neutralShare ? 'neutral' : random() < 0.85 ? 1 : 0));
    const weight = heavy > 1 ? weights.reduce((a, b) => a + b) + 15 + 5 * heavy : undefined;
    const design = { delta: 0.3, bets: BOLD_BETS, rows: 45, weight };
    const [peak, atEnd] = ['passed', 'isPassing'].map(
      (state) => scan(outcomes, design, weights, state).indexOf(false) / 10_000,
    );
    expect(lowerBound(outcomes, { ...design, keepsPeak: true }, weights)).toBe(peak);
    // Where a lower target can fail and a higher one pass, any bound between the two is valid.
    const bound = lowerBound(outcomes, design, weights);
    expect([bound >= atEnd, bound <= (heavy > 1 && neutralShare > 0 ? peak : atEnd)]).toEqual([true, true]);
  }
});

test('a lower bound stops at the first target that fails, though higher ones pass', () => {
  const outcomes = Array.from('hnnnhhhhnhnnnhhhhnn', (letter) => (letter === 'h' ? 1 : 'neutral'));
  const weights = Array.from('1113331133113111313', Number);
  const design = { delta: 0.5, bets: BOLD_BETS, rows: 93, weight: 215 };
  const passing = scan(outcomes, design, weights);
  expect(passing.lastIndexOf(true)).toBeGreaterThan(5000);
  expect(passing.indexOf(false)).toBeLessThan(2000);
  expect(lowerBound(outcomes, design, weights)).toBe(passing.indexOf(false) / 10_000);
});

test('the shares of all attempts sum to δ', () => {
  const spent = Array.from({ length: 10_000 }, (_, at) => attemptDelta(at + 1, 0.95)).reduce((a, b) => a + b);
  expect(spent).toBeLessThanOrEqual(0.05);
  expect(spent).toBeCloseTo(0.05, 5);
});
