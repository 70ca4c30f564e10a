import { randomStream } from '../../base/math/random.ts';
import {
  type Check,
  check,
  type Estimate,
  type Experiment,
  estimate,
  type Findings,
  type Series,
} from '../experiment.ts';
import { disjunctionBaselines } from './baselines.ts';
import { bisectLabels, coverLabels, coverPoolSize, neighbourLabels } from './bounds.ts';
import { components, countCompatible, margin } from './compatibility.ts';
import { findHypothesis } from './indicator-graph.ts';
import { findCover } from './methods/cover.ts';
import { disjunction } from './methods/hypothesis.ts';
import { learnByNeighbour, warmUpLength } from './methods/neighbour.ts';
import { learnByNoisyCover } from './methods/noisy-cover.ts';
import { learnByNoisyNeighbour } from './methods/noisy-neighbour.ts';
import { PLANTED, type PlantedSetting, plantedRows } from './planted.ts';
import { ACCURACY, goalFor, PlantedTrial } from './planted-trial.ts';
import { hardFormula, isSatisfiable, reduceSat } from './sat.ts';

const RUNS = 5;

const median = (values: readonly number[]): number => values.toSorted((a, b) => a - b)[values.length >> 1];
const SETTINGS =
  'Each setting is a made-up table whose tokens fall into groups, and each group belongs to one class. A has 4 groups of 500 tokens. ' +
  'B adds 4 tokens that occur in both classes. C has 10 groups of 200, and 10 such tokens, nearly all on positive rows. ' +
  'D has 4 groups of 500 that are linked only as chains, and 3 such tokens.';

const trialsOf = (setting: PlantedSetting, poolSize: number, seed: number): PlantedTrial[] =>
  Array.from({ length: RUNS }, (_, run) => new PlantedTrial(setting, poolSize, seed, run));

/** One series for each name in the results, of its median at each x. */
function medianSeries(xs: readonly number[], resultsAt: (x: number) => Record<string, number>[]): Series[] {
  const results = xs.map(resultsAt);
  return Object.keys(results[0][0]).map((name) => ({
    name,
    style: name.includes('bound') ? 'dashed' : 'joined-dots',
    points: xs.map((x, at) => [x, median(results[at].map((result) => result[name]))]),
  }));
}

function theorems(seed: number): Findings {
  const checks = (['A', 'B', 'C', 'D'] as const).flatMap((name): Check[] => {
    const goal = goalFor(PLANTED[name]);
    const warmUp = warmUpLength(goal.nonIndicators, goal.rarestShare, goal.delta);
    const trials = trialsOf(PLANTED[name], 20_000, seed);
    const active = trials.map((trial) => trial.bisect());
    const passive = trials.map(({ graph, examples }) => learnByNeighbour(graph, examples, { ...ACCURACY, warmUp }));
    const passiveError = estimate(RUNS, (run) => trials[run].errorOf(passive[run].hypothesis));
    const activeError = estimate(RUNS, (run) => active[run].error);
    const bounded = (theorem: number, what: string, found: Estimate | number, bound: number): Check =>
      check(`Theorem ${theorem}, setting ${name}: ${what}`, found, 'at most', bound);
    return [
      bounded(
        2,
        'median mistakes',
        median(passive.map(({ mistakes }) => mistakes)),
        goal.nonIndicators + goal.components / 2,
      ),
      bounded(2, 'median labels', median(passive.map(({ labelsRead }) => labelsRead)), neighbourLabels(goal)),
      bounded(2, 'error', passiveError, goal.epsilon),
      bounded(3, 'most labels', Math.max(...active.map(({ stop }) => stop)), bisectLabels(goal)),
      bounded(3, 'error', activeError, goal.epsilon),
    ];
  });
  const goal = goalFor(PLANTED.B);
  const errors = trialsOf(PLANTED.B, coverPoolSize(goal), seed).map((trial) => {
    const result = findCover(trial.graph, trial.examples.slice(0, coverLabels(goal)), { nodeLimit: 500 });
    return result.outcome === 'found' ? trial.errorOf(disjunction(result.signs)) : 1;
  });
  return {
    checks: [check('Theorem 1, setting B: median error', median(errors), 'at most', goal.epsilon), ...checks],
    legend: SETTINGS,
  };
}

function labelsAgainstTokens(seed: number): Findings {
  const series = medianSeries([100, 300, 1000, 3000], (tokens) =>
    trialsOf({ groups: 4, groupSize: tokens / 4, nonIndicators: 4 }, 5 * tokens + 1000, seed).map((trial) => ({
      Winnow: trial.labelsFor(disjunctionBaselines.winnow),
      elimination: trial.labelsFor(disjunctionBaselines.elimination),
      'seen positive': trial.labelsFor(disjunctionBaselines.seenPositive),
      neighbour: trial.firstGood((labels) =>
        trial.errorOf(learnByNeighbour(trial.graph, trial.examples.slice(0, labels), ACCURACY).hypothesis),
      ),
      bisect: trial.bisect(true).first,
    })),
  );
  return {
    checks: [],
    chart: {
      title: 'Labels against tokens',
      caption:
        'Without unlabeled rows the labels grow with the vocabulary. With them they do not. Four groups and four non-indicators; medians of five runs.',
      x: { label: 'tokens n', log: true },
      y: { label: 'labels until the error is 5%', log: true },
      series,
    },
  };
}

