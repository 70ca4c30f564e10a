import { describe, expect, test } from 'vitest';
import { randomStream } from '../../src/base/math/random.ts';
import { agrees, estimate } from '../../src/papers/experiment.ts';
import { atoms, simulateError, UNIFORM } from '../../src/papers/thresholds/experiments.ts';
import * as formulas from '../../src/papers/thresholds/formulas.ts';
import { powersOfThirdTrial, twoSidedClusterTrial } from '../../src/papers/thresholds/hard-cases.ts';
import { openClosedBayesRule, openClosedTrial } from '../../src/papers/thresholds/open-closed.ts';
import * as rules from '../../src/papers/thresholds/predictors.ts';

const { massMidpointError: E, rankMidpointBound: W, openClosedBayesError: B } = formulas;
const stream = () => randomStream(expect.getState().currentTestName);

/** Within four standard errors, those of a simulated reference value included. */
function expectNear({ simulated, standardError }, value, itsError = 0, scale = 1) {
  expect(Math.abs(scale * simulated - value)).toBeLessThanOrEqual(4 * Math.hypot(scale * standardError, itsError));
}

/** The share of coins, on an even grid, for which a predictor says positive. */
const chanceOf = (build, x) =>
  Array.from({ length: 120 }, (_, at) => build(() => (at + 0.5) / 120)(x)).filter(Boolean).length / 120;

describe('reference values', () => {
  test.each([
    [
      'massMidpointError',
      [
        [1, 0.5, 0.125],
        [2, 0.25, 0.11458333],
        [5, 0.1, 0.06089183],
        [10, 0, 0.04545455],
        [10, 0.1, 0.03509494],
        [10, 0.5, 0.04541016],
        [100, 0.01, 0.00379998],
      ],
    ],
    [
      'rankMidpointBound',
      [
        [1, 1, 1 / 3],
        [2, 2, 7 / 30],
        [5, 5, 0.11327561],
        [10, 0, 1 / 11],
        [10, 10, 0.06123649],
        [10, 20, 0.05510586],
        [10, 100, 0.04781356],
        [100, 100, 0.00660795],
        [100, 1000, 0.00518837],
      ],
    ],
    [
      'rankMidpointError',
      [
        [1, 0, 0.5, 0.375],
        [1, 1, 0.5, 0.25],
        [2, 2, 0.5, 0.19791667],
        [2, 50, 0.5, 0.13028612],
        [5, 5, 0.5, 0.11082822],
        [10, 10, 0.5, 0.06119253],
        [10, 100, 0.5, 0.04776917],
      ],
    ],
    [
      'openClosedBayesError',
      [
        [1, 0.203125],
        [2, 0.16468641],
        [5, 0.09134005],
        [10, 0.05209543],
        [100, 0.00596672],
        [2, 1, 0.10872396],
        [10, 1, 0.04595351],
        [10, 2, 0.0236214],
      ],
    ],
    [
      'openClosedInformedError',
      [
        [1, 1 / 6],
        [5, 0.08716757],
        [10, 0.05091532],
        [100, 0.00595348],
      ],
    ],
    [
      'openClosedMidpointError',
      [
        [1, 0.22916667],
        [10, 0.05643573],
        [100, 0.00641614],
      ],
    ],
    [
      'powersOfThirdError',
      [
        [1, 2, 1 / 4],
        [2, 2, 13 / 64],
        [3, 2, 1 / 6],
        [3, 4, 51 / 256],
        [10, 10, 0.08595275],
        [100, 10, 0.00940932],
        [100, 20, 0.00965307],
      ],
    ],
  ])('%s', (name, cases) => {
    const formula = new Map(Object.entries(formulas)).get(name);
    for (const values of cases) expect(formula(...values.slice(0, -1)), `${values}`).toBeCloseTo(values.at(-1), 7);
  });

  test('Theorem 1: m·B tends to 1/√e, and the bound passes 1/(2m + 2) at m = 15', () => {
    expect(1000 * B(1000)).toBeCloseTo(0.60552933, 7);
    expect(1e6 * B(1e6)).toBeCloseTo(0.60652966, 7);
    const firstOver = (bound) => [...Array(30).keys()].find((m) => m > 0 && bound(m) > 1 / (2 * m + 2));
    expect([firstOver(formulas.supervisedLowerBound), firstOver(B)]).toEqual([15, 3]);
  });

  test('the rank midpoint on six atoms', () => {
    const random = stream();
    const setting = { source: atoms(6), threshold: 3, labels: 10, unlabeled: 10, runs: 10_000 };
    expectNear(
      simulateError(setting, random, (sample, pool) => rules.rankMidpoint(sample, pool, random)),
      0.06119253,
    );
  });

  test.each([
    [10, 300, 1.483],
    [20, 600, 1.491],
  ])('the two-sided cluster, m = %i', (m, depth, value) => {
    const random = stream();
    expectNear(
      estimate(20_000, () => twoSidedClusterTrial(m, depth, random)),
      value,
      0.005,
      m + 1,
    );
  });

  test('the mean key on two equal atoms', () => {
    const errors = [0, 1, 2].map((threshold) =>
      [
        [1, 1],
        [1, 2],
        [2, 1],
        [2, 2],
      ].reduce((sum, [seen, x]) => {
        const chance = chanceOf(
          (random) => rules.meanKeyMidpoint([{ x: seen, positive: seen <= threshold }], atoms(2), random),
          x,
        );
        return sum + (x <= threshold ? 1 - chance : chance) / 4;
      }, 0),
    );
    expect(errors).toEqual([3 / 16, 1 / 8, 3 / 16]);
  });

  test.each([
    [0, 0, 0.01049, 0.0001],
    [0.1, 0.1, 0.01828, 0.00022],
    [0.2, 0.2, 0.03401, 0.00041],
    [0.1, 0, 0.01859, 0.00024],
    [0.2, 0, 0.03609, 0.00048],
  ])('the posterior median with %f flipped, assuming %f', (noise, assumed, value, itsError) => {
    const random = stream();
    const setting = { source: UNIFORM, threshold: 0.5, labels: 50, unlabeled: 499, noise, runs: 1500 };
    expectNear(
      simulateError(setting, random, (sample, pool) => rules.posteriorMedian(sample, pool, assumed, random)),
      value,
      itsError,
    );
  });
});

