import type { Aim, Claim, Verdict } from '../rule/certificate.ts';
import { drawsToGain, lowerBound, type Outcome, ShareTest, type TestDesign } from './betting.ts';
import { asShare, complement, mirrored, outcomeRange } from './metrics.ts';

/** What the attempt's source has said, by row. A skip is there, with no label. */
export type Labels = ReadonlyMap<number, string | undefined>;

/** How far above its estimate a share is taken to be before a test is given up, in standard errors. */
const OPTIMISM = 2.3;

/** So many neutral rows show how seldom a row counts. */
const FEWEST_NEUTRALS = 40;

/** One metric of one candidate rule, tested on its frame's rows in the order of the draw. */
export class AimTest {
  private readonly worst: Outcome[] = [];
  private readonly mirroredBest: Outcome[] = [];
  private readonly tests: { readonly met: ShareTest; readonly missed?: ShareTest } | undefined;

  /** Unless it `mayMiss`, the verdict is never `missed`, and only `isHopeless` speaks against the rule. */
  constructor(
    readonly aim: Aim,
    private readonly frame: Int32Array,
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

  /** The rows that have counted so far. */
  get drawn(): Int32Array {
    return this.frame.subarray(0, this.worst.length);
  }

  /** The rows that would count next. */
  get waiting(): Int32Array {
    return this.frame.subarray(this.verdict === 'undecided' ? this.worst.length : this.frame.length);
  }

  /** Takes in answers in the order of the draw. A row that has none yet holds back those after it. */
  advance(labels: Labels): void {
    const { frame, worst } = this;
    while (this.verdict === 'undecided' && worst.length < frame.length && labels.has(frame[worst.length])) {
      const row = frame[worst.length];
      const [atWorst, atBest] = outcomeRange(this.aim, this.predictionOf(row), labels.get(row));
      worst.push(atWorst);
      this.mirroredBest.push(mirrored(atBest));
      this.tests?.met.add(atWorst);
      this.tests?.missed?.add(mirrored(atBest));
    }
  }

  /** Whether the target is out of reach of so many more draws, even on a hopeful view. Giving up is always valid. */
  isHopeless(drawsLeft: number): boolean {
    if (this.tests === undefined || this.verdict !== 'undecided') return false;
    const { hits, misses, draws, wealth, target } = this.tests.met;
    const counted = hits + misses;
    const estimate = (hits + 2 * target) / (counted + 2);
    const hope = Math.min(1, estimate + OPTIMISM * Math.sqrt((estimate * (1 - estimate)) / (counted + 2)));
    const needed = (drawsToGain(-Math.log(this.design.delta * wealth), hope, target) * (draws + 2)) / (counted + 2);
    return (
      (misses > 0 || draws - counted >= FEWEST_NEUTRALS) &&
      (hope <= target || Math.min(needed, this.design.rows - draws) > drawsLeft)
    );
  }

  claim(): Claim {
    const { aim, verdict, design } = this;
    const target = this.tests?.met.target ?? 0;
    const lower = Math.max(lowerBound(this.worst, design), verdict === 'met' ? target : 0);
    const upper = Math.min(complement(lowerBound(this.mirroredBest, design)), verdict === 'missed' ? target : 1);
    // The bounds cross only if one of them is wrong, and then neither is known to be the right one.
    const [low, high] = lower <= upper ? [lower, upper] : verdict === 'met' ? [lower, 1] : [upper, lower];
    const bounds = [asShare(aim, low), asShare(aim, high)];
    return { ...aim, lower: Math.min(...bounds), upper: Math.max(...bounds) };
  }
}
