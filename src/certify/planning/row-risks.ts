import { filtered } from '../../base/math/compact-lists.ts';
import type { Dataset } from '../../data/dataset/dataset.ts';
import { evenRows } from '../../data/dataset/even-rows.ts';
import type { PoolPredictions } from '../../data/dataset/pool-predictions.ts';
import type { Target } from '../../rule/certificate.ts';
import { hasColumns } from '../../rule/rule.ts';
import type { Labels } from '../audit/metric-test.ts';
import { isInFrame, levelOf } from '../audit/metrics.ts';
import { answeredScore } from '../claims/table.ts';
import type { Risk, RiskProfile } from './forecast.ts';
import { type RowBeliefs, riskByChances } from './row-beliefs.ts';
import { PLANNING } from './settings.ts';

/** How some predictions would fare on each row, in a learner's view. */
export class RowRisks {
  /** How many answers each class has, for each group of equal rows that has any. */
  private readonly tallies = new Map<number, Map<string, number>>();
  private readonly sampled = new Map<Target['metric'], Risk[]>();
  /** The believed chance of each row's prediction, or 0 until it is wanted. An attempt reads them all several times. */
  private ofPredictions: Float64Array | undefined;

  constructor(
    private readonly beliefs: RowBeliefs,
    readonly predictions: PoolPredictions,
    private readonly dataset: Dataset,
    answered: Labels,
  ) {
    for (const [row, label] of hasColumns(dataset.input) ? answered : []) {
      if (label === undefined) continue;
      const tally = this.tallies.get(dataset.pool.groupOf(row)) ?? new Map<string, number>();
      this.tallies.set(dataset.pool.groupOf(row), tally.set(label, (tally.get(label) ?? 0) + 1));
    }
  }

  riskOf(target: Target, row: number): Risk {
    const prediction = this.predictions.classOf(row);
    return (
      this.beliefs.riskOf?.(target, row, prediction) ??
      riskByChances(target, row, prediction, (name) => this.chanceOf(row, name))
    );
  }

  /** `settled` holds the answers of a labelled table. A rule has none. */
  profile(target: Target, settled?: Labels): RiskProfile {
    const { classOf } = this.predictions;
    const sample = evenRows(this.dataset);
    const all =
      this.sampled.get(target.metric) ?? sample.map((row) => this.riskOf(target, row)).sort((a, b) => b.miss - a.miss);
    this.sampled.set(target.metric, all);
    const open = all.filter(({ row }) => !settled?.has(row));
    const scale = (this.dataset.rowCount - (settled?.size ?? 0)) / Math.max(1, open.length);
    const surplus = settled && this.surplus(target, settled);
    const weightPower = settled && this.beliefs.classOf ? PLANNING.guessWeightPower : 1;
    return { target, risks: open.filter(({ row }) => isInFrame(target, classOf(row))), scale, surplus, weightPower };
  }

  /** The hits among some answered rows, less the target's share of their hits and misses. */
  surplus(target: Target, answered: Labels): number {
    let surplus = 0;
    for (const [row, label] of answered) {
      const score = answeredScore(target, this.predictions.classOf(row), label);
      if (score !== 'neutral') surplus += score - levelOf(target);
    }
    return surplus;
  }

  /** The unanswered rows that are most worth asking for a target, of the whole table or `among` some. Ties follow the rows' hashes. */
  riskiest(target: Target, answered: Labels, count: number, among?: Int32Array): number[] {
    const { rowCount, identities } = this.dataset;
    const rows = among ?? new Int32Array(rowCount).map((_, row) => row);
    const worths = new Float32Array(rows.length).map((_, at) => {
      if (answered.has(rows[at])) return -2;
      return isInFrame(target, this.predictions.classOf(rows[at])) ? this.worthOf(target, rows[at]) : -1;
    });
    const least = Math.max(-1, worths.toSorted()[Math.max(0, rows.length - count)]);
    const hashes = identities.highs.items;
    const places = filtered(
      rows.map((_, at) => at),
      (at) => worths[at] >= least,
    );
    places.sort((a, b) => worths[b] - worths[a] || hashes[rows[a]] - hashes[rows[b]] || rows[a] - rows[b]);
    return Array.from(places.subarray(0, count), (at) => rows[at]);
  }

  /**
   * The rows to ask after a review. A few answers mend next to nothing of a long table and only teach, so they are sought in
   * a sample. It is not the forecast's, which would lose its riskiest rows and flatter the table. A target for one class may
   * hang on rows too rare for a sample.
   */
  nextToAsk(target: Target, answered: Labels, count: number): number[] {
    const { pool, rowCount, input } = this.dataset;
    const sample = evenRows(this.dataset, 0);
    const isEnough =
      target.metric === 'accuracy' &&
      hasColumns(input) &&
      sample.length < PLANNING.sampleOfTable * rowCount &&
      answered.size + count <= PLANNING.askedOfSample * sample.length;
    if (!isEnough) return this.riskiest(target, answered, count);
    const firsts = sample.map((row) => pool.rowsOf(pool.groupOf(row))[0]).filter((row) => row < rowCount);
    return this.riskiest(target, answered, count, Int32Array.from(new Set([...sample, ...firsts])));
  }

  /** The learner's belief counts as one more answer for the row's input, so an input with mixed answers is known for what it is. */
  chanceOf(row: number, name: string | undefined): number {
    if (name === undefined) return 0;
    const believed = this.believed(row, name);
    const tally = this.tallies.get(this.dataset.pool.groupOf(row));
    if (tally === undefined) return believed;
    return (believed + (tally.get(name) ?? 0)) / [...tally.values()].reduce((total, count) => total + count, 1);
  }

  private believed(row: number, name: string): number {
    const { beliefs, predictions, dataset } = this;
    if (row >= dataset.rowCount || name !== predictions.classOf(row)) return beliefs.chanceOf(row, name);
    this.ofPredictions ??= new Float64Array(dataset.rowCount);
    this.ofPredictions[row] ||= beliefs.chanceOf(row, name);
    return this.ofPredictions[row];
  }

  /** The first answer for a repeated input speaks for all its rows, and the others can wait for it. */
  private worthOf(target: Target, row: number): number {
    const { pool, input } = this.dataset;
    const { miss } = this.riskOf(target, row);
    if (!hasColumns(input) || this.tallies.has(pool.groupOf(row))) return miss;
    const rows = pool.rowsOf(pool.groupOf(row));
    return rows[0] === row ? miss * rows.length : miss / rows.length;
  }
}
