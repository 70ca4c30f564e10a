import { sum } from '../../base/math/dense.ts';
import type { Claim, Target, Verdict } from '../../rule/certificate.ts';
import { hitsIn, lowerBound, mirrored, missesIn, type Score, ShareTest, type TestDesign, weighted } from './betting.ts';
import { claimBetween, complement, levelOf } from './metrics.ts';
import { isRowMean } from './tag-scores.ts';

/** What the attempt's source has said, by row. A skip is there, with no label. */
export type Labels = ReadonlyMap<number, string | undefined>;

/** The sampling frame: the rows that a test draws from, in the order of the draw, with their sampling weights. */
export interface Frame {
  readonly rows: Int32Array;
  weightOf(row: number): number;
}

/** All that a test knows of a claim. */
export interface Measure {
  /** A claim about a total has none. */
  readonly target?: Target;
  /** Whether a row is among those that are drawn, if not all are. It never depends on a label, so their number is known. */
  isDrawn?(row: number): boolean;
  /** The worst and the best score of a row's answer. They differ only for a skip, which has no label. */
  scoresOf(row: number, label: string | undefined): readonly [worst: Score, best: Score];
}

export interface TestSetup extends Measure {
  readonly frame: Frame;
  readonly design: TestDesign;
}

/** The mirrored test swaps hits and misses. Most rows are then misses, so the weighting is anchored at a miss's score. */
const mirroredDesign = (design: TestDesign): TestDesign => ({ ...design, anchor: 0 });

/** One measure of a claim, tested on its frame's rows in the order of the draw. */
export class MetricTest {
  /** What each row that has counted scored at worst, and its weight. */
  readonly scores: Score[] = [];
  readonly weights: number[] = [];
  /** The test of the target. There is none if the metric is only measured. */
  met: ShareTest | undefined;
  private readonly missed: ShareTest | undefined;
  private readonly mirroredBest: Score[] = [];

  /** `missDelta` is the chance of a false verdict of missed that it may take. With 0 it never gives one. */
  constructor(
    readonly setup: TestSetup,
    missDelta: number = 0,
  ) {
    const { target, design } = setup;
    if (target?.target === undefined) return;
    this.met = new ShareTest(levelOf(target), design);
    if (missDelta > 0)
      this.missed = new ShareTest(complement(levelOf(target)), { ...mirroredDesign(design), delta: missDelta }, true);
  }

  get verdict(): Verdict {
    return this.met?.passed ? 'met' : this.missed?.passed ? 'missed' : 'undecided';
  }

  get drawn(): Int32Array {
    return this.setup.frame.rows.subarray(0, this.scores.length);
  }

  /** The rows that would count next. */
  get waiting(): Int32Array {
    const { rows } = this.setup.frame;
    return rows.subarray(this.verdict === 'undecided' ? this.scores.length : rows.length);
  }

  /** Takes in answers in the order of the draw. A row that has none yet holds back those after it. */
  advance(labels: Labels): void {
    const { scores } = this;
    const { frame, scoresOf } = this.setup;
    while (this.takesMore && labels.has(frame.rows[scores.length])) {
      const row = frame.rows[scores.length];
      const [worst, best] = scoresOf(row, labels.get(row));
      const weight = frame.weightOf(row);
      scores.push(worst);
      this.weights.push(weight);
      this.mirroredBest.push(mirrored(best));
      this.missed?.add(mirrored(best), weight);
      this.met?.add(worst, weight);
    }
  }

  /** Whether a row that has counted now has another label. */
  isChanged(counted: Labels, now: Labels): boolean {
    return this.drawn.some((row) => counted.get(row) !== now.get(row));
  }

  /** Whether such a change goes against a pass. */
  isUndermined(counted: Labels, now: Labels): boolean {
    const worstBy = (labels: Labels, row: number): number =>
      weighted(this.setup.scoresOf(row, labels.get(row))[0], this.met?.target ?? 0, 1);
    return this.drawn.some((row) => worstBy(now, row) < worstBy(counted, row));
  }

  /** How many of the frame's rows each draw stands for. Under weights it is Des Raj's estimator (1956), in which later draws count for more. */
  drawnFor(): number[] {
    const {
      scores,
      weights,
      setup: { design, frame },
    } = this;
    const { length: rows } = frame.rows;
    if (design.weight === undefined || scores.length === rows) return scores.map(() => rows / scores.length);
    const test = new ShareTest(0.5, { ...design, bets: [] });
    const mass = sum(scores.map((_, at) => 1 / (rows - at)));
    let later = mass;
    return weights.map((weight, at) => {
      const own = test.meanWeight / weight;
      test.add('neutral', weight);
      later -= 1 / (rows - at);
      return (own + later) / mass;
    });
  }

  /** Whether some rows were likelier to be drawn than others, so that counts of them are no rates. */
  get isWeighted(): boolean {
    return this.weights.some((weight) => weight !== 1);
  }

  /** The share of hits that the draws point to. It is NaN until one has counted. */
  get share(): number {
    const drawnFor = this.isWeighted ? this.drawnFor() : undefined;
    const total = (count: (score: Score) => number): number =>
      sum(this.scores.map((score, at) => count(score) * (drawnFor?.[at] ?? 1)));
    const [hits, misses] = [total(hitsIn), total(missesIn)];
    // Where every row counts, their number is known, and the few misses are what the weights were chosen to show.
    return drawnFor && !this.scores.includes('neutral')
      ? 1 - misses / this.setup.frame.rows.length
      : hits / (hits + misses);
  }

  claim(target: Target): Claim {
    const { verdict, scores, weights, share } = this;
    const { design } = this.setup;
    if (Number.isNaN(share)) return claimBetween(target, 0, 1);
    const level = this.met?.target ?? 0;
    const lower = Math.max(lowerBound(scores, design, weights), verdict === 'met' ? level : 0);
    const upper = Math.min(
      complement(lowerBound(this.mirroredBest, mirroredDesign(design), weights)),
      verdict === 'missed' ? level : 1,
    );
    // The bounds cross only if one of them is wrong, and then neither is known to be the right one.
    const [low, high] = lower <= upper ? [lower, upper] : verdict === 'met' ? [lower, 1] : [upper, lower];
    if (this.isWeighted) return claimBetween(target, low, high, Math.max(low, Math.min(high, share)));
    // A range holds the share that was counted. Widening it for that keeps it valid.
    const [hits, counted] = [sum(scores.map(hitsIn)), scores.filter((score) => score !== 'neutral').length];
    const counts =
      target.metric === 'f1' || isRowMean(target)
        ? {}
        : { count: target.metric === 'false-positive-rate' ? counted - hits : hits, of: counted };
    return {
      ...claimBetween(target, Math.min(low, verdict === 'met' ? low : share), Math.max(high, share), share),
      ...counts,
    };
  }

  protected get takesMore(): boolean {
    return this.verdict === 'undecided';
  }
}
