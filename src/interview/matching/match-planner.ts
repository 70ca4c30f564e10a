// Decides between reading doubtful records and drawing random ones. Before the freeze a read takes its errors out of the
// draws and teaches the learner. After it, a read only lowers the bar for the draws.

import { sum } from '../../base/math/dense.ts';
import type { Attempt } from '../../certify/audit/attempt.ts';
import { missesIn } from '../../certify/audit/betting.ts';
import { levelOf } from '../../certify/audit/metrics.ts';
import type { TableTest } from '../../certify/claims/table.ts';
import { cheapestPlan, drawsToPass, type MatchPlan, type Standing } from '../../certify/planning/match-plan.ts';
import type { Entry } from '../../data/journal/answer-log.ts';
import { reviewIn } from '../../data/records/match-answers.ts';
import type { Target } from '../../rule/certificate.ts';
import { missesFound, type Reading, readingsOf, totalMisses } from './doubtful-records.ts';
import { areSame, type MatchFit, type MatchLearning } from './match-learning.ts';

/** The learner is fitted again after each round of reads, and the rounds grow. */
const ROUND = { least: 10, growth: 0.4 };

/** The beliefs count for as much as so many believed misses when reads are held against them, and as so many draws. */
const TRUST = { misses: 4, draws: 50 };

/** The share of the records that is taken to be wrong where the learner has no doubt. */
const UNSUSPECTED = 0.002;

/** The reads that were planned from one fit. */
interface Round {
  readonly entries: readonly Entry[];
  readonly fit: MatchFit;
  readonly readings: readonly Reading[];
  /** The misses that the reads of earlier rounds found, and those that were believed to be there. */
  readonly found: number;
  readonly believed: number;
}

export interface Plan extends MatchPlan {
  /** The records to read, in order. */
  readonly rows: readonly number[];
}

export class MatchPlanner {
  private latest: Round | undefined;

  constructor(
    private readonly learning: MatchLearning,
    private readonly targets: readonly Target[],
    private readonly isOwnReview: (entry: Entry) => boolean,
  ) {}

  /** The round that is under way after these answers, and how many reads it has left. */
  roundAt(entries: readonly Entry[]): { round: Round; left: number } {
    const places = entries.flatMap((entry, place) => (this.isOwnReview(entry) ? place : []));
    const starts = [0];
    const after = (start: number): number => start + Math.max(ROUND.least, Math.round(ROUND.growth * start));
    while (after(starts[starts.length - 1]) <= places.length) starts.push(after(starts[starts.length - 1]));
    const prefixes = starts.map((start) => entries.slice(0, places[start]));
    const known = prefixes.findIndex((prefix) => this.latest && areSame(prefix, this.latest.entries));
    let round = known < 0 ? undefined : this.latest;
    for (const prefix of prefixes.slice(known + 1)) round = this.roundAfter(round, prefix);
    this.latest = round;
    return { round: round as Round, left: after(starts[starts.length - 1]) - places.length };
  }

  /** The plan before the freeze, from the start of a round. `gloom` multiplies the misses that are expected. */
  beforeFreeze(round: Round, settled: ReadonlyMap<number, unknown>, delta: number, gloom: number = 1): Plan {
    const surprise = gloom * surpriseOf(round);
    const open = round.readings.filter(({ row }) => !settled.has(row));
    const [rows, ahead] = [runningTotals(open, ({ rows }) => rows), this.totalsOf(open, surprise, gloom)];
    const inAll = this.targets.map((_, at) => sum(round.readings.map(({ counted }) => counted[at])));
    const standing = (at: number, reads: number): Standing => {
      const [level, { counted, misses }] = [levelOf(this.targets[at]), ahead[at]];
      const left = (totals: Float64Array): number => totals[open.length] - totals[reads];
      const surplus = (1 - level) * (inAll[at] - left(counted));
      return { level, rows: left(rows), counted: left(counted), misses: left(misses), surplus };
    };
    return this.planOf(open, standing, delta);
  }

