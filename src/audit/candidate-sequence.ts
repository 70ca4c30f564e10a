import type { PoolPredictions } from '../dataset/pool-predictions.ts';
import type { AttemptRecord } from '../journal/record.ts';
import type { Aim, Claim, Verdict } from '../rule/certificate.ts';
import { kindOf, withBand } from '../rule/kinds.ts';
import type { Rule } from '../rule/rule.ts';
import type { Frame, Test } from './aim-test.ts';
import { AimTest, type Labels } from './aim-test.ts';
import { isInFrame } from './metrics.ts';
import { TableTest } from './table-test.ts';

export interface Candidate {
  readonly rule: Rule;
  readonly predictions: PoolPredictions;
  readonly tests: readonly Test[];
}

const verdictOn = ({ tests }: Candidate): Verdict =>
  tests.some(({ verdict }) => verdict === 'missed')
    ? 'missed'
    : tests.every(({ verdict }) => verdict === 'met')
      ? 'met'
      : 'undecided';

/**
 * Tests an attempt's candidates in their frozen order, and stops at the first that does not pass. A wrong one can then
 * be certified only if the first wrong one is, so they need no correction and can share one random order.
 */
export class CandidateSequence {
  /** Those that were reached. All but the last have passed. */
  private readonly candidates: Candidate[] = [];
  private readonly count: number;
  private positions: Int32Array | undefined;

  constructor(
    readonly record: AttemptRecord,
    private readonly order: Frame,
    private readonly predict: (rule: Rule) => PoolPredictions,
    /** For a labelled table: the rows that were answered before the freeze, which the order leaves out. */
    private readonly settled: readonly number[] = [],
  ) {
    this.count = record.settings?.length ?? 1;
    this.reachNext();
  }

  private get current(): Candidate {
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

  /** The next rows of the draw that lack an answer; none once no answer could change the outcome. */
  wanted(labels: Labels, count: number): number[] {
    const { tests } = this.current;
    const isStuck = (test: Test): boolean =>
      test.aim.target !== undefined && test.verdict !== 'met' && test.waiting.length === 0;
    if (tests.some(isStuck)) return [];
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

  /** For the candidate under test; see `AimTest.drawsToGo`. */
  drawsToGo(optimism: number): number {
    return Math.max(...this.current.tests.map((test) => test.drawsToGo?.(optimism) ?? 0));
  }

  /** Whether a row that has counted now has another label. */
  isChanged(counted: Labels, now: Labels): boolean {
    return this.candidates.some(({ tests }) => tests.some((test) => test.isChanged(counted, now)));
  }

  /** Whether such a change goes against a candidate that passed. */
  isUndermined(counted: Labels, now: Labels): boolean {
    const isAgainst = (test: Test): boolean => test.isUndermined(counted, now);
    return this.candidates.some((candidate) => verdictOn(candidate) === 'met' && candidate.tests.some(isAgainst));
  }

  /** A candidate that was picked from several is known to meet its targets, and no more. */
  claims(): Claim[] {
    const isPicked = this.count > 1 && this.verdict === 'met';
    return this.chosen.tests.map((test) => {
      const { metric, target = 0 } = test.aim;
      if (!isPicked) return test.claim();
      return metric === 'false-positive-rate'
        ? { ...test.aim, lower: 0, upper: target }
        : { ...test.aim, lower: target, upper: 1 };
    });
  }

  /** A test of any aim, on the rows of this attempt's draw that count for it. */
  testOf(aim: Aim, { classOf, keeps }: PoolPredictions, delta: number = this.record.delta): Test {
    const { bets, scope, abstain, closeCalls, isTable, aims } = this.record;
    const { rows: all, weightOf } = this.order;
    const isWhole = aim.metric !== 'precision' && !abstain;
    const rows = isWhole ? all : all.filter((row) => (!abstain || keeps(row)) && isInFrame(aim, classOf(row)));
    const weight = closeCalls && rows.reduce((total, row) => total + weightOf(row), 0);
    const design = { delta, bets, rows: scope === 'file' ? rows.length : Infinity, weight };
    // Which target is false can change as rows are mended, so they share δ.
    if (isTable)
      return new TableTest(aim, { rows, weightOf }, classOf, { ...design, delta: delta / aims.length }, this.settled);
    // Two early mistakes can pass for a miss. That would end a walk which had the budget to recover.
    return new AimTest(aim, { rows, weightOf }, classOf, design, this.count === 1);
  }

  private positionOf(row: number): number {
    if (this.positions === undefined) {
      const { rows } = this.order;
      this.positions = new Int32Array(rows.length + this.settled.length);
      for (let position = 0; position < rows.length; position++) this.positions[rows[position]] = position;
    }
    return this.positions[row];
  }

  private reachNext(): void {
    const { rule: base, settings, aims, abstain } = this.record;
    const positive = aims.find((aim) => aim.class !== undefined)?.class;
    const setting = settings?.[this.candidates.length];
    const rule =
      setting === undefined
        ? base
        : abstain
          ? withBand(base, setting)
          : kindOf(base).withOperatingPoint(base, positive, setting);
    const predictions = this.predict(rule);
    this.candidates.push({ rule, predictions, tests: aims.map((aim) => this.testOf(aim, predictions)) });
  }
}
