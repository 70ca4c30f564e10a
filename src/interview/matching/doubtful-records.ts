import { sum } from '../../base/math/dense.ts';
import { memoised } from '../../base/math/memoised.ts';
import { missesIn } from '../../certify/audit/betting.ts';
import { recordScore } from '../../certify/claims/matches.ts';
import type { Matching, Review } from '../../data/records/matching.ts';
import type { RecordSet } from '../../data/records/record-set.ts';
import type { MatchBeliefs } from '../../learn/matching/match-learner.ts';
import type { Target } from '../../rule/certificate.ts';

/** What one review would settle: a record of one of two tables, or a whole cluster. The lists follow the targets. */
export interface Reading {
  readonly row: number;
  readonly rows: number;
  /** The records that are expected to count for each target, and their expected misses. */
  readonly counted: readonly number[];
  readonly misses: readonly number[];
}

export const totalMisses = ({ misses }: Reading): number => misses[0] + (misses[1] ?? 0);

/** A reading for each of the matching's sets, the most doubtful first. */
export function readingsOf(
  records: RecordSet,
  { setOf }: Matching,
  { falseShares, missedShares }: MatchBeliefs,
  targets: readonly Target[],
): Reading[] {
  const [start, end] = records.rangeOf(records.reviewedSide);
  const shares = targets.map(({ metric }) => (metric === 'precision' ? falseShares : missedShares));
  const doubtOf = (row: number): number => shares[0][row] + (shares[1]?.[row] ?? 0);
  const readings: Reading[] = [];
  for (let first = start; first < end; first++) {
    const set = setOf(first);
    if (set[0] !== first) continue;
    const rows = records.leftCount === undefined ? set : [first];
    const misses = shares.map((ofRow) => rows.reduce((total, row) => total + ofRow[row], 0));
    readings.push({
      row: rows.reduce((worst, row) => (doubtOf(row) > doubtOf(worst) ? row : worst)),
      rows: rows.length,
      counted: set.length > 1 ? misses.map(() => rows.length) : misses,
      misses,
    });
  }
  return readings.sort((left, right) => totalMisses(right) - totalMisses(left));
}

/** The misses that a review shows a matching to have had, over all the targets. */
export function missesFound(
  records: RecordSet,
  { setOf }: Matching,
  { row, matches }: Review,
  targets: readonly Target[],
): number {
  const truth = new Set([row, ...matches]);
  const missesOf = memoised((set: readonly number[]) =>
    sum(targets.map(({ metric }) => missesIn(recordScore(metric, set, truth)))),
  );
  return sum((records.leftCount === undefined ? [...truth] : [row]).map((one) => missesOf(setOf(one))));
}
