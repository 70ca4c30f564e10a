import type { ColumnPair } from '../../rule/matcher/matcher.ts';
import { NO_INPUT } from '../../rule/rule.ts';
import { type Dataset, plainBuilder } from '../dataset/dataset.ts';
import type { JournalRecord } from '../journal/record.ts';
import { journalledQuestions, reviewScopeOf } from './match-answers.ts';
import type { RecordSet } from './record-set.ts';
import type { Records } from './records.ts';

/** Records as an audit needs them. */
export interface RecordDataset extends Dataset {
  readonly records: RecordSet;
  readonly reviewScope: string;
}

/** Records as an interview needs them. */
export interface MatchDataset extends RecordDataset {
  readonly compared: readonly ColumnPair[];
  /** For each table, the columns that the source sees. */
  readonly shownBySide: readonly (readonly string[])[];
  readonly shown: readonly string[];
}

export function recordDataset(
  records: RecordSet,
  reviewScope: string,
  journal: readonly JournalRecord[],
): RecordDataset {
  // A record's id is a hash of all its cells, so it alone identifies the row that an audit draws.
  const builder = plainBuilder(NO_INPUT, { columns: ['record'], shown: [] });
  for (let row = 0; row < records.rowCount; row++) builder.add([records.idOf(row)]);
  const journalled = journalledQuestions(records, reviewScope, journal);
  const isForeignJournal = journalled.rowOfRecord.size === 0 && journal.some(({ type }) => type === 'answer');
  return { ...builder.build(), ...journalled, isForeignJournal, hashOfCells: undefined, records, reviewScope };
}

export function matchDataset(
  records: RecordSet,
  compared: readonly ColumnPair[],
  shownBySide: MatchDataset['shownBySide'],
  journal: readonly JournalRecord[],
): MatchDataset {
  const shown = [...new Set(shownBySide.flat())];
  return { ...recordDataset(records, reviewScopeOf(records, compared), journal), compared, shownBySide, shown };
}

/** The compared cells alone, as the learner reads them. */
export function comparedCells({ records, compared }: MatchDataset): Records {
  const positions = records.tables.map(({ columns }, side) =>
    compared.map(({ left, right }) => columns.indexOf(side === 0 ? left : right)),
  );
  return {
    rowCount: records.rowCount,
    leftCount: records.leftCount,
    width: compared.length,
    cellsOf(row) {
      const cells = records.cellsOf(row);
      return positions[records.sideOf(row)].map((position) => cells[position]);
    },
  };
}

/** A record's cells in the columns that are shown. */
export function shownRecord({ records, shownBySide }: MatchDataset, row: number): Record<string, string> {
  const shown = shownBySide[records.sideOf(row)];
  const [{ columns }, cells] = [records.tables[records.sideOf(row)], records.cellsOf(row)];
  return Object.fromEntries(columns.flatMap((column, at) => (shown.includes(column) ? [[column, cells[at]]] : [])));
}
