import { type Random, randomIndex, randomStream } from '../../base/math/random.ts';
import { check, type Estimate, type Experiment, estimate, type Findings, type Series } from '../experiment.ts';
import {
  closureError,
  massMidpointError,
  openClosedBayesError,
  openClosedMidpointError,
  powersOfThirdError,
  rankMidpointBound,
  rankMidpointError,
} from './formulas.ts';
import { powersOfThirdTrial, twoSidedClusterTrial } from './hard-cases.ts';
import { openClosedTrial } from './open-closed.ts';
import {
  closure,
  type Distribution,
  type LabelledPoint,
  massMidpoint,
  meanKeyMidpoint,
  posteriorMedian,
  rankMidpoint,
  type ThresholdPredictor,
} from './predictors.ts';

export interface Sampler extends Distribution {
  draw(random: Random): number;
}

export const UNIFORM: Sampler = { draw: (random) => random(), atMost: (x) => x };

/** Equal masses on 1 to `count`. */
export function atoms(count: number): Sampler {
  return { draw: (random) => 1 + randomIndex(random, count), atMost: (x) => x / count, below: (x) => (x - 1) / count };
}

export interface ErrorTrial {
  readonly source: Sampler;
  readonly threshold: number;
  readonly labels: number;
  readonly unlabeled?: number;
  readonly noise?: number;
  readonly runs: number;
}

type Learn = (sample: LabelledPoint[], pool: number[], random: Random) => ThresholdPredictor;

const TEST_POINTS = 40;

/** The expected error of a rule, from fresh samples and fresh test points. */
export function simulateError(
  { source, threshold, labels, unlabeled = 0, noise = 0, runs }: ErrorTrial,
  random: Random,
  learn: Learn,
): Estimate {
  const draws = (count: number): number[] => Array.from({ length: count }, () => source.draw(random));
  return estimate(runs, () => {
    const sample = draws(labels).map((x) => ({ x, positive: x <= threshold !== random() < noise }));
    const predict = learn(sample, draws(unlabeled), random);
    return draws(TEST_POINTS).filter((x) => predict(x) !== x <= threshold).length / TEST_POINTS;
  });
}

function limits(seed: number): Findings {
  const random = randomStream(seed, 'limits');
  const sizes = [2, 5, 10, 20, 50, 100];
  const runs = 12_000;
  const cases = [
    {
      name: 'distribution known: mass midpoint',
      theorem: 'Theorem 2, mass midpoint',
      limit: 1 / 2,
      formula: (m: number) => massMidpointError(m, 0),
      simulate: (m: number) =>
        simulateError({ source: UNIFORM, threshold: 0, labels: m, runs }, random, (sample) =>
          massMidpoint(sample, UNIFORM, random),
        ),
    },
    {
      name: 'unknown: the best rule',
      theorem: 'Theorem 1, Bayes rule for open/closed',
      limit: Math.exp(-0.5),
      formula: (m: number) => openClosedBayesError(m),
      simulate: (m: number) => estimate(runs, () => openClosedTrial(m, random)),
    },
    {
      name: 'unknown: geometric midpoint',
      theorem: 'Theorem 3, powers of 1/3',
      limit: 1,
      formula: (m: number) => powersOfThirdError(m, 100),
      simulate: (m: number) => estimate(runs, () => powersOfThirdTrial(m, 100, random)),
    },
  ].map((one) => ({ ...one, found: sizes.map(one.simulate) }));
  const fine = [2, 3, 4, 5, 7, 10, 14, 20, 30, 50, 70, 100, 200, 500];
  const series = cases.flatMap(({ name, limit, formula, found }): Series[] => [
    { name, style: 'dashed', points: [2, 500].map((m) => [m, limit]) },
    { name, style: 'line', points: fine.map((m) => [m, m * formula(m)]) },
    { name, style: 'dots', points: sizes.map((m, at) => [m, m * found[at].simulated]) },
  ]);
  return {
    checks: cases.flatMap(({ theorem, formula, found }) =>
      sizes.map((m, at) => check(`${theorem}, m = ${m}`, found[at], 'equals', formula(m))),
    ),
    chart: {
      title: 'What knowing the distribution is worth',
      caption:
        'Each rule on its hard case. Lines are exact, dots are simulated, and the dashed limits are 1/2, 1/√e and 1.',
      x: { label: 'labels m', log: true },
      y: { label: 'm × error' },
      series,
    },
  };
}

