import type { AnswerLog, Entry } from '../../data/journal/answer-log.ts';
import { rankedAnswers } from '../../data/journal/answer-policy.ts';
import { questionCountOf, reviewIn, rowsIn, SAME } from '../../data/records/match-answers.ts';
import type { Review } from '../../data/records/matching.ts';
import type { RecordSet } from '../../data/records/record-set.ts';
import { pairAsked, pairQuestion } from '../../data/records/records.ts';
import type { MatchEvidence, PairAnswer } from '../../learn/matching/match-learner.ts';
import { sourceNamed } from '../../rule/source.ts';

/**
 * What some of a journal's answers say of the records. Evidence is obeyed, so it leaves out the answers to another question
 * and those of a program that has changed. A review from before the tables changed speaks only of the records that it listed.
 */
export function evidenceIn(records: RecordSet, log: AnswerLog, entries: readonly Entry[]): MatchEvidence {
  const { rowCount } = records;
  const [pairs, reviews] = [new Map<number, PairAnswer>(), [] as Review[]];
  const say = (rows: [number, number], isSame: boolean | undefined): unknown =>
    pairs.set(pairQuestion(rowCount, ...rows), { rows, isSame });
  const sound = entries.filter(({ record }) => sourceNamed(record.source).kind !== 'guess');
  const standing = Array.from(rankedAnswers(sound, log.terms.source).values(), ([best]) => best);
  for (const { row: index, record } of standing) {
    const { label, unticked } = record;
    const pair = log.isInTable(index) && pairAsked(rowCount, index);
    if (pair) say(pair, label === null ? undefined : label === SAME);
    else if (label !== null && pair === undefined) reviews.push(reviewIn(records, index, label));
    else if (label !== null) {
      const { row, matches } = reviewIn(records, index - questionCountOf(records), label);
      for (const other of matches) say([row, other], true);
      for (const other of rowsIn(records, unticked)) say([row, other], false);
    }
  }
  return { pairs: [...pairs.values()], reviews };
}
