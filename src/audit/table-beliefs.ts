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

export type Beliefs = Pick<Outlook, 'rule' | 'classes' | 'chancesOf'>;

/** How a table that was labelled by a learner's rule would fare, in that learner's view. */
export class TableBeliefs {
  readonly predictions: PoolPredictions;
  private readonly sample: readonly number[];

  constructor(
    readonly beliefs: Beliefs,
    aims: readonly Aim[],
    private readonly dataset: Dataset,
  ) {
    this.predictions = tablePredictions(beliefs.rule, aims, dataset);
    this.sample = evenRows(dataset);
  }

  riskOf({ metric, class: positive = '' }: Aim, row: number): Risk {
    const { classes, chancesOf } = this.beliefs;
    const prediction = this.predictions.classOf(row);
    const chanceOf = (name: string | undefined): number =>
      name === undefined ? 0 : (chancesOf(row)[classes.indexOf(name)] ?? 0);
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

  /** The unanswered rows of the whole table that are likeliest to count against an aim. Ties follow the rows' hashes. */
  riskiest(aim: Aim, answered: Labels, count: number): number[] {
    const { rowCount, identities } = this.dataset;
    const misses = new Float32Array(rowCount).map((_, row) =>
      answered.has(row) ? -2 : isInFrame(aim, this.predictions.classOf(row)) ? this.riskOf(aim, row).miss : -1,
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
}
