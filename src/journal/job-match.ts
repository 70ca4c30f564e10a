// Whether a journal's answers may be to another question than the one that a run asks.

import { classKey } from './class-names.ts';
import type { JournalRecord, RunRecord } from './record.ts';

const runsOf = (journal: readonly JournalRecord[]): RunRecord[] =>
  journal.filter((record) => record.type === 'columns');

/** A journal from a version that did not record its outputs is taken to be for any. */
export function isForOtherOutput(journal: readonly JournalRecord[], output: string): boolean {
  const runs = runsOf(journal);
  return runs[0]?.output !== undefined && !runs.some((run) => run.output === output);
}

/** Whether the journal knows several classes, and none of them is among those that are now declared. */
export function isAboutOtherClasses(journal: readonly JournalRecord[], declared: readonly string[] = []): boolean {
  const names = journal.flatMap((record) => {
    if (record.type === 'columns') return record.classes ?? [];
    return record.type === 'rename' ? record.to : record.type === 'answer' ? (record.label ?? []) : [];
  });
  const known = new Set([...new Set(names)].map(classKey));
  return declared.length > 1 && known.size > 1 && !declared.some((name) => known.has(classKey(name)));
}
