// What each member of a team has said of each row, and the one answer that follows for the team.

import { classKey } from '../../rule/class-spelling.ts';
import type { Entry } from '../journal/answer-log.ts';
import type { AnswerRecord, JournalRecord } from '../journal/record.ts';

/** An answer that one member gave. */
export type Opinion = Entry<AnswerRecord & { readonly by: string }>;

/** Each member's class for one row. Skips are left out. */
export type Rating = ReadonlyMap<string, string>;

/** A team's answers at one time. */
export interface Ratings {
  readonly rows: readonly Rating[];
  /** The rows on which members disagree, and that nobody has decided. */
  readonly undecided: number;
  readonly setAside: readonly string[];
}

export const isSplit = (labels: Iterable<string>): boolean => new Set(Array.from(labels, classKey)).size > 1;

/** The opinions of one source's members. */
export class Opinions {
  /** The members whose answers do not count. */
  readonly setAside = new Set<string>();
  private readonly byRow = new Map<number, Opinion[]>();
  private readonly byMember = new Map<string, Opinion[]>();
  /** For each row, how many answers stand that are no member's. Such an answer decides the row. */
  private readonly decisions = new Map<number, number>();

  /** `labelOf` gives an opinion's class by the name that it now has. */
  constructor(private readonly labelOf: (opinion: Opinion) => string | undefined) {}

  /** The rows that have had an opinion. */
  get rows(): number[] {
    return [...this.byRow.keys()];
  }

  /** Takes in a record, and gives the rows whose verdicts it may have changed. */
  replay(record: JournalRecord, row: number | undefined, at: number): number[] {
    if (record.type === 'set-aside') this.setAside[record.isUndo ? 'delete' : 'add'](record.by);
    const isAboutRow = record.type === 'answer' || record.type === 'undo' || record.type === 'recheck';
    if (isAboutRow && row !== undefined) {
      if (!('by' in record) || record.by === undefined)
        this.decisions.set(row, (this.decisions.get(row) ?? 0) + (record.type === 'undo' ? -1 : 1));
      else if (record.type === 'answer') this.add({ row, at, record } as Opinion);
      else this.removeLatest(row, record.by);
    }
    const rows = isAboutRow
      ? [row ?? []].flat()
      : ['set-aside', 'rename', 'undo-rename'].includes(record.type)
        ? this.rows
        : [];
    return rows.filter((one) => this.byRow.has(one) && !this.isDecided(one));
  }

  isDecided(row: number): boolean {
    return (this.decisions.get(row) ?? 0) > 0;
  }

  /** Whether members disagree on a row, and nobody has decided it. */
  isDisputed(row: number): boolean {
    return (this.byRow.get(row)?.length ?? 0) > 1 && !this.isDecided(row) && isSplit(this.ratingOf(row).values());
  }

  ratings(isCounted: (row: number) => boolean): Ratings {
    const rows = this.rows.filter(isCounted);
    return {
      rows: rows.map((row) => this.ratingOf(row)),
      undecided: rows.filter((row) => this.isDisputed(row)).length,
      setAside: [...this.setAside],
    };
  }

  /** A member's opinions in order, corrections included. */
  givenBy(member: string): readonly Opinion[] {
    return this.byMember.get(member) ?? [];
  }

  /** All members' opinions since a place in the journal. */
  givenAfter(place: number): Opinion[] {
    return [...this.byMember.values()].flat().filter(({ at }) => at > place);
  }

  /** Each member's latest opinion of a row, whether or not it counts. */
  latestOn(row: number): Opinion[] {
    return [...new Map(this.byRow.get(row)?.map((opinion) => [opinion.record.by, opinion])).values()];
  }

  /** Those of them that count. */
  standingOn(row: number): Opinion[] {
    return this.latestOn(row).filter(({ record }) => !this.setAside.has(record.by));
  }

  ratingOf(row: number): Rating {
    return new Map(
      this.standingOn(row).flatMap((opinion) =>
        opinion.record.label === null ? [] : [[opinion.record.by, this.labelOf(opinion) as string]],
      ),
    );
  }

  /**
   * The team's answer: the class that its members gave, or else a skip, which counts against any claim. It is undefined if
   * no member has answered the row.
   */
  verdictOn(row: number): AnswerRecord | undefined {
    const [standing, rating, [any]] = [this.standingOn(row), this.ratingOf(row), this.latestOn(row)];
    const labelled = standing.find(({ record }) => record.label !== null);
    if (labelled && !isSplit(rating.values())) return { ...labelled.record, label: this.labelOf(labelled) as string };
    return any && { ...any.record, label: null, unticked: undefined };
  }

  private add(opinion: Opinion): void {
    const { row, record } = opinion;
    this.byRow.set(row, [...(this.byRow.get(row) ?? []), opinion]);
    if (!this.byMember.has(record.by)) this.byMember.set(record.by, []);
    this.byMember.get(record.by)?.push(opinion);
  }

  private removeLatest(row: number, member: string): void {
    const latest = this.byRow.get(row)?.findLast(({ record }) => record.by === member);
    if (latest === undefined) return;
    for (const list of [this.byRow.get(row), this.byMember.get(member)]) list?.splice(list.lastIndexOf(latest), 1);
  }
}
