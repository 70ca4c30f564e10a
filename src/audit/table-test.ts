// One metric of a labelled table: the source's answers where there are any, and frozen predictions elsewhere.
// docs/guarantees.md gives the argument.

import type { Aim, Claim, Verdict } from '../rule/certificate.ts';
import type { Frame, Labels, Test } from './aim-test.ts';
import { lowerBound, type Outcome, ShareTest, type TestDesign } from './betting.ts';
import { asShare, isInFrame, outcomeRange } from './metrics.ts';

/** What a row that was put to the source counts as. It holds the source's answer, unless that was a skip. */
export function answeredOutcome(aim: Aim, prediction: string | undefined, label: string | undefined): Outcome {
  const written = label ?? prediction;
  return isInFrame(aim, written) ? outcomeRange(aim, written, label)[0] : 'neutral';
}

export class TableTest implements Test {
  private readonly outcomes: Outcome[] = [];
  private readonly weights: number[] = [];
  /** Among the settled rows, and what putting the drawn rows right has changed. */
  private atFreeze: TestDesign['known'];
  private readonly mended = { hit: 0, miss: 0, neutral: 0 };
  private test: ShareTest | undefined;

  /** `settled` are the rows that were answered before the freeze. The frame holds none of them. */
  constructor(
    readonly aim: Aim,
    private readonly frame: Frame,
    readonly predictionOf: (row: number) => string | undefined,
    private readonly design: TestDesign,
    private readonly settled: readonly number[],
  ) {}

  get verdict(): Verdict {
    return this.test?.passed ? 'met' : 'undecided';
  }

  get drawn(): Int32Array {
    return this.frame.rows.subarray(0, this.outcomes.length);
  }

  get waiting(): Int32Array {
    return this.frame.rows.subarray(this.test?.passed ? this.frame.rows.length : this.outcomes.length);
  }

  /** How much evidence is still lacking, in nats. */
  get natsToGo(): number {
    return this.test?.passed ? 0 : -Math.log(this.design.delta * (this.test?.wealth ?? 1));
  }

  /** The drawn rows that the frozen predictions had wrong. */
  get misses(): number {
    return this.outcomes.filter((outcome) => outcome === 'miss').length;
  }

  advance(labels: Labels): void {
    const { aim, outcomes, mended, predictionOf } = this;
    const { rows, weightOf } = this.frame;
    if (this.test === undefined) {
      const known = this.settled.map((row) => answeredOutcome(aim, predictionOf(row), labels.get(row)));
      const [hits, misses] = ['hit', 'miss'].map((kind) => known.filter((outcome) => outcome === kind).length);
      this.atFreeze = { hits, misses };
      this.test = this.replay();
    }
    while (!this.test.passed && outcomes.length < rows.length && labels.has(rows[outcomes.length])) {
      const row = rows[outcomes.length];
      const [frozen] = outcomeRange(aim, predictionOf(row), labels.get(row));
      const written = answeredOutcome(aim, predictionOf(row), labels.get(row));
      outcomes.push(frozen);
      this.weights.push(weightOf(row));
      mended[frozen]--;
      mended[written]++;
      // A mended row lets the frozen predictions be worse, and all the draws speak to that weaker claim.
      if (written === frozen) this.test.add(frozen, weightOf(row));
      else this.test = this.replay();
    }
  }

  isChanged(counted: Labels, now: Labels): boolean {
    return [...this.settled, ...this.drawn].some((row) => counted.get(row) !== now.get(row));
  }

  /** A pass stands only if the labels as they now are give one too. */
  isUndermined(counted: Labels, now: Labels): boolean {
    if (!this.isChanged(counted, now)) return false;
    const afresh = new TableTest(this.aim, this.frame, this.predictionOf, this.design, this.settled);
    afresh.advance(now);
    return afresh.verdict !== 'met';
  }

  /** A pass shows the target and no more. Otherwise the bound is for the table as it was frozen, which mending only improves. */
  claim(): Claim {
    const { aim, outcomes, weights } = this;
    const least = this.test?.passed
      ? this.test.target
      : lowerBound(outcomes, { ...this.design, known: this.atFreeze }, weights);
    const bounds = [asShare(aim, least), asShare(aim, 1)];
    return { ...aim, lower: Math.min(...bounds), upper: Math.max(...bounds) };
  }

  private replay(): ShareTest {
    const { aim, mended, atFreeze = { hits: 0, misses: 0 } } = this;
    const known = { hits: atFreeze.hits + mended.hit, misses: atFreeze.misses + mended.miss };
    const test = new ShareTest(asShare(aim, aim.target ?? 0), { ...this.design, known });
    for (const [at, outcome] of this.outcomes.entries()) test.add(outcome, this.weights[at]);
    return test;
  }
}
