// How questions about records, and their answers, are written in a journal.

import { Hasher } from '../../base/math/hash.ts';
import { InputError, option } from '../../base/messages.ts';
import { quoted } from '../../base/wording.ts';
import type { ColumnPair } from '../../rule/matcher/matcher.ts';
import type { JournalledTable } from '../journal/answer-log.ts';
import type { AttemptRecord, JournalRecord } from '../journal/record.ts';
import { isAboutMatches } from '../journal/schema.ts';
import type { Review } from './matching.ts';
import type { RecordSet } from './record-set.ts';
import { pairAsked, pairQuestion } from './records.ts';

/** The labels of a pair. */
export const SAME = 'same';
export const DIFFERENT = 'different';

export const questionCountOf = ({ rowCount }: RecordSet): number => rowCount * (rowCount + 1);

function questionId(records: RecordSet, scope: string, index: number): string {
  const ids = pairAsked(records.rowCount, index)?.map((row) => records.idOf(row));
  return (ids ?? [records.idOf(index), scope]).join('+');
}

/** A review of another scope gets an index past those that can be asked. */
function questionWithId(records: RecordSet, scope: string, id: string): number | undefined {
  const [first, second] = id.split('+');
  const row = records.rowOf(first);
  if (row === undefined) return undefined;
  if (!second.includes('-')) return second === scope ? row : questionCountOf(records) + row;
  const other = records.rowOf(second);
  return other === undefined ? undefined : pairQuestion(records.rowCount, row, other);
}

/** A review says that no other record matches. That holds only of the records that there were, as those columns listed them. */
export const reviewScopeOf = (records: RecordSet, compared: readonly ColumnPair[]): string =>
  new Hasher().text(JSON.stringify([records.hash, compared.map((pair) => JSON.stringify(pair)).sort()])).hex;

/** The scope of the reviews that an attempt counts. Where its claim does not say, its own draws do. */
export function reviewScopeIn(journal: readonly JournalRecord[], { id, claim }: AttemptRecord): string | undefined {
  const drawn = journal.filter((record) => record.type === 'answer').find(({ attempt }) => attempt === id);
  return claim.kind === 'matches' ? (claim.reviewScope ?? drawn?.row.split('+')[1] ?? '') : undefined;
}

/** The journal's records, matched to the questions that these records allow. */
export function journalledQuestions(
  records: RecordSet,
  scope: string,
  journal: readonly JournalRecord[],
): Pick<JournalledTable, 'journal' | 'rowOfRecord' | 'questions'> {
  if (journal.some((record) => 'row' in record && !isAboutMatches(record)))
    throw new InputError(`The journal holds labels, and not matches. Start another with ${option('journal')}.`);
  const rowOfRecord = new Map<JournalRecord, number>();
  for (const record of journal) {
    const index = 'row' in record ? questionWithId(records, scope, record.row) : undefined;
    if (index !== undefined) rowOfRecord.set(record, index);
  }
  const nameOf = (index: number): string => {
    const keys = (pairAsked(records.rowCount, index) ?? [index]).map((row) => quoted(records.keyOf(row)));
    return keys.length > 1 ? `the pair ${keys.join(' and ')}` : `the record ${keys[0]}`;
  };
  const questions = {
    count: questionCountOf(records),
    idOf: (index: number) => questionId(records, scope, index),
    nameOf,
  };
  return { journal, rowOfRecord, questions };
}

export const idsOf = (records: RecordSet, rows: Iterable<number>): string =>
  [...new Set(rows)]
    .sort((a, b) => a - b)
    .map((row) => records.idOf(row))
    .join(' ');

/** It leaves out any record that the tables no longer hold. */
export const rowsIn = (records: RecordSet, ids: string = ''): number[] =>
  ids.split(' ').flatMap((id) => records.rowOf(id) ?? []);

/** A review's label lists the record with its matches, so all the records of a cluster have the same label. */
export function labelFor(records: RecordSet, index: number, matches: readonly number[]): string {
  if (pairAsked(records.rowCount, index)) return matches.length > 0 ? SAME : DIFFERENT;
  return idsOf(records, [index, ...matches]);
}

export const reviewIn = (records: RecordSet, row: number, label: string): Review => ({
  row,
  matches: rowsIn(records, label).filter((other) => other !== row),
});
