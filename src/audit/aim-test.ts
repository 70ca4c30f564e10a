import type { Aim, Claim, Verdict } from '../rule/certificate.ts';
import { drawsToGain, lowerBound, type Outcome, ShareTest, type TestDesign } from './betting.ts';
import { asShare, complement, isWorse, mirrored, outcomeRange } from './metrics.ts';

/** What the attempt's source has said, by row. A skip is there, with no label. */
export type Labels = ReadonlyMap<number, string | undefined>;

/** The rows of an attempt in the order of its draw, and how much likelier each was to come early. */
export interface Frame {
  readonly rows: Int32Array;
  weightOf(row: number): number;
}

/** One metric, tested on its frame's rows in the order of the draw. */
export interface Test {
  readonly aim: Aim;
  readonly verdict: Verdict;
  /** The rows that have counted so far, and those that would count next. */
  readonly drawn: Int32Array;
  readonly waiting: Int32Array;
  readonly predictionOf: (row: number) => string | undefined;
  /** Takes in answers in the order of the draw. A row that has none yet holds back those after it. */
  advance(labels: Labels): void;
  /** Whether a row that has counted now has another label, and whether that goes against a pass. */
  isChanged(counted: Labels, now: Labels): boolean;
  isUndermined(counted: Labels, now: Labels): boolean;
  drawsToGo?(optimism: number): number;
  claim(): Claim;
}

/** So many neutral rows show how seldom a row counts. */
const FEWEST_NEUTRALS = 40;

/** The test of a rule. */
export class AimTest implements Test {
  private readonly worst: Outcome[] = [];
  private readonly mirroredBest: Outcome[] = [];
  private readonly weights: number[] = [];
  /** The rows that have counted, each as many times less as it was likelier to be drawn. */
  private readonly tally = { hit: 0, miss: 0, neutral: 0 };
  private readonly tests: { readonly met: ShareTest; readonly missed?: ShareTest } | undefined;

  /** Unless it `mayMiss`, the verdict is never `missed`, and only `drawsToGo` speaks against the rule. */
  constructor(
    readonly aim: Aim,
    private readonly frame: Frame,
    readonly predictionOf: (row: number) => string | undefined,
    private readonly design: TestDesign,
    mayMiss: boolean,
  ) {
    if (aim.target === undefined) return;
    const share = asShare(aim, aim.target);
    const missed = mayMiss ? new ShareTest(complement(share), design, true) : undefined;
    this.tests = { met: new ShareTest(share, design), missed };
  }

  get verdict(): Verdict {
    return this.tests?.met.passed ? 'met' : this.tests?.missed?.passed ? 'missed' : 'undecided';
  }

  get drawn(): Int32Array {
    return this.frame.rows.subarray(0, this.worst.length);
  }

  get waiting(): Int32Array {
    return this.frame.rows.subarray(this.verdict === 'undecided' ? this.worst.length : this.frame.rows.length);
  }

  advance(labels: Labels): void {
    const { worst } = this;
    const { rows, weightOf } = this.frame;
    while (this.verdict === 'undecided' && worst.length < rows.length && labels.has(rows[worst.length])) {
      const row = rows[worst.length];
      const [atWorst, atBest] = outcomeRange(this.aim, this.predictionOf(row), labels.get(row));
      const weight = weightOf(row);
      worst.push(atWorst);
      this.weights.push(weight);
      this.tally[atWorst] += 1 / weight;
      this.mirroredBest.push(mirrored(atBest));
      this.tests?.met.add(atWorst, weight);
      this.tests?.missed?.add(mirrored(atBest), weight);
    }
  }

  /**
   * About how many more draws it takes to pass, if the true share is `optimism` standard errors over its estimate.
   * It steers the cost alone: giving up is always valid.
   */
  drawsToGo(optimism: number): number {
    if (this.tests === undefined || this.verdict !== 'undecided') return 0;
    const { draws, wealth, target } = this.tests.met;
    const { hit, miss, neutral } = this.tally;
    const counted = hit + miss + 2;
    const estimate = (hit + 2 * target) / counted;
    const hope = miss > 0 ? Math.min(1, estimate + optimism * Math.sqrt((estimate * (1 - estimate)) / counted)) : 1;
    if (hope <= target) return Infinity;
    const dilution = miss > 0 || neutral >= FEWEST_NEUTRALS ? (counted + neutral) / counted : 1;
    const needed = drawsToGain(-Math.log(this.design.delta * wealth), hope, target) * dilution;
    return Math.min(needed, this.design.rows - draws);
  }

  isChanged(counted: Labels, now: Labels): boolean {
    return this.drawn.some((row) => counted.get(row) !== now.get(row));
  }

  isUndermined(counted: Labels, now: Labels): boolean {
    const worstBy = (labels: Labels, row: number): Outcome =>
      outcomeRange(this.aim, this.predictionOf(row), labels.get(row))[0];
    return this.drawn.some((row) => isWorse(worstBy(now, row), worstBy(counted, row)));
  }

  claim(): Claim {
    const { aim, verdict, design, weights } = this;
    const target = this.tests?.met.target ?? 0;
    const lower = Math.max(lowerBound(this.worst, design, weights), verdict === 'met' ? target : 0);
    const upper = Math.min(
      complement(lowerBound(this.mirroredBest, design, weights)),
      verdict === 'missed' ? target : 1,
    );
    // The bounds cross only if one of them is wrong, and then neither is known to be the right one.
    const [low, high] = lower <= upper ? [lower, upper] : verdict === 'met' ? [lower, 1] : [upper, lower];
    const bounds = [asShare(aim, low), asShare(aim, high)];
    return { ...aim, lower: Math.min(...bounds), upper: Math.max(...bounds) };
  }
}
