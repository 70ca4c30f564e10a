import type { Claim, Verdict } from '../../rule/certificate.ts';
import { lowerBound, type Outcome, ShareTest, type TestDesign } from './betting.ts';
import type { TestSetup } from './claims.ts';
import { claimBetween, complement, isWorse, levelOf, mirrored, outcomeRange } from './metrics.ts';

/** What the attempt's source has said, by row. A skip is there, with no label. */
export type Labels = ReadonlyMap<number, string | undefined>;

/** This is the sampling frame: the rows that a test draws from, in the order of the draw, with their sampling weights. */
export interface Frame {
  readonly rows: Int32Array;
  weightOf(row: number): number;
}

/** The mirrored test swaps hits and misses. Most rows are then misses, so the weighting is anchored at a miss's score. */
const mirroredDesign = (design: TestDesign): TestDesign => ({ ...design, anchor: 0 });

/** One metric of a rule, tested on its frame's rows in the order of the draw. */
export class MetricTest {
  /** What each row that has counted came to at worst, and its weight. */
  readonly outcomes: Outcome[] = [];
  readonly weights: number[] = [];
  /** The test of the target. There is none if the metric is only measured. */
  met: ShareTest | undefined;
  private readonly missed: ShareTest | undefined;
  private readonly mirroredBest: Outcome[] = [];

  /** `missDelta` is the chance of a false verdict of missed that it may take. With 0 it never gives one. */
  constructor(
    readonly setup: TestSetup,
    missDelta: number = 0,
  ) {
    const { target, design } = setup;
    if (target.target === undefined) return;
    this.met = new ShareTest(levelOf(target), design);
    if (missDelta > 0)
      this.missed = new ShareTest(complement(levelOf(target)), { ...mirroredDesign(design), delta: missDelta }, true);
  }

  get verdict(): Verdict {
    return this.met?.passed ? 'met' : this.missed?.passed ? 'missed' : 'undecided';
  }

  get drawn(): Int32Array {
    return this.setup.frame.rows.subarray(0, this.outcomes.length);
  }

  /** The rows that would count next. */
  get waiting(): Int32Array {
    const { rows } = this.setup.frame;
    return rows.subarray(this.verdict === 'undecided' ? this.outcomes.length : rows.length);
  }

  /** Takes in answers in the order of the draw. A row that has none yet holds back those after it. */
  advance(labels: Labels): void {
    const { outcomes } = this;
    const { target, frame, predictionOf } = this.setup;
    while (this.takesMore && labels.has(frame.rows[outcomes.length])) {
      const row = frame.rows[outcomes.length];
      const [worst, best] = outcomeRange(target, predictionOf(row), labels.get(row));
      const weight = frame.weightOf(row);
      outcomes.push(worst);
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
    const { target, predictionOf } = this.setup;
    const worstBy = (labels: Labels, row: number): Outcome =>
      outcomeRange(target, predictionOf(row), labels.get(row))[0];
    return this.drawn.some((row) => isWorse(worstBy(now, row), worstBy(counted, row)));
  }

  claim(): Claim {
    const { verdict, weights } = this;
    const { target, design } = this.setup;
    const level = this.met?.target ?? 0;
    const lower = Math.max(lowerBound(this.outcomes, design, weights), verdict === 'met' ? level : 0);
    const upper = Math.min(
      complement(lowerBound(this.mirroredBest, mirroredDesign(design), weights)),
      verdict === 'missed' ? level : 1,
    );
    // The bounds cross only if one of them is wrong, and then neither is known to be the right one.
    const [low, high] = lower <= upper ? [lower, upper] : verdict === 'met' ? [lower, 1] : [upper, lower];
    return claimBetween(target, low, high);
  }

  protected get takesMore(): boolean {
    return this.verdict === 'undecided';
  }
}
