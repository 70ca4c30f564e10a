// What the answers say outright about pairs of rows.

import { pairQuestion } from '../../data/records/records.ts';
import type { MatchEvidence } from './match-learner.ts';

export class Verdicts {
  /** The pairs that were called the same and never different, the lower row first. */
  readonly same: (readonly [number, number])[] = [];
  /** The pairs that were asked about and called different. */
  readonly different: (readonly [number, number])[] = [];
  /** Each reviewed row's matches. */
  readonly reviewed = new Map<number, ReadonlySet<number>>();
  /** How often a pair was called the same that another answer calls different. */
  readonly contradicted: number = 0;
  private readonly said = new Map<number, boolean>();

  constructor(
    private readonly rowCount: number,
    { pairs, reviews }: MatchEvidence,
  ) {
    for (const { row, matches } of reviews) this.reviewed.set(row, new Set(matches));
    const named = reviews.flatMap(({ row, matches }) => matches.map((match) => ({ rows: [row, match], isSame: true })));
    for (const { rows, isSame } of [...pairs, ...named]) {
      const [one, other] = [Math.min(...rows), Math.max(...rows)];
      const key = pairQuestion(rowCount, one, other);
      if (isSame && this.of(one, other) === false) this.contradicted++;
      if (isSame === undefined || this.of(one, other) !== undefined) continue;
      this.said.set(key, isSame);
      (isSame ? this.same : this.different).push([one, other]);
    }
  }

  /** Whether two rows are the same, if an answer says. */
  of(one: number, other: number): boolean | undefined {
    if (this.reviewed.get(one)?.has(other) === false || this.reviewed.get(other)?.has(one) === false) return false;
    return this.said.get(pairQuestion(this.rowCount, one, other));
  }
}

export const NO_VERDICTS = new Verdicts(0, { pairs: [], reviews: [] });
