import { filtered } from '../../base/math/compact-lists.ts';
import type { PoolPredictions } from '../../data/dataset/pool-predictions.ts';
import type { AttemptRecord } from '../../data/journal/record.ts';
import type { Claim, Target, Verdict } from '../../rule/certificate.ts';
import type { Rule } from '../../rule/rule.ts';
import { CLAIMS, claimKindOf, type TestSetup } from './claims.ts';
import { type Frame, type Labels, MetricTest } from './metric-test.ts';
import { claimBetween, isInFrame, levelOf } from './metrics.ts';

export interface Candidate {
  readonly rule: Rule;
  readonly predictions: PoolPredictions;
  readonly tests: readonly MetricTest[];
}

function verdictOn({ tests }: Candidate): Verdict {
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
  private readonly candidates: Candidate[] = [];
  private readonly count: number;
  private positions: Int32Array | undefined;

  /** `settled` are the rows of a labelled table that were answered before the freeze, which the order leaves out. */
  constructor(
    readonly record: AttemptRecord,
    private readonly order: Frame,
    private readonly predict: (rule: Rule) => PoolPredictions,
    private readonly settled: readonly number[] = [],
  ) {
    this.count = record.settings?.length ?? 1;
    this.reachNext();
  }

  /** The candidate that is under test. */
  get current(): Candidate {
    return this.candidates[this.candidates.length - 1];
  }

  /** The last candidate that passed, or else the first. */
  get chosen(): Candidate {
    return this.candidates.findLast((candidate) => verdictOn(candidate) === 'met') ?? this.candidates[0];
  }

  get verdict(): Verdict | undefined {
    return this.record.aims.some(({ target }) => target !== undefined) ? verdictOn(this.chosen) : undefined;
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
    return this.chosen.tests.map((test) =>
      isPicked ? claimBetween(test.setup.target, levelOf(test.setup.target), 1) : test.claim(),
    );
  }

  /** A test that only measures a metric of the chosen candidate, on the rows of this attempt's draw that count for it. */
  measure(target: Target, delta: number): MetricTest {
    const setup = this.setupOf(target, this.chosen.predictions, delta);
    // Findings are printed in whole percents, and there may be thousands of them.
    return new MetricTest({ ...setup, design: { ...setup.design, triedSteps: 100 } });
  }

  private setupOf(target: Target, { classOf, keeps }: PoolPredictions, delta: number): TestSetup {
    const { bets, scope, abstain, closeCalls, rows: frozen, plainDraws = 0 } = this.record;
    const { rows: all, weightOf } = this.order;
    const isWhole = target.metric !== 'precision' && !abstain;
    const isDrawn = (row: number): boolean => (!abstain || keeps(row)) && isInFrame(target, classOf(row));
    const rows = isWhole ? all : filtered(all, isDrawn);
    const design = {
      delta,
      bets,
      rows: scope === 'file' ? rows.length : Infinity,
      weight: closeCalls || frozen?.weights ? rows.reduce((total, row) => total + weightOf(row), 0) : undefined,
      plainDraws: all.subarray(0, plainDraws).filter(isDrawn).length,
    };
    return { target, frame: { rows, weightOf }, predictionOf: classOf, design };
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
    const { record, settled } = this;
    const variant = CLAIMS[claimKindOf(record)];
    const rule = variant.candidate(record, record.settings?.[this.candidates.length] ?? 0);
    const predictions = this.predict(rule);
    const tests = record.aims.map((one) => variant.test(this.setupOf(one, predictions, record.delta), record, settled));
    this.candidates.push({ rule, predictions, tests });
  }
}