describe('enumeration', () => {
  /** Every way to label m of n ordered points and test one of the rest, with the first `positives` positive. */
  function* layouts(n, positives) {
    for (let mask = 0; mask < 2 ** n - 1; mask++) {
      const xs = [...Array(n).keys()];
      const sample = xs.filter((x) => (mask >> x) & 1).map((x) => ({ x, positive: x < positives }));
      const rest = xs.filter((x) => !((mask >> x) & 1));
      for (const x of rest) yield { sample, pool: rest.filter((other) => other !== x), x };
    }
  }
  const bothCoins = (build, x) => [0.25, 0.75].map((coin) => build(() => coin)(x));

  test('the rank midpoint has exactly its formula, within W', () => {
    const n = 7;
    const [wrong, cases] = [Array(n).fill(0), Array(n).fill(0)];
    for (const [positives, ways] of [1, 7, 21, 35, 35, 21, 7, 1].entries()) {
      const weight = ways * 0.3 ** positives * 0.7 ** (n - positives);
      for (const { sample, pool, x } of layouts(n, positives)) {
        const said = bothCoins((random) => rules.rankMidpoint(sample, pool, random), x);
        wrong[sample.length] += (weight * said.filter((positive) => positive !== x < positives).length) / 2;
        cases[sample.length] += weight;
      }
    }
    for (let m = 0; m < n; m++) {
      expect(wrong[m] / cases[m]).toBeCloseTo(formulas.rankMidpointError(m, n - m - 1, 0.3), 12);
      expect(wrong[m] / cases[m]).toBeLessThanOrEqual(W(m, n - m - 1));
    }
  });

  test('without noise the posterior median is the rank midpoint, coin included', () => {
    for (let positives = 0; positives <= 6; positives++) {
      for (const { sample, pool, x } of layouts(6, positives)) {
        expect(bothCoins((random) => rules.posteriorMedian(sample, pool, 0, random), x)).toEqual(
          bothCoins((random) => rules.rankMidpoint(sample, pool, random), x),
        );
      }
    }
  });

  test('the closure has its formula, and refuses labels that no threshold fits', () => {
    expectNear(
      simulateError({ source: UNIFORM, threshold: 0.2, labels: 5, runs: 8000 }, stream(), rules.closure),
      formulas.closureError(5, 0.2),
    );
    expect(() =>
      rules.closure([
        { x: 2, positive: true },
        { x: 2, positive: false },
      ]),
    ).toThrow('No threshold fits');
  });

  test('Lemma 4: closed targets move the error by at most (m + 1)/m³', () => {
    const random = stream();
    const { simulated, standardError } = estimate(40_000, () => openClosedTrial(20, random, { closedTargets: true }));
    expect(Math.abs(simulated - B(20))).toBeLessThan(21 / 20 ** 3 + 4 * standardError);
  });

  test('Lemmas 5 to 10: with no hit, and with one, the parts add up to the informed error', () => {
    const [m, c, random] = [10, 0.5, stream()];
    const q = c / m;
    expect((1 - q) ** m).toBeGreaterThanOrEqual(Math.exp(-c) * (1 - c ** 2 / m));
    const squares = estimate(20_000, () =>
      [0, ...Array.from({ length: m }, random).sort(), 1].reduce(
        (sum, x, at, xs) => sum + (x - (xs[at - 1] ?? 0)) ** 2,
        0,
      ),
    );
    expectNear(squares, 2 / (m + 2));
    const noHit = (1 - q) ** m * (q / 2 + (1 - q) / (2 * m + 4));
    const oneHit = m * q * (1 - q) ** (m - 1) * (((1 - q) * (m - 1)) / (2 * m * (m + 1)));
    expect(noHit + oneHit).toBeCloseTo(formulas.openClosedInformedError(m), 12);
  });
});

