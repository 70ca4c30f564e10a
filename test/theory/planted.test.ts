import { describe, expect, test } from 'vitest';
import { randomStream } from '../../src/base/math/random.ts';
import { ask, learn, predict } from '../../src/index.ts';
import { findCover } from '../../src/papers/disjunctions/methods/cover.ts';
import { disjunction } from '../../src/papers/disjunctions/methods/hypothesis.ts';
import { learnByNeighbour, warmUpLength } from '../../src/papers/disjunctions/methods/neighbour.ts';
import { NoisyBisection } from '../../src/papers/disjunctions/methods/noisy-bisect.ts';
import { learnByNoisyNeighbour } from '../../src/papers/disjunctions/methods/noisy-neighbour.ts';
import { RowGraph } from '../../src/papers/disjunctions/methods/row-graph.ts';
import { PLANTED } from '../../src/papers/disjunctions/planted.ts';
import { ACCURACY, goalFor, PlantedTrial } from '../../src/papers/disjunctions/planted-trial.ts';
import { disjunctionBaselines, plantedTable } from '../../src/theory.ts';

const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];
const errorOn = (rows, rule) => rows.filter((row) => predict(rule, row) !== row.truth).length / rows.length;

describe.each([
  { name: 'A', baselines: [2281, 5917, 545], cover: 5, neighbour: [5, 112], unwarmed: [4, 111], bisect: [4, 76] },
  { name: 'B', baselines: [2281, 5917, 545], cover: 44, neighbour: [44, 116], unwarmed: [18, 172], bisect: [11, 104] },
  { name: 'C', baselines: [2281, 5917, 98], neighbour: [53, 193], unwarmed: [23, 271], bisect: [28, 121] },
  {
    name: 'D',
    baselines: [2281, 4041, 967],
    cover: 4078,
    neighbour: [4078, 4150],
    unwarmed: [34, 264],
    bisect: [29, 141],
  },
])('the reference label counts on setting $name', (reference) => {
  const goal = goalFor(PLANTED[reference.name]);
  const trials = Array.from({ length: 7 }, (_, seed) => new PlantedTrial(PLANTED[reference.name], 20_000, seed));
  const expectWithin = (factor, measure, value, runs = trials) => {
    const found = median(runs.map(measure));
    expect(found).toBeLessThanOrEqual(value * factor);
    expect(found).toBeGreaterThanOrEqual(value / factor);
  };

  test('the supervised baselines', () => {
    ['elimination', 'winnow', 'seenPositive'].forEach((name, at) => {
      expectWithin(
        at === 2 ? 3 : 1.5,
        (trial) => trial.labelsFor(disjunctionBaselines[name]),
        reference.baselines[at],
        trials.slice(0, 3),
      );
    });
  });

  test.runIf(reference.cover)('Algorithm 1', () => {
    const errors = trials.map((trial) => {
      const { signs } = findCover(trial.graph, trial.examples.slice(0, Math.ceil(reference.cover * 1.5)), {
        nodeLimit: 300,
      });
      return signs ? trial.errorOf(disjunction(signs)) : 1;
    });
    expect(median(errors)).toBeLessThanOrEqual(0.05);
  });

  test.each(['neighbour', 'unwarmed'])('Algorithm 2: %s', (variant) => {
    const warmUp = variant === 'neighbour' ? warmUpLength(goal.nonIndicators, goal.rarestShare, goal.delta) : 0;
    const run = ({ graph, examples }, labels) =>
      learnByNeighbour(graph, examples.slice(0, labels), { ...ACCURACY, warmUp });
    const [first, stop] = reference[variant];
    const stops = trials.map((trial) => run(trial).labelsRead);
    expect(median(stops)).toBeLessThanOrEqual(1.5 * stop);
    expect(Math.min(...stops)).toBeGreaterThanOrEqual(warmUp + 72);
    expect(median(trials.map((trial) => trial.errorOf(run(trial, 2 * first).hypothesis)))).toBeLessThanOrEqual(0.05);
  });

  test('Algorithm 3', () => {
    const runs = trials.map((trial) => trial.bisect(true));
    expectWithin(1.5, ({ first }) => first, reference.bisect[0], runs);
    expectWithin(1.5, ({ stop }) => stop, reference.bisect[1], runs);
  });
});

test('the naive rule fails where a non-indicator is seen with one label only', () => {
  const rows = [{ tokens: [0, 1], positive: true }, { tokens: [2], positive: false }, { tokens: [1, 2] }];
  expect(disjunctionBaselines.naive(rows, 3)([2])).toBe(true);
  expect(disjunctionBaselines.naive([...rows, { tokens: [1, 2], positive: false }], 3)([2])).toBe(false);
});

describe('with a tenth of the labels flipped', () => {
  const tables = [0, 1, 2].map((seed) => plantedTable(PLANTED.noisy, 30_000, seed));
  const fresh = plantedTable(PLANTED.noisy, 2000, 99);
  const withLabels = (rows, count) => rows.map((row, at) => (at < count ? row : { ...row, label: '' }));
  const options = { text: 'text', label: 'label', noise: 0.1 };

  test.each([
    ['cover', 519],
    ['neighbour', 2219],
  ])('%s is right at its reference count of %i labels', (method, count) => {
    expect(
      median(tables.map((rows) => errorOn(fresh, learn(withLabels(rows, count), { ...options, method }).rule))),
    ).toBe(0);
  });

  test.each(['cover', 'neighbour'])('%s reports the labels that it lacks, and passes with enough', (method) => {
    const few = learn(withLabels(tables[0], 100), { ...options, method });
    expect(few.labelsLacking).toBeGreaterThan(300);
    expect(few.warnings.join()).toContain('lacks at least');
    expect(learn(withLabels(tables[0], 8000), { ...options, method })).toMatchObject({
      stopReason: 'stopping-rule',
      labelsLacking: 0,
    });
  });

  test('bisect is right within 1.5 times its reference count, with no row set aside', async () => {
    const { rule, labelsUsed, stopReason, warnings } = await ask(
      tables[0],
      { text: 'text', method: 'bisect', noise: 0.1 },
      (row) => row.label,
    );
    expect([errorOn(fresh, rule), stopReason]).toEqual([0, 'stopping-rule']);
    expect(warnings.join()).not.toContain('too rare to vote on');
    expect(labelsUsed).toBeLessThan(1.5 * 453);
  });

  test('flipped labels break the noise-free algorithm, and understated noise kills indicators', () => {
    expect(() => learn(tables[0], { text: 'text', label: 'label', method: 'cover' })).toThrow('does not suit');
    const { graph, examples } = new PlantedTrial(PLANTED.noisy, 3000, 0);
    const deadIndicators = (noise) => {
      learnByNoisyNeighbour(graph, examples.slice(0, 1200), { ...ACCURACY, noise });
      return graph.dead.slice(0, 200).filter(Boolean).length;
    };
    expect(deadIndicators(0.1)).toBe(0);
    expect(deadIndicators(0.0001)).toBeGreaterThan(0);
  });

  test('a pair seen in one row is set aside, not voted on', () => {
    const rows = [...Array(30).fill([0]), ...Array(30).fill([1]), [0, 1]];
    const graph = RowGraph.of(rows, 2);
    const { asking } = new NoisyBisection(graph, { ...ACCURACY, noise: 0.1, random: randomStream(0) });
    for (let step = asking.next(); !step.done; )
      step = asking.next({ row: step.value.row, sign: step.value.row < 30 ? 1 : -1 });
    expect([graph.setAside.indexOf(1), [...graph.dead]]).toEqual([60, [0, 0]]);
  });
});