function poolSize(seed: number): Findings {
  const random = randomStream(seed, 'pool');
  const labels = 10;
  const pools = [1, 3, 10, 30, 100];
  const found = pools.map((unlabeled) =>
    simulateError({ source: UNIFORM, threshold: 0.5, labels, unlabeled, runs: 10_000 }, random, rankMidpoint),
  );
  const fine = [1, 2, 3, 5, 7, 10, 15, 20, 30, 50, 100, 200, 500];
  const series: Series[] = [
    { name: 'no unlabeled points: 1/(m + 1)', style: 'dashed', points: fine.map((u) => [u, 1 / (labels + 1)]) },
    { name: 'distribution known: 1/(2m + 2)', style: 'dashed', points: fine.map((u) => [u, 1 / (2 * labels + 2)]) },
    { name: 'rank midpoint', style: 'line', points: fine.map((u) => [u, rankMidpointBound(labels, u)]) },
    { name: 'rank midpoint', style: 'dots', points: pools.map((u, at) => [u, found[at].simulated]) },
  ];
  return {
    checks: pools.map((u, at) =>
      check(`Rank midpoint, m = 10, u = ${u}`, found[at], 'equals', rankMidpointError(labels, u, 0.5)),
    ),
    chart: {
      title: 'Error against pool size',
      caption:
        'With ten labels. The line is the bound W(m, u) and the dots are simulated. A pool ten times the labels earns nearly all of the factor 2.',
      x: { label: 'unlabeled points u', log: true },
      y: { label: 'error' },
      series,
    },
  };
}

function variants(seed: number): Findings {
  const random = randomStream(seed, 'variants');
  const runs = 20_000;
  const smooth = { source: UNIFORM, threshold: 0.1, labels: 10, runs };
  const tied = { source: atoms(6), threshold: 3, labels: 10, runs };
  const closedTargets = estimate(runs, () => openClosedTrial(20, random, { closedTargets: true }));
  const noisy = { source: UNIFORM, threshold: 0.5, labels: 50, unlabeled: 200, runs: 1500 };
  const median = (noise: number): Estimate =>
    simulateError({ ...noisy, noise }, random, (sample, pool) => posteriorMedian(sample, pool, noise, random));
  const errorOf = (trial: ErrorTrial, rule: typeof massMidpoint): Estimate =>
    simulateError(trial, random, (sample) => rule(sample, trial.source, random));
  const byRank = (trial: ErrorTrial): Estimate => simulateError(trial, random, rankMidpoint);
  const noiseFree = rankMidpointError(50, 200, 0.5);
  const checks = [
    check('Closure, m = 10, t = 0.1', errorOf(smooth, closure), 'equals', closureError(10, 0.1)),
    check('Coin in the gap, m = 10, t = 0.1', byRank(smooth), 'equals', rankMidpointError(10, 0, 0.1)),
    check('Mass midpoint, m = 10, t = 0.1', errorOf(smooth, massMidpoint), 'equals', massMidpointError(10, 0.1)),
    check('Mass midpoint on six atoms', errorOf(tied, massMidpoint), 'equals', massMidpointError(10, 0.5)),
    check('Mean-key midpoint on six atoms', errorOf(tied, meanKeyMidpoint), 'at most', 1 / 22),
    check(
      'Rank midpoint on six atoms, u = 10',
      byRank({ ...tied, unlabeled: 10 }),
      'equals',
      rankMidpointError(10, 10, 0.5),
    ),
    check(
      'Geometric midpoint for open/closed, m = 10',
      estimate(runs, () => openClosedTrial(10, random, { rule: 'midpoint' })),
      'equals',
      openClosedMidpointError(10),
    ),
    check('Lemma 4, closed targets only, m = 20', closedTargets, 'at least', openClosedBayesError(20) - 21 / 20 ** 3),
    check(
      'Geometric midpoint on a two-sided cluster, m = 10, against 1.4/(m + 1)',
      estimate(runs, () => twoSidedClusterTrial(10, 300, random)),
      'at least',
      1.4 / 11,
    ),
    check('Posterior median without noise, m = 50, u = 200', median(0), 'equals', noiseFree),
    check('Posterior median with 10% flipped, against no noise', median(0.1), 'at least', noiseFree),
  ];
  return { checks };
}

export const THRESHOLD_EXPERIMENTS: readonly Experiment[] = [
  { title: 'Thresholds: the three theorems', run: limits },
  { title: 'Thresholds: a pool for a distribution', run: poolSize },
  { title: 'Thresholds: baselines, ties and noise', run: variants },
];