describe('where a plain reading of the paper goes wrong', () => {
  const deterministic = (sample, { atMost, below }) => {
    const [a, b] = rules.gapOf(sample);
    const middle = (Number.isFinite(a) ? atMost(a) : 0) + (Number.isFinite(b) ? below(b) : 1);
    return (x) => below(x) + atMost(x) <= middle + 1e-12;
  };

  test('the worst threshold is at the edge', () => {
    expect([E(1, 0), E(1, 0.5), E(1, 1)]).toEqual([1 / 4, 1 / 8, 1 / 4]);
  });

  test('a deterministic rule for atoms breaks the bound, and the mean key keeps it', () => {
    const xs = [1, 2, 2, 3, 3];
    const distribution = {
      atMost: (x) => xs.filter((y) => y <= x).length / 5,
      below: (x) => xs.filter((y) => y < x).length / 5,
    };
    const errorOf = (chance) =>
      xs
        .flatMap((seen) => xs.map((x) => Math.abs(Number(x <= 2) - chance([{ x: seen, positive: seen <= 2 }], x))))
        .reduce((a, b) => a + b) / 25;
    expect(errorOf((sample, x) => Number(deterministic(sample, distribution)(x)))).toBe(8 / 25);
    expect(
      errorOf((sample, x) => chanceOf((random) => rules.meanKeyMidpoint(sample, distribution, random), x)),
    ).toBeLessThanOrEqual(1 / 4);
  });

  test.each([
    ['random keys', rules.massMidpoint, 0.498],
    ['the mean key', rules.meanKeyMidpoint, 0.462],
    ['a deterministic rule', deterministic, 0.569],
  ])('an atom of mass 1/m at the threshold, with %s', (_, rule, value) => {
    const [m, random] = [200, stream()];
    const below = (x) => x * (1 - 1 / m) + (x > 0.5 ? 1 / m : 0);
    const distribution = { below, atMost: (x) => below(x) + (x === 0.5 ? 1 / m : 0) };
    // Mistakes lie within 0.05 of the threshold, so test points are drawn there and weighted.
    const found = estimate(8000, () => {
      const sample = Array.from({ length: m }, () => (random() < 1 / m ? 0.5 : random())).map((x) => ({
        x,
        positive: x <= 0.5,
      }));
      const predict = rule(sample, distribution, random);
      const near = Array.from({ length: 100 }, (_, at) => 0.45 + (at + random()) / 1000);
      return (near.filter((x) => predict(x) !== x <= 0.5).length / 1000) * (1 - 1 / m) + Number(!predict(0.5)) / m;
    });
    expectNear(found, value, 0.002, m + 1);
  });

  test('keys are drawn for each occurrence, so a lone atom is a coin', () => {
    expect(chanceOf((random) => rules.massMidpoint([], atoms(1), random), 1)).toBe(0.5);
  });

  test('the greatest margin errs more than 1/(m + 1), and the rank midpoint does not use distance', () => {
    const random = stream();
    expect(11 * estimate(5000, () => twoSidedClusterTrial(10, 300, random)).simulated).toBeGreaterThan(1.4);
    const sample = [
      { x: 0, positive: true },
      { x: 1, positive: false },
    ];
    expect(chanceOf((coin) => rules.rankMidpoint(sample, [], coin), 0.001)).toBe(0.5);
  });

  test("without its factor p, Lemma 11 claims more than the Bayes rule's error", () => {
    const [m, q] = [10, 0.2];
    const printed =
      (1 - q) ** m * (q / 2 + (1 - q) / (2 * m + 4)) + (m * q * (1 - q) ** (m - 1) * (m - 1)) / (2 * m * (m + 1));
    expect(printed).toBeCloseTo(0.025298, 6);
    expect(printed).toBeGreaterThan(B(10, 2));
    expect(formulas.openClosedInformedError(10, 2)).toBeLessThanOrEqual(B(10, 2));
  });

  test('the Bayes rule shifts in the end gaps, and uses repeated values', () => {
    const random = stream();
    expectNear(
      estimate(150_000, () => openClosedTrial(2, random)),
      0.16469,
    );
    expectNear(
      estimate(150_000, () => openClosedTrial(2, random, { rule: 'midpoint' })),
      0.18164,
    );
    expect(
      openClosedBayesRule([
        { x: 0.6, positive: false },
        { x: 0.9, positive: false },
      ])(0.35),
    ).toBe(true);
    expect(
      [0.59, 0.6].map(
        openClosedBayesRule([
          { x: 0.6, positive: false },
          { x: 0.6, positive: false },
        ]),
      ),
    ).toEqual([true, false]);
  });

  test('the limit is slow', () => {
    expect([10, 100].map((m) => (m * B(m)).toFixed(3))).toEqual(['0.521', '0.597']);
  });

  test('on exponents, 2,000 powers stay distinct and half are positive', () => {
    const errors = Array.from({ length: 2000 }, (_, at) => powersOfThirdTrial(1, 2000, () => (at + 0.5) / 2000));
    expect(3 ** -679).toBe(0);
    expect(new Set(errors.slice(0, 1000)).size).toBe(1000);
    expect(errors.filter((error) => error === 0.5)).toHaveLength(1000);
  });

  test('with θ = 3^−(n/2 + 1), big integers give the formula and the trial', () => {
    const [m, n] = [3, 6];
    const value = (exponent) => 3n ** BigInt(n - exponent);
    const points = Array.from({ length: n }, (_, at) => value(at + 1));
    const isPositive = (x) => x <= value(n / 2 + 1);
    let total = 0;
    for (let code = 0; code < n ** m; code++) {
      const picks = [0, 1, 2].map((digit) => Math.floor(code / n ** digit) % n);
      const sample = picks.map((pick) => points[pick]);
      const a = points.find((x) => sample.includes(x) && isPositive(x)) ?? 0n;
      const b = points.findLast((x) => sample.includes(x) && !isPositive(x)) ?? value(0);
      const error = points.filter((x) => 2n * x <= a + b !== isPositive(x)).length / n;
      expect(powersOfThirdTrial(m, n / m, () => (picks.pop() + 0.5) / n)).toBe(error);
      total += error / n ** m;
    }
    expect(total).toBeCloseTo(formulas.powersOfThirdError(m, n / m), 12);
  });

  test('noise weights do not underflow, and a gap with no unlabeled point counts', () => {
    const sample = Array.from({ length: 4000 }, (_, x) => ({ x, positive: x < 2000 !== (x % 10 === 5) }));
    expect([1990.5, 2010.5].map(rules.posteriorMedian(sample, [], 0.1, stream()))).toEqual([true, false]);
  });

  test('the exact formula, which replaces the appendix, is the integral for one label', () => {
    for (const t of [0.1, 0.3, 0.8]) {
      const xs = Array.from({ length: 10_000 }, (_, at) => (at + 0.5) / 10_000);
      expect(xs.reduce((sum, x) => sum + Math.abs((x <= t ? (x + 1) / 2 : x / 2) - t), 0) / 10_000).toBeCloseTo(
        E(1, t),
        6,
      );
    }
  });
});

test('a check fails when a simulation is off its formula', () => {
  const verdicts = (simulated) =>
    ['equals', 'at most', 'at least'].map((relation) =>
      agrees({ name: '', simulated, standardError: 0.01, relation, formula: 1 }),
    );
  expect([0.9, 1.03, 1.1, Number.NaN].map(verdicts)).toEqual([
    [false, true, false],
    [true, true, true],
    [false, false, true],
    [false, false, false],
  ]);
});