  /** The plan for an attempt. Its draws show how many misses the frozen matches have, and the beliefs where they are. */
  duringAttempt(attempt: Attempt, gloom: number = 1): Plan {
    const { round } = this.roundAt(this.learning.log.entries.filter(({ at }) => at < attempt.state.at));
    const [{ labels, sequence }, surprise, settled] = [attempt, surpriseOf(round), new Set(attempt.settled)];
    const inFrame = round.readings.filter(({ row }) => !settled.has(row));
    const open = inFrame.filter(({ row }) => !labels.has(row));
    const [frames, ahead] = [this.totalsOf(inFrame, surprise), this.totalsOf(open, surprise)];
    const rows = runningTotals(open, (reading) => reading.rows);
    const standings = (sequence.current.tests as TableTest[]).map(({ scores, known, setup, verdict }, at) => {
      const level = levelOf(this.targets[at]);
      const [counted, believed] = [frames[at].counted[inFrame.length], frames[at].misses[inFrame.length]];
      const drawn = scores.filter((score) => score !== 'neutral');
      const seen = (TRUST.draws * believed) / counted + sum(drawn.map(missesIn));
      const misses = (counted * seen * gloom ** (1 / Math.sqrt(1 + seen))) / (TRUST.draws + drawn.length);
      const surplus = known.hits - level * (known.hits + known.misses);
      // The misses that the beliefs do not account for may be anywhere.
      const [unmended, suspected] = [Math.max(0, misses + Math.min(0, known.misses)), ahead[at].misses[open.length]];
      const mended = (reads: number): number =>
        ahead[at].misses[reads] * Math.min(1, unmended / suspected) +
        (Math.max(0, unmended - suspected) * rows[reads]) / rows[open.length];
      return (reads: number): Standing => ({
        level: verdict === 'met' ? 0 : level,
        rows: setup.design.rows,
        counted,
        misses,
        surplus: surplus + (mended(reads) || 0),
      });
    });
    const { draws, ...plan } = this.planOf(open, (at, reads) => standings[at](reads), attempt.state.record.delta);
    const drawn = Math.max(...sequence.current.tests.map(({ scores }) => scores.length));
    return { ...plan, draws: Math.max(0, draws - drawn) };
  }

  private planOf(open: readonly Reading[], standing: (at: number, reads: number) => Standing, delta: number): Plan {
    const { targets } = this;
    const plan = cheapestPlan(open.length, (reads) =>
      Math.max(...targets.map((_, at) => drawsToPass(standing(at, reads), delta / targets.length) || 0)),
    );
    return { ...plan, rows: open.slice(0, plan.reads).map(({ row }) => row) };
  }

  private totalsOf(
    readings: readonly Reading[],
    surprise: number,
    gloom: number = 1,
  ): Record<'counted' | 'misses', Float64Array>[] {
    return this.targets.map((_, at) => ({
      counted: runningTotals(readings, ({ counted }) => counted[at]),
      misses: runningTotals(readings, ({ rows, counted, misses }) =>
        Math.min(rows, surprise * misses[at] + gloom * UNSUSPECTED * counted[at]),
      ),
    }));
  }

  private roundAfter(before: Round | undefined, entries: readonly Entry[]): Round {
    const { learning, targets } = this;
    const { records } = learning.setup.dataset;
    let [found, believed] = [before?.found ?? 0, before?.believed ?? 0];
    const reads = before ? entries.slice(before.entries.length).filter(this.isOwnReview) : [];
    for (const { row, record } of reads) {
      const reading = before?.readings.find((one) => one.row === row);
      if (!before || !reading || record.label === null) continue;
      found += missesFound(records, before.fit.matching, reviewIn(records, row, record.label), targets);
      believed += totalMisses(reading);
    }
    const fit = learning.fit(entries);
    return {
      entries,
      fit,
      readings: readingsOf(records, fit.matching, fit.learned.beliefs(), targets),
      found,
      believed,
    };
  }
}

const surpriseOf = ({ found, believed }: Round): number => (found + TRUST.misses) / (believed + TRUST.misses);

/** The total of the first 0, 1, 2, … readings. */
function runningTotals(readings: readonly Reading[], amountOf: (reading: Reading) => number): Float64Array {
  const totals = new Float64Array(readings.length + 1);
  readings.forEach((reading, at) => {
    totals[at + 1] = totals[at] + amountOf(reading);
  });
  return totals;
}
