import { type Random, randomStream } from '../../base/math/random.ts';
import type { Baseline } from './baselines.ts';
import type { DisjunctionGoal } from './bounds.ts';
import { Bisection } from './methods/bisect.ts';
import { type Example, type Hypothesis, signOfRow } from './methods/hypothesis.ts';
import type { Accuracy } from './methods/neighbour.ts';
import { NoisyBisection } from './methods/noisy-bisect.ts';
import { RowGraph } from './methods/row-graph.ts';
import { type PlantedRow, type PlantedSetting, plantedRarestShare, plantedRows, plantedTokenCount } from './planted.ts';

export const ACCURACY: Accuracy = { epsilon: 0.05, delta: 0.05 };
const FRESH_ROWS = 2000;

export function goalFor(setting: PlantedSetting): DisjunctionGoal {
  const { groups: components, nonIndicators = 0 } = setting;
  return {
    ...ACCURACY,
    tokens: plantedTokenCount(setting),
    nonIndicators,
    components,
    rarestShare: plantedRarestShare(setting),
  };
}

/** One planted pool, with fresh rows to measure error on. */
export class PlantedTrial {
  readonly graph: RowGraph;
  /** Every row of the pool with its label, in random order. */
  readonly examples: readonly Example[];
  private readonly rows: readonly PlantedRow[];
  private readonly fresh: readonly PlantedRow[];
  private readonly random: Random;

  constructor(
    private readonly setting: PlantedSetting,
    poolSize: number,
    ...seed: readonly (string | number)[]
  ) {
    this.random = randomStream(...seed, JSON.stringify(setting));
    this.rows = plantedRows(setting, poolSize, this.random);
    this.fresh = plantedRows(setting, FRESH_ROWS, this.random);
    this.graph = RowGraph.of(
      this.rows.map(({ tokens }) => tokens),
      plantedTokenCount(setting),
    );
    this.examples = this.rows.map(({ sign }, row) => ({ row, sign }));
  }

  errorOf(hypothesis: Hypothesis): number {
    return this.fresh.filter(({ tokens, truth }) => signOfRow(hypothesis, tokens) !== truth).length / FRESH_ROWS;
  }

  /** The fewest labels, on a grid of 10% steps, at which a baseline's error is at most ε. */
  labelsFor(baseline: Baseline): number {
    const labelled = this.rows.map(({ tokens, sign }) => ({ tokens, positive: sign > 0 }));
    return this.firstGood((labels) => {
      const predict = baseline(labelled.slice(0, labels), this.graph.tokenCount);
      return this.fresh.filter(({ tokens, truth }) => predict(tokens) !== truth > 0).length / FRESH_ROWS;
    });
  }

  firstGood(errorAfter: (labels: number) => number): number {
    let labels = 1;
    while (labels < this.rows.length && errorAfter(labels) > ACCURACY.epsilon) labels = Math.ceil(labels * 1.1);
    return labels;
  }

  /** Runs Algorithm 3 to its end. `first` is the labels until its error was first at most ε; finding it takes longer. */
  bisect(findFirst: boolean = false): { first: number; stop: number; error: number } {
    const { graph, random, setting } = this;
    const { noise } = setting;
    const run = noise
      ? new NoisyBisection(graph, { ...ACCURACY, random, noise })
      : new Bisection(graph, { ...ACCURACY, random });
    const error = (): number => this.errorOf(run.hypothesis());
    let first = Infinity;
    let stop = 0;
    for (let step = run.asking.next(); !step.done; ) {
      step = run.asking.next(this.examples[step.value.row]);
      stop++;
      if (findFirst && first === Infinity && error() <= ACCURACY.epsilon) first = stop;
    }
    return { first, stop, error: error() };
  }
}
