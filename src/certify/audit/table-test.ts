// One metric of a labelled table, which holds the source's answers where there are any and frozen predictions elsewhere.
// docs/how-it-works/guarantees.md gives the argument.

import type { Claim, Target } from '../../rule/certificate.ts';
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
  /** The outcomes of the settled rows, and what putting other rows right has changed since the freeze. */
  private readonly atFreeze = { hit: 0, miss: 0, neutral: 0 };
  private readonly mended = { hit: 0, miss: 0, neutral: 0 };
  private readonly isSettled: ReadonlySet<number>;
  private labelsRead = 0;

  /** `settled` are the rows that were answered before the freeze. The frame holds none of them. */
  constructor(
    setup: TestSetup,
    private readonly settled: readonly number[],
  ) {
    super(setup);
    this.isSettled = new Set(settled);
  }

  /** Every answer corrects its row in the table, whether or not that row was drawn. */
  override advance(labels: Labels): void {
    const { target, predictionOf } = this.setup;
    const before = JSON.stringify(this.known);
    for (const [row, label] of [...labels].slice(this.labelsRead)) {
      const prediction = predictionOf(row);
      const counts = this.isSettled.has(row) ? this.atFreeze : this.mended;
      counts[answeredOutcome(target, prediction, label)]++;
      if (counts === this.mended)
        counts[isInFrame(target, prediction) ? outcomeRange(target, prediction, label)[0] : 'neutral']--;
    }
    // Each corrected row lowers what the frozen predictions have to reach, so the test is replayed on all the draws
    // for that weaker claim.
    if (this.labelsRead === 0 || JSON.stringify(this.known) !== before) this.met = this.afterMending(0);
    this.labelsRead = labels.size;
    super.advance(labels);
  }

  /** The test as it would stand if so many more misses had been put right. */
  afterMending(misses: number): ShareTest {
    const { setup, known } = this;
    const hits = known.hits + (setup.target.metric === 'precision' ? 0 : misses);
    const test = new ShareTest(levelOf(setup.target), {
      ...setup.design,
      known: { hits, misses: known.misses - misses },
    });
    for (const [at, outcome] of this.outcomes.entries()) test.add(outcome, this.weights[at]);
    return test;
  }

  override isChanged(counted: Labels, now: Labels): boolean {
    return [...counted].some(([row, label]) => label !== now.get(row));
  }

  /** A pass stands only if the labels as they now are give one too. */
  override isUndermined(counted: Labels, now: Labels): boolean {
    if (!this.isChanged(counted, now)) return false;
    const afresh = new TableTest(this.setup, this.settled);
    afresh.advance(now);
    return afresh.verdict !== 'met';
  }

  /**
   * A pass shows the target and no more. Otherwise the bound is for the table as it was frozen, which corrections can
   * only improve.
   */
  override claim(): Claim {
    const { target, design } = this.setup;
    if (this.verdict === 'met') return claimBetween(target, levelOf(target), 1);
    const known = { hits: this.atFreeze.hit, misses: this.atFreeze.miss };
    return claimBetween(target, lowerBound(this.outcomes, { ...design, known }, this.weights), 1);
  }

  /**
   * Later corrections can move a pass to an earlier draw. So all the answered draws count, and the outcome follows
   * from the answers alone.
   */
  protected override get takesMore(): boolean {
    return true;
  }

  private get known(): NonNullable<TestDesign['known']> {
    const { atFreeze, mended } = this;
    return { hits: atFreeze.hit + mended.hit, misses: atFreeze.miss + mended.miss };
  }
}
