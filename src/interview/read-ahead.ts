import { sum } from '../base/math/dense.ts';
import type { Attempt } from '../certify/audit/attempt.ts';
import { TableTest } from '../certify/claims/table.ts';
import { drawsToGo, finishOf } from '../certify/planning/cost.ts';
import type { Risk } from '../certify/planning/forecast.ts';
import type { Review } from '../certify/planning/review.ts';
import { PLANNING } from '../certify/planning/settings.ts';
import type { RowRequest } from '../learn/learner.ts';
import type { Target } from '../rule/certificate.ts';
import type { Check } from './last-check.ts';

/** An attempt may read so many of a table's likeliest misses, or as many as were answered before it. */
const MOST_READ = 5000;

const nowOf = ({ ownEntries, sequence }: Attempt): Check => ({ entries: ownEntries, sequence });

/** Which rows a table's attempt may read beside its draws, and how many misses that would mend. */
export class ReadAhead {
  private readonly readings = new WeakMap<Review, Map<Target, Risk[]>>();

  constructor(private readonly reviewBehind: (attempt: Attempt) => Review | undefined) {}

  /** A table's likeliest misses that are still unanswered, for an attempt that is under way. */
  reads(attempt: Attempt, count: number): RowRequest[] {
    const rows = this.unread(attempt)?.risks.slice(0, count) ?? [];
    return rows.map(({ row }) => ({ row, reason: 'close-call', attempt: attempt.state.record.id }));
  }

  private unread(
    attempt: Attempt,
    { entries, sequence }: Check = nowOf(attempt),
  ): { test: TableTest; risks: Risk[]; review: Review } | undefined {
    const test = sequence.current.tests.find(({ verdict }) => verdict === 'undecided');
    const review = test instanceof TableTest ? this.reviewBehind(attempt) : undefined;
    if (review === undefined || !(test instanceof TableTest)) return undefined;
    const [{ target }, { labels }] = [test, attempt];
    const byTarget = this.readings.get(review) ?? new Map();
    const rows = (): number[] =>
      review.risks.riskiest(target, review.answered, Math.max(MOST_READ, review.answered.size));
    const risks: Risk[] = byTarget.get(target) ?? rows().map((row) => review.risks.riskOf(target, row));
    this.readings.set(review, byTarget.set(target, risks));
    const later = new Set(attempt.ownEntries.slice(entries.length).map(({ row }) => row));
    return { test, review, risks: risks.filter(({ row }) => !labels.has(row) || later.has(row)) };
  }

  /** About how many more questions any attempt takes, a table's reads included. */
  toGo(attempt: Attempt, optimism: number, check: Check = nowOf(attempt)): number {
    const finish = this.finishOf(attempt, optimism, check);
    return finish ? finish.reads + finish.draws : drawsToGo(check.sequence, optimism);
  }

  /** The cheapest way to finish the attempt. It is undefined unless that is a table's. */
  finishOf(attempt: Attempt, optimism: number, check: Check = nowOf(attempt)): ReturnType<typeof finishOf> | undefined {
    const unread = this.unread(attempt, check);
    if (unread === undefined) return undefined;
    const { test, risks, review } = unread;
    const { target, setup } = test;
    // The rows that are next to be read are most like the likeliest misses that have been answered lately.
    const least = (risks[Math.min(risks.length - 1, 2 * PLANNING.yieldRows)]?.miss ?? 0) / 2;
    const recent = check.entries
      .slice(-4 * PLANNING.yieldRows)
      .map(({ row }) => review.risks.riskOf(target, row))
      .filter(({ miss }) => miss >= least)
      .slice(-PLANNING.yieldRows);
    const found = recent.filter(({ row }) => setup.scoresOf(row, attempt.labels.get(row))[0] === 0).length;
    const ratio = (found + 2) / (sum(recent.map(({ miss }) => miss)) + 2);
    return finishOf(
      test,
      risks.map(({ miss }) => Math.min(1, ratio * miss)),
      optimism,
    );
  }
}
