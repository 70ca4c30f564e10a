import { InputError } from '../../base/messages.ts';
import type { AnswerRecord } from '../../data/journal/record.ts';
import { DIFFERENT, idsOf, labelFor, reviewIn, SAME } from '../../data/records/match-answers.ts';
import type { MatchDataset } from '../../data/records/match-dataset.ts';
import type { Matching } from '../../data/records/matching.ts';
import type { RecordPool } from '../../data/records/record-pool.ts';
import type { RecordSet } from '../../data/records/record-set.ts';
import { pairAsked } from '../../data/records/records.ts';

/** A list grows in steps of so many, until its last so many are neither predicted nor ticked. */
const LIST = { step: 10, clearEnd: 5, growth: 1.2 };
const FOUND_LISTED = 20;

/**
 * What a source is shown. Every question is a record with a list of candidates, among which the source ticks those that
 * are the same. A pair is a list of one. Records that the source could not tell apart are one entry, under the first of them.
 */
export class CandidateLists {
  readonly records: RecordSet;
  private readonly copiesByGroup = new Map<number, Map<string, number[]>>();

  /** `looksOf` gives all that the source can judge a record by. */
  constructor(
    { records }: MatchDataset,
    private readonly pool: RecordPool,
    private readonly looksOf: (row: number) => string,
    private readonly predicted: () => Matching,
  ) {
    this.records = records;
  }

  isPair(index: number): boolean {
    return pairAsked(this.records.rowCount, index) !== undefined;
  }

  recordOf(index: number): number {
    return pairAsked(this.records.rowCount, index)?.[0] ?? index;
  }

  /**
   * A review lists the nearest records and every predicted match, in the order of plain similarity, so that nothing marks
   * a prediction. A ticked record brings the rest of its cluster, which it would otherwise be taken from unseen.
   */
  candidatesOf(index: number, ticked: readonly number[] = [], atLeast: number = 0): number[] {
    const pair = pairAsked(this.records.rowCount, index);
    if (pair) return [pair[1]];
    const [{ pool, records }, { setOf }] = [this, this.predicted()];
    const isOneTable = records.leftCount === undefined;
    const clusters = new Set([index, ...(isOneTable ? ticked : [])].map(setOf));
    const wanted = [index, ...ticked, ...[...clusters].flat()];
    const groups = new Set(wanted.map((row) => pool.groupOfRow[row]));
    const rounded = (length: number): number => LIST.step * Math.ceil(length / LIST.step);
    for (
      let length = rounded(Math.max(atLeast, groups.size + LIST.clearEnd));
      ;
      length = rounded(LIST.growth * length)
    ) {
      const nearest = pool.nearest(index, length);
      if (nearest.length < length || !nearest.slice(-LIST.clearEnd).some((row) => groups.has(pool.groupOfRow[row])))
        return this.nearestFirst(index, this.entriesNear(index, [...nearest, ...wanted]));
    }
  }

  /** The records that hold all the words of a query, in any column, among those that could match. */
  search(index: number, query: string): number[] {
    const { records } = this;
    const words = query.toLowerCase().split(/\s+/).filter(Boolean);
    const [start, end] = records.rangeOf(records.leftCount === undefined ? 0 : 1 - records.reviewedSide);
    const found: number[] = [];
    for (let row = start; row < end && words.length > 0; row++) {
      const text = records.cellsOf(row).join('\n').toLowerCase();
      if (words.every((word) => text.includes(word))) found.push(row);
    }
    return this.nearestFirst(index, this.entriesFor(index, found)).slice(0, FOUND_LISTED);
  }

  /** The records that an entry of a question's list stands for. */
  copiesOf(index: number, entry: number): number[] {
    return this.isPair(index) ? [entry] : this.lookalikesOf(entry).filter((row) => row !== index);
  }

  labelFor(index: number, ticked: readonly number[]): string {
    return labelFor(
      this.records,
      index,
      ticked.flatMap((entry) => this.copiesOf(index, entry)),
    );
  }

  /** The entries that a label ticks. */
  tickedIn(index: number, label: string): number[] {
    if (this.isPair(index)) return label === SAME ? this.candidatesOf(index) : [];
    return [...this.entriesFor(index, reviewIn(this.records, index, label).matches)];
  }

