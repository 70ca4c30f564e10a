// A score may lie anywhere from 0 to 1. Each chance here is exact, since it is summed over every order of a small table.
import { describe, expect, test } from 'vitest';
import { lowerBound, ShareTest } from '../../src/certify/audit/betting.ts';
import { MetricTest } from '../../src/certify/audit/metric-test.ts';
import { TOTAL_BETS, totalOf } from '../../src/certify/audit/total.ts';
import { TableTest } from '../../src/certify/claims/table.ts';
import { BOLD_BETS } from '../../src/certify/planning/bets.ts';

const sum = (numbers) => numbers.reduce((a, b) => a + b, 0);
const shareOf = (scores) => {
  const counted = scores.filter((score) => score !== 'neutral');
  return sum(counted) / counted.length;
};

/** Every distinct order of some rows, with its chance when rows are drawn in proportion to their weights. */
function* orders(rows, drawn = [], chance = 1) {
  if (rows.length === 0) yield { drawn, chance };
  for (const row of new Set(rows)) {
    const share = (row.weight * rows.filter((one) => one === row).length) / sum(rows.map(({ weight }) => weight));
    yield* orders(rows.toSpliced(rows.indexOf(row), 1), [...drawn, row], chance * share);
  }
}

/** Each kind of row is its score, its weight and its count. */
function tableOf(kinds, delta, bets = BOLD_BETS) {
  const rows = kinds.flatMap(([score, weight, count]) => Array(count).fill({ score, weight }));
  const all = [...orders(rows)];
  const weight = sum(rows.map((row) => row.weight));
  const design = { delta, bets, rows: rows.length, weight: weight > rows.length ? weight : undefined };
  return {
    design,
    all,
    scores: rows.map(({ score }) => score),
    chanceOf: (holds) => sum(all.map(({ drawn, chance }) => (holds(drawn) ? chance : 0))),
    setupFor: (drawn, target) => ({
      target,
      design,
      frame: { rows: Int32Array.from(drawn.keys()), weightOf: (row) => drawn[row].weight },
      scoresOf: (row) => [drawn[row].score, drawn[row].score],
    }),
  };
}

const answered = (rows) => new Map(Array.from(rows, (row) => [row, 'any']));
const firstRows = (count) => answered(Array(count).keys());

describe.each([
  [
    'equal weights',
    [
      [0.9, 1, 4],
      [0.4, 1, 2],
      [0.05, 1, 2],
    ],
  ],
  [
    'heavy low scores',
    [
      [0.95, 1, 4],
      [0.5, 1, 2],
      [0.1, 2, 2],
    ],
  ],
  [
    'heavy high scores',
    [
      [0.8, 2, 3],
      [0.6, 1, 2],
      [0.1, 1, 3],
    ],
  ],
  [
    'neutral rows',
    [
      [0.9, 1, 4],
      ['neutral', 1, 2],
      [0.1, 1, 2],
    ],
  ],
])('with %s', (_, kinds) => {
  const DELTA = 0.6;
  const { design, all, scores, chanceOf, setupFor } = tableOf(kinds, DELTA);
  const share = shareOf(scores);

  test.each([0, 0.5, 1])('the bets on the true share are fair, with the anchor at %f', (anchor) => {
    for (const draws of [1, 2, 3]) {
      const wealths = all.map(({ drawn, chance }) => {
        const shareTest = new ShareTest(share, { ...design, anchor });
        for (const { score, weight } of drawn.slice(0, draws)) shareTest.add(score, weight);
        return chance * shareTest.wealth;
      });
      expect(sum(wealths)).toBeCloseTo(1, 10);
    }
  });

  test('a false verdict, and a bound on the wrong side, each have a chance of at most δ', () => {
    const testOf = (drawn, level) => {
      const target = { metric: 'accuracy', target: level };
      const metricTest = new MetricTest(setupFor(drawn, target), DELTA);
      metricTest.advance(firstRows(drawn.length - 1));
      return metricTest;
    };
    const boundsOf = (drawn) => testOf(drawn).claim({ metric: 'accuracy' });
    for (const chance of [
      chanceOf((drawn) => testOf(drawn, share + 1e-6).verdict === 'met'),
      chanceOf((drawn) => testOf(drawn, share).verdict === 'missed'),
      chanceOf((drawn) => boundsOf(drawn).lower > share),
      chanceOf((drawn) => boundsOf(drawn).upper < share),
    ]) {
      expect(chance).toBeGreaterThan(0);
      expect(chance).toBeLessThanOrEqual(DELTA);
    }
  });

  test('a census gives the share as its bound', () => {
    for (const { drawn } of all) {
      const [inOrder, weights] = [drawn.map(({ score }) => score), drawn.map(({ weight }) => weight)];
      expect(lowerBound(inOrder, { ...design, delta: 1e-9 }, weights)).toBe(Math.floor(1e4 * share + 1e-6) / 1e4);
    }
  });

  test('a table whose answered rows are partly put right passes falsely with a chance of at most δ', () => {
    const SETTLED = 0.7;
    const mend = (score) => (score === 'neutral' ? score : score + (1 - score) / 4);
    const passes = (drawn, draws, offset) => {
      const settled = drawn.length;
      const now = drawn.map(({ score }, row) => (row < draws ? mend(score) : score));
      const target = { metric: 'accuracy', target: shareOf([...now, SETTLED]) + offset };
      const scoreOf = (row) => (row === settled ? SETTLED : now[row]);
      const tableTest = new TableTest(setupFor(drawn, target), [settled], { isRowByRow: true, after: () => scoreOf });
      for (let known = 0; known <= draws; known++) tableTest.advance(answered([settled, ...Array(known).keys()]));
      return tableTest.verdict === 'met';
    };
    // The target is set just over whatever the table has come to, which is the worst that any stopping rule could do.
    const chance = chanceOf((drawn) => drawn.some((_, draws) => passes(drawn, draws + 1, 1e-6)));
    expect(chance).toBeGreaterThan(0);
    expect(chance).toBeLessThanOrEqual(DELTA);
    // The corrections must also count in full, or a finished table that meets its target would not pass.
    expect(chanceOf((drawn) => passes(drawn, drawn.length, -1e-6))).toBeCloseTo(1, 10);
  });
});

test('the range of a total misses with a chance of at most δ, and is exact after a census', () => {
  const { design, scores, chanceOf, setupFor } = tableOf(
    [
      [1, 1, 4],
      [0.5, 2, 2],
      [0, 1, 3],
    ],
    0.9,
    TOTAL_BETS,
  );
  const total = sum(scores.map((score) => 2 * score - 1));
  const rangeOf = (drawn, draws) => {
    const metricTest = new MetricTest(setupFor(drawn));
    metricTest.advance(firstRows(draws));
    return totalOf(metricTest, metricTest.setup.scoresOf, {
      ...design,
      delta: draws < drawn.length ? design.delta : 1e-9,
    });
  };
  for (const chance of [
    chanceOf((drawn) => rangeOf(drawn, 5).lower > total),
    chanceOf((drawn) => rangeOf(drawn, 5).upper < total),
  ]) {
    expect(chance).toBeGreaterThan(0);
    expect(chance).toBeLessThanOrEqual(design.delta / 2);
  }
  expect(chanceOf((drawn) => Object.values(rangeOf(drawn, drawn.length)).some((end) => end !== total))).toBe(0);
});
