import type { AnswerLog, Entry } from '../../data/journal/answer-log.ts';
import { rankedAnswers } from '../../data/journal/answer-policy.ts';
import { questionCountOf, reviewIn, rowsIn, SAME } from '../../data/records/match-answers.ts';
import { keptApart, type Review } from '../../data/records/matching.ts';
import type { RecordSet } from '../../data/records/record-set.ts';
import { pairAsked, pairQuestion } from '../../data/records/records.ts';
import type { MatchEvidence, PairAnswer } from '../../learn/matching/match-learner.ts';
import { sourceNamed } from '../../rule/source.ts';

export interface JournalEvidence extends MatchEvidence {
  /** The pairs that stay apart though a review names both: those called different after it, or by a person and not a program. */
  readonly apart: readonly (readonly [number, number])[];
}

const isByPerson = ({ record }: Entry): boolean => ['person', 'earlier'].includes(sourceNamed(record.source).kind);

/**
 * What some of a journal's answers say of the records. Evidence is obeyed, so it leaves out the answers to another question
 * and those of a program that has changed. A review of another scope speaks only of the records that it listed.
 */
export function evidenceIn(records: RecordSet, log: AnswerLog, entries: readonly Entry[]): JournalEvidence {
  const { rowCount } = records;
  const pairs = new Map<number, PairAnswer & { readonly entry: Entry }>();
  const reviews: (Review & { readonly entry: Entry })[] = [];
  const sound = entries.filter(({ record }) => sourceNamed(record.source).kind !== 'guess');
  for (const [entry] of rankedAnswers(sound, log.terms.source).values()) {
    const [{ row: index }, { label, unticked }] = [entry, entry.record];
    function say(rows: [number, number], isSame: boolean | undefined): void {
      const earlier = pairs.get(pairQuestion(rowCount, ...rows));
      if (!earlier || outranks(entry, earlier.entry))
        pairs.set(pairQuestion(rowCount, ...rows), { rows, isSame, entry });
    }
    const pair = log.isInTable(index) && pairAsked(rowCount, index);
    if (pair) say(pair, label === null ? undefined : label === SAME);
    else if (label !== null && pair === undefined) reviews.push({ ...reviewIn(records, index, label), entry });
    else if (label !== null) {
      const { row, matches } = reviewIn(records, index - questionCountOf(records), label);
      for (const other of matches) say([row, other], true);
      for (const other of rowsIn(records, unticked)) say([row, other], false);
    }
  }
  const reviewOf = new Map(reviews.flatMap((review) => [review.row, ...review.matches].map((row) => [row, review])));
  const answeredByProgram = log.terms.source?.kind !== 'person';
  const apart = [...pairs.values()].flatMap(({ rows, isSame, entry }) => {
    const naming = rows.flatMap((row) => reviewOf.get(row) ?? []);
    const review = naming.find(({ row, matches }) => rows.every((one) => one === row || matches.includes(one)));
    const stands = review ? outranks(entry, review.entry) : isByPerson(entry) && answeredByProgram;
    return isSame === false && stands ? [rows] : [];
  });
  return { pairs: [...pairs.values()], reviews: keptApart(reviews, apart), apart };
}

const outranks = (one: Entry, other: Entry): boolean =>
  isByPerson(one) === isByPerson(other) ? one.at > other.at : isByPerson(one);