function labelsAgainstNonIndicators(seed: number): Findings {
  const series = medianSeries([0, 2, 4, 8, 16], (nonIndicators) => {
    const setting = { groups: 4, groupSize: 200, nonIndicators };
    return trialsOf(setting, 5000, seed).map((trial) => ({
      'Theorem 2 bound': neighbourLabels(goalFor(setting)),
      'Theorem 3 bound': bisectLabels(goalFor(setting)),
      neighbour: learnByNeighbour(trial.graph, trial.examples, ACCURACY).labelsRead,
      bisect: trial.bisect().stop,
    }));
  });
  return {
    checks: [],
    chart: {
      title: 'Labels against non-indicators',
      caption:
        'The bounds pay for a whole test after each correction, but a wrong hypothesis usually fails at once. 800 indicators; medians of five runs.',
      x: { label: 'non-indicators k' },
      y: { label: 'labels until the stopping rule passes', log: true },
      series,
    },
  };
}

function labelsAgainstNoise(seed: number): Findings {
  const checks: Check[] = [];
  const series = medianSeries([0.02, 0.05, 0.1, 0.15, 0.2], (noise) => {
    const setting = { ...PLANTED.noisy, noise };
    const options = { ...goalFor(setting), noise, nodeLimit: 5000 };
    const runs = trialsOf(setting, 30_000, seed).map((trial) => {
      let cover = learnByNoisyCover(trial.graph, trial.examples.slice(0, 100), options);
      while (cover?.labelsLacking && cover.labelsRead < trial.examples.length) {
        cover = learnByNoisyCover(
          trial.graph,
          trial.examples.slice(0, cover.labelsRead + cover.labelsLacking),
          options,
        );
      }
      const neighbour = learnByNoisyNeighbour(trial.graph, trial.examples, options);
      return {
        cover: { stop: cover?.labelsRead ?? Infinity, error: cover ? trial.errorOf(cover.hypothesis) : 1 },
        neighbour: { stop: neighbour.labelsRead, error: trial.errorOf(neighbour.hypothesis) },
        bisect: trial.bisect(),
      };
    });
    for (const method of noise === PLANTED.noisy.noise ? (['cover', 'neighbour', 'bisect'] as const) : []) {
      const error = median(runs.map((run) => run[method].error));
      checks.push(check(`${method}, 10% of labels flipped: median error`, error, 'at most', ACCURACY.epsilon));
    }
    return runs.map(({ cover, neighbour, bisect }) => ({
      cover: cover.stop,
      neighbour: neighbour.stop,
      bisect: bisect.stop,
    }));
  });
  return {
    checks,
    chart: {
      title: 'Labels against noise',
      caption:
        'Each decision becomes a vote, whose size grows as 1/(1 − 2α)². 200 indicators and four non-indicators; medians of five runs.',
      x: { label: 'share of labels flipped, α' },
      y: { label: 'labels until the stopping rule passes', log: true },
      series,
    },
  };
}

function hardness(seed: number): Findings {
  const random = randomStream(seed, 'sat');
  let wrong = 0;
  const series = medianSeries([4, 6, 8, 10, 12, 14], (variables) =>
    Array.from({ length: 7 }, () => {
      const formula = hardFormula(variables, random);
      const { outcome, nodes } = findHypothesis(reduceSat(formula, variables));
      if (outcome !== (isSatisfiable(formula, variables) ? 'found' : 'none')) wrong++;
      return { 'Algorithm 1': nodes, '2^k bound': 2 ** (2 * variables) };
    }),
  );
  return {
    checks: [check('SAT reduction: verdicts that differ from brute force, of 42', wrong, 'equals', 0)],
    chart: {
      title: 'Search effort on SAT instances',
      caption:
        'A formula of v variables becomes a table with k = 2v non-indicators. The effort grows exponentially, though far below the worst case. Medians of seven formulas.',
      x: { label: 'variables v' },
      y: { label: 'search nodes', log: true },
      series,
    },
  };
}

function countingAndMargin(seed: number): Findings {
  const random = randomStream(seed, 'counting');
  const path = Array.from({ length: 11 }, (_, token) => ({ tokens: [token, token + 1] }));
  const small = plantedRows({ groups: 4, groupSize: 3, rowLength: 2, nonIndicators: 1 }, 200, random);
  const target = [1, -1, 1, -1, 0, 0, 0];
  const rows = plantedRows(
    { groups: 4, groupSize: 1, rowLength: 1, nonIndicators: 3, hubShares: [0.5, 0.5] },
    500,
    random,
  );
  return {
    checks: [
      check('Hypotheses compatible with a path of 12 tokens', Number(countCompatible(path)), 'equals', 3 * 2 ** 11),
      check(
        'Hypotheses compatible with one row of 12 tokens',
        Number(countCompatible([{ tokens: [...Array(12).keys()] }])),
        'equals',
        2 * (2 ** 12 - 1),
      ),
      check(
        'Lemma 1: components, against log2 of that count',
        components(small, [12]).length,
        'at most',
        Math.log2(Number(countCompatible(small))),
      ),
      check('Least margin with k = 3', Math.min(...rows.map((row) => margin(target, row))), 'equals', 1 / 4),
    ],
  };
}

export const DISJUNCTION_EXPERIMENTS: readonly Experiment[] = [
  { title: 'Disjunctions: the three algorithms', run: theorems },
  { title: 'Disjunctions: what unlabeled rows save', run: labelsAgainstTokens },
  { title: 'Disjunctions: the price of non-indicators', run: labelsAgainstNonIndicators },
  { title: 'Disjunctions: label noise', run: labelsAgainstNoise },
  { title: 'Disjunctions: hardness', run: hardness },
  { title: 'Disjunctions: counting and margin', run: countingAndMargin },
];
