// One metric of a labelled table, which holds the source's answers where there are any and frozen predictions elsewhere.
// docs/guarantees.md gives the argument.

import type { Claim, Target } from '../rule/certificate.ts';
import { lowerBound, type Outcome, ShareTest, type TestDesign } from './betting.ts';
import type { TestSetup } from './claims.ts';
import { type Labels, MetricTest } from './metric-test.ts';
import { claimBetween, isInFrame, levelOf, outcomeRange } from './metrics.ts';

/** What a row that was put to the source counts as. It holds the source's answer, unless that was a skip. */
export function answeredOutcome(target: Target, prediction: string | undefined, label: string | undefined): Outcome {
  const written = label ?? prediction;
  return isInFrame(target, written) ? outcomeRange(target, written, label)[0] : 'neutral';
}

export class TableTest extends MetricTest {
  /** The outcomes of the settled rows. */
  private atFreeze: TestDesign['known'];
  /** What putting the drawn rows right has changed. */
  private readonly mended = { hit: 0, miss: 0, neutral: 0 };

  /** `settled` are the rows that were answered before the freeze. The frame holds none of them. */
  constructor(
    setup: TestSetup,
    private readonly settled: readonly number[],
  ) {
    super(setup, false);
  }

  override advance(labels: Labels): void {
    if (this.atFreeze === undefined) {
      const known = this.settled.map((row) => this.writtenOutcome(row, labels));
      const [hits, misses] = ['hit', 'miss'].map((kind) => known.filter((outcome) => outcome === kind).length);
      this.atFreeze = { hits, misses };
      this.replay();
    }
    super.advance(labels);
  }

  override isChanged(counted: Labels, now: Labels): boolean {
    return super.isChanged(counted, now) || this.settled.some((row) => counted.get(row) !== now.get(row));
  }

  /** A pass stands only if the labels as they now are give one too. */
  override isUndermined(counted: Labels, now: Labels): boolean {
    if (!this.isChanged(counted, now)) return false;
    const afresh = new TableTest(this.setup, this.settled);
    afresh.advance(now);
    return afresh.verdict !== 'met';
  }

  /** A pass shows the target and no more. Otherwise the bound is for the table as it was frozen, which mending only improves. */
  override claim(): Claim {
    const { target, design } = this.setup;
    if (this.verdict === 'met') return claimBetween(target, levelOf(target), 1);
    return claimBetween(target, lowerBound(this.outcomes, { ...design, known: this.atFreeze }, this.weights), 1);
  }

  protected override bet(frozen: Outcome, weight: number, row: number, labels: Labels): void {
    const written = this.writtenOutcome(row, labels);
    this.mended[frozen]--;
    this.mended[written]++;
    // A mended row lets the frozen predictions be worse, and all the draws speak to that weaker claim.
    if (written === frozen) this.met?.add(frozen, weight);
    else this.replay();
  }

  private writtenOutcome(row: number, labels: Labels): Outcome {
    return answeredOutcome(this.setup.target, this.setup.predictionOf(row), labels.get(row));
  }

  private replay(): void {
    const { setup, mended, atFreeze = { hits: 0, misses: 0 } } = this;
    const known = { hits: atFreeze.hits + mended.hit, misses: atFreeze.misses + mended.miss };
    this.met = new ShareTest(levelOf(setup.target), { ...setup.design, known });
    for (const [at, outcome] of this.outcomes.entries()) this.met.add(outcome, this.weights[at]);
  }
}