  /** An answer as the journal keeps it. Throws an InputError for one that is no answer to the question. */
  read(index: number, label: string): Pick<AnswerRecord, 'label' | 'unticked'> {
    const { records } = this;
    if (this.isPair(index) && (label === SAME || label === DIFFERENT)) return { label };
    const { matches } = reviewIn(records, index, label);
    const couldMatch = (row: number): boolean =>
      records.leftCount === undefined || (records.sideOf(row) !== records.reviewedSide) === (row !== index);
    if (this.isPair(index) || label !== labelFor(records, index, matches) || ![index, ...matches].every(couldMatch))
      throw new InputError('That is no answer to this question. Tick the records that are the same.');
    const ticked = new Set(this.tickedIn(index, label));
    const unticked = this.candidatesOf(index).filter((row) => !ticked.has(row));
    return { label, unticked: idsOf(records, unticked) };
  }

  /** For each entry that a review ticked, how many unticked records were nearer. It counts up to `most`. */
  depthsIn(index: number, label: string, most: number): number[] {
    const ticked = new Set(this.tickedIn(index, label));
    const others = ticked.size > 0 ? this.pool.nearest(index, most + Math.min(most, ticked.size)) : [];
    const nearness = [...this.entriesFor(index, others)]
      .filter((row) => !ticked.has(row))
      .map((row) => this.pool.similarity(index, row));
    return Array.from(ticked, (row) => this.pool.similarity(index, row)).map((own) =>
      Math.min(most, nearness.filter((other) => other > own).length),
    );
  }

  /** The pool takes records as one if their compared cells are alike, and a source may see more than that. */
  private copiesIn(group: number): Map<string, number[]> {
    let copies = this.copiesByGroup.get(group);
    if (copies !== undefined) return copies;
    copies = new Map();
    for (const row of this.pool.rowsOf(group)) {
      const looks = this.looksOf(row);
      (copies.get(looks) ?? copies.set(looks, []).get(looks))?.push(row);
    }
    return this.copiesByGroup.set(group, copies).get(group) as Map<string, number[]>;
  }

  /** Blank records look alike, and are no more the same for that. */
  private lookalikesOf(row: number): readonly number[] {
    const { pool } = this;
    return pool.isBlank(row) ? [row] : (this.copiesIn(pool.groupOfRow[row]).get(this.looksOf(row)) as number[]);
  }

  private entriesFor(index: number, rows: readonly number[]): Set<number> {
    const { records } = this;
    const couldMatch = (row: number): boolean =>
      records.leftCount === undefined || records.sideOf(row) !== records.sideOf(index);
    return new Set(
      rows.filter(couldMatch).flatMap((row) => this.lookalikesOf(row).find((copy) => copy !== index) ?? []),
    );
  }

  /** The entries for these rows, and for all that the pool takes as one with them. */
  private entriesNear(index: number, rows: readonly number[]): Set<number> {
    const { pool } = this;
    const groups = new Set(rows.flatMap((row) => (pool.isBlank(row) ? [] : pool.groupOfRow[row])));
    const firsts = [...groups].flatMap((group) => Array.from(this.copiesIn(group).values(), ([first]) => first));
    return this.entriesFor(index, [...firsts, ...rows.filter((row) => pool.isBlank(row))]);
  }

  private nearestFirst(index: number, rows: Iterable<number>): number[] {
    return Array.from(rows, (row) => ({ row, nearness: this.pool.similarity(index, row) }))
      .sort((left, right) => right.nearness - left.nearness || left.row - right.row)
      .map(({ row }) => row);
  }
}

/** Gives the places in the list of those candidates that are the same as the record, or else a reason to skip it. */
export type Ticker<Skipped> = (record: number, candidates: readonly number[]) => Promise<number[] | Skipped>;

/** A program reads so many candidates at once. */
const PAGE = 20;

/** Puts a question to a program, and goes on while its ticks lengthen the list. */
export async function askInPages<Skipped>(
  lists: CandidateLists,
  index: number,
  tick: Ticker<Skipped>,
): Promise<string | Skipped> {
  const [shown, ticked] = [new Set<number>(), [] as number[]];
  for (;;) {
    const fresh = lists.candidatesOf(index, ticked).filter((row) => shown.size < shown.add(row).size);
    if (fresh.length === 0) return lists.labelFor(index, ticked);
    for (let start = 0; start < fresh.length; start += PAGE) {
      const page = fresh.slice(start, start + PAGE);
      const places = await tick(lists.recordOf(index), page);
      if (!Array.isArray(places)) return places;
      ticked.push(...places.map((place) => page[place]));
    }
  }
}
