import { filtered } from '../../base/math/compact-lists.ts';
import { memoised } from '../../base/math/memoised.ts';
import type { AttemptRecord } from '../../data/journal/record.ts';
import type { Claim, Target, Verdict } from '../../rule/certificate.ts';
import { type Candidate, measureOf, type ReadyClaim } from '../claims/claim.ts';
import { type Frame, type Labels, type Measure, MetricTest, type TestSetup } from './metric-test.ts';
import { claimBetween, levelOf } from './metrics.ts';

export interface TestedCandidate extends Candidate {
  readonly tests: readonly MetricTest[];
}

function verdictOn({ tests }: TestedCandidate): Verdict {
  if (tests.some(({ verdict }) => verdict === 'missed')) return 'missed';
  return tests.every(({ verdict }) => verdict === 'met') ? 'met' : 'undecided';
}

/**
 * A fixed-sequence test: it tests an attempt's candidates in their frozen order, and stops at the first that does not
 * pass. A wrong one can then be certified only if the first wrong one is, so they need no correction and can share one
 * random order.
 */
export class CandidateSequence {
  /** The candidates that were reached. All but the last have passed. */
  private readonly candidates: TestedCandidate[] = [];
  private readonly count: number;
  private positions: Int32Array | undefined;
  /** Every class is measured, so neither of these may take a pass over the table for each. */
  private readonly totalWeight = memoised((rows: Int32Array) =>
    rows.reduce((total, row) => total + this.order.weightOf(row), 0),
  );
  private readonly rowsByClass = memoised(({ classOf }: Candidate['predictions']) => {
    const lists = new Map<string | undefined, number[]>();
    for (const row of this.order.rows) {
      const list = lists.get(classOf(row)) ?? [];
      if (list.push(row) === 1) lists.set(classOf(row), list);
    }
    return lists;
  });

  /** `settled` are the rows of a labelled table that were answered before the freeze, which the order leaves out. */
  constructor(
    readonly record: AttemptRecord,
    private readonly order: Frame,
    private readonly claim: ReadyClaim,
    private readonly settled: readonly number[] = [],
  ) {
    this.count = claim.candidates.length;
    this.reachNext();
  }

  /** The candidate that is under test. */
  get current(): TestedCandidate {
    return this.candidates[this.candidates.length - 1];
  }

  /** The last candidate that passed, or else the first. */
  get chosen(): TestedCandidate {
    return this.candidates.findLast((candidate) => verdictOn(candidate) === 'met') ?? this.candidates[0];
  }

  get verdict(): Verdict | undefined {
    return this.record.targets.some(({ target }) => target !== undefined) ? verdictOn(this.chosen) : undefined;
  }

  /** The rows that have counted for the chosen candidate. */
  get drawn(): number[] {
    return [...new Set(this.chosen.tests.flatMap((test) => Array.from(test.drawn)))];
  }

  /** `labels` may only have grown since the last call. */
  advance(labels: Labels): void {
    for (;;) {
      for (const test of this.current.tests) test.advance(labels);
      if (verdictOn(this.current) !== 'met' || this.candidates.length === this.count) return;
      this.reachNext();
    }
  }

  /** The next rows of the draw that lack an answer. There are none once no answer could change the outcome. */
  wanted(labels: Labels, count: number): number[] {
    const { tests } = this.current;
    if (tests.some(({ met, waiting }) => met?.passed === false && waiting.length === 0)) return [];
    const rows = new Set<number>();
    for (const { waiting } of tests) {
      for (let at = 0, found = 0; at < waiting.length && found < count; at++) {
        if (labels.has(waiting[at])) continue;
        rows.add(waiting[at]);
        found++;
      }
    }
    return [...rows].sort((a, b) => this.positionOf(a) - this.positionOf(b)).slice(0, count);
  }

  /** Whether a row that has counted now has another label. */
  isChanged(counted: Labels, now: Labels): boolean {
    return this.candidates.some(({ tests }) => tests.some((test) => test.isChanged(counted, now)));
  }

  /** Whether such a change goes against a candidate that passed. */
  isUndermined(counted: Labels, now: Labels): boolean {
    const isAgainst = (test: MetricTest): boolean => test.isUndermined(counted, now);
    return this.candidates.some((candidate) => verdictOn(candidate) === 'met' && candidate.tests.some(isAgainst));
  }

  /** A candidate that was picked from several is known to meet its targets, and no more. */
  claims(): Claim[] {
    const isPicked = this.count > 1 && this.verdict === 'met';
    return this.record.targets.map((target, at) =>
      isPicked ? claimBetween(target, levelOf(target), 1) : this.chosen.tests[at].claim(target),
    );
  }

  /** A test that only measures a metric of the chosen candidate, on the rows of this attempt's draw that count for it. */
  measure(target: Target, delta: number): MetricTest {
    const { predictions } = this.chosen;
    const isOfOneClass = target.metric === 'precision' && !target.tags;
    const within = isOfOneClass ? Int32Array.from(this.rowsByClass(predictions).get(target.class) ?? []) : undefined;
    const setup = this.setupOf(measureOf(target, predictions, this.record.abstain), delta, within);
    // Findings are printed in whole percents, and there may be thousands of them.
    return new MetricTest({ ...setup, design: { ...setup.design, triedSteps: 100 } });
  }

  /** `within` holds all the rows that the measure draws, in their order. */
  private setupOf(measure: Measure, delta: number, within: Int32Array = this.order.rows): TestSetup {
    const { bets, scope, closeCalls, weights, plainDraws = 0, betsFollowOdds, drawKey } = this.record;
    const { rows: all, weightOf } = this.order;
    const among = (rows: Int32Array): Int32Array => (measure.isDrawn ? filtered(rows, measure.isDrawn) : rows);
    const rows = among(within);
    const design = {
      delta,
      bets,
      betsFollowOdds,
      keepsPeak: drawKey !== undefined,
      rows: scope === 'file' ? rows.length : Infinity,
      weight: scope === 'file' && (closeCalls || weights) ? this.totalWeight(rows) : undefined,
      plainDraws: among(all.subarray(0, plainDraws)).length,
    };
    return { ...measure, frame: { rows, weightOf }, design };
  }

  private positionOf(row: number): number {
    if (this.positions === undefined) {
      const { rows } = this.order;
      this.positions = new Int32Array(1 + rows.reduce((most, row) => Math.max(most, row), 0));
      for (let position = 0; position < rows.length; position++) this.positions[rows[position]] = position;
    }
    return this.positions[row];
  }

  private reachNext(): void {
    const { record, claim, settled, count } = this;
    const candidate = claim.candidates[this.candidates.length]();
    // A sequence is never tested for the verdict "missed", since two early mistakes could end one that had the budget to
    // recover. Otherwise any one target can give that verdict, so δ is split among the targets.
    const missDelta = count > 1 ? 0 : record.delta / candidate.measures.length;
    const tests = candidate.measures
      .map((measure) => this.setupOf(measure, record.delta))
      .map((setup) => claim.test?.(setup, candidate, settled) ?? new MetricTest(setup, missDelta));
    this.candidates.push({ ...candidate, tests });
  }
}
