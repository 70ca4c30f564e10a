import type { Dataset } from '../dataset/dataset.ts';
import { evenRows } from '../dataset/even-rows.ts';
import type { PoolPredictions } from '../dataset/pool-predictions.ts';
import type { Outlook } from '../learner/outlook.ts';
import type { Aim } from '../rule/certificate.ts';
import type { Labels } from './aim-test.ts';
import type { Risk, Standing } from './forecast.ts';
import { asShare, isInFrame } from './metrics.ts';
import { tablePredictions } from './table-predictions.ts';
import { answeredOutcome } from './table-test.ts';

/** The chance that is added for an input with no answer yet, since a learner can be sure of one and wrong. */
const UNTRIED = 0.01;

export type Beliefs = Pick<Outlook, 'rule' | 'classes' | 'chancesOf'>;

/** How a table that was labelled by a learner's rule would fare, in that learner's view. */
export class TableBeliefs {
  readonly predictions: PoolPredictions;
  private readonly sample: readonly number[];
  /** For each group of equal rows that has any answers: how many each class has. */
  private readonly tallies = new Map<number, Map<string, number>>();

  constructor(
    readonly beliefs: Beliefs,
    aims: readonly Aim[],
    private readonly dataset: Dataset,
    answered: Labels,
  ) {
    this.predictions = tablePredictions(beliefs.rule, aims, dataset);
    this.sample = evenRows(dataset);
    for (const [row, label] of answered) {
      if (label === undefined || dataset.pool.kind !== 'tokens') continue;
      const tally = this.tallies.get(dataset.pool.groupOfRow[row]) ?? new Map<string, number>();
      this.tallies.set(dataset.pool.groupOfRow[row], tally.set(label, (tally.get(label) ?? 0) + 1));
    }
  }

  riskOf({ metric, class: positive = '' }: Aim, row: number): Risk {
    const prediction = this.predictions.classOf(row);
    const chanceOf = (name: string | undefined): number => (name === undefined ? 0 : this.chanceOf(row, name));
    if (metric === 'accuracy' || metric === 'precision') {
      const hit = chanceOf(prediction);
      return { row, hit, miss: 1 - hit };
    }
    const counts = metric === 'recall' ? chanceOf(positive) : 1 - chanceOf(positive);
    return (prediction === positive) === (metric === 'recall')
      ? { row, hit: counts, miss: 0 }
      : { row, hit: 0, miss: counts };
  }

  standingOf(aim: Aim, answered: Labels): Standing {
    const { classOf } = this.predictions;
    const target = asShare(aim, aim.target ?? 0);
    let surplus = 0;
    for (const [row, label] of answered)
      surplus += { hit: 1 - target, miss: -target, neutral: 0 }[answeredOutcome(aim, classOf(row), label)];
    const open = this.sample.filter((row) => !answered.has(row));
    const scale = (this.dataset.rowCount - answered.size) / Math.max(1, open.length);
    const risks = open.filter((row) => isInFrame(aim, classOf(row))).map((row) => this.riskOf(aim, row));
    risks.sort((left, right) => right.miss - left.miss);
    return { target, surplus, risks, scale, mending: aim.metric === 'precision' ? target : 1 };
  }

  /** The unanswered rows of the whole table that are most worth asking for an aim. Ties follow the rows' hashes. */
  riskiest(aim: Aim, answered: Labels, count: number): number[] {
    const { rowCount, identities } = this.dataset;
    const misses = new Float32Array(rowCount).map((_, row) =>
      answered.has(row) ? -2 : isInFrame(aim, this.predictions.classOf(row)) ? this.worthOf(aim, row) : -1,
    );
    const bar = Math.max(-1, misses.toSorted()[Math.max(0, rowCount - count)]);
    const hashes = identities.highs.items;
    const rows = Int32Array.from(misses.keys()).filter((row) => misses[row] >= bar);
    return Array.from(
      rows
        .sort((left, right) => misses[right] - misses[left] || hashes[left] - hashes[right] || left - right)
        .subarray(0, count),
    );
  }

  /** The learner's belief counts as one more answer for the row's input. So an input with mixed answers is known for what it is. */
  private chanceOf(row: number, name: string): number {
    const { classes, chancesOf } = this.beliefs;
    const { pool } = this.dataset;
    const believed = chancesOf(row)[classes.indexOf(name)] ?? 0;
    const tally = pool.kind === 'tokens' ? this.tallies.get(pool.groupOfRow[row]) : undefined;
    if (tally === undefined) return believed;
    return (believed + (tally.get(name) ?? 0)) / [...tally.values()].reduce((total, count) => total + count, 1);
  }

  /** The first answer for a repeated input speaks for all its rows, and the others can wait for it. */
  private worthOf(aim: Aim, row: number): number {
    const { pool } = this.dataset;
    const { miss } = this.riskOf(aim, row);
    if (pool.kind !== 'tokens' || this.tallies.has(pool.groupOfRow[row])) return miss;
    const rows = pool.rowsOf(pool.groupOfRow[row]);
    return rows[0] === row ? miss + (miss + UNTRIED) * (rows.length - 1) : miss / rows.length;
  }
}
