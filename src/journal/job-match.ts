// Whether a journal's answers may be to another question than the one that a run asks.

import { classKey } from './class-names.ts';
import type { JournalRecord } from './record.ts';

/**
 * Whether a journal was begun for another labelled table than `output`. One that was begun for a rule alone counts too if
 * a person answers, since a person's name, unlike a program's, says nothing of the question. A journal from a version that
 * did not record its outputs is taken to be for any.
 */
export function isForOtherOutput(journal: readonly JournalRecord[], output: string, isPerson: boolean): boolean {
  const outputs = journal.flatMap((record) => (record.type === 'columns' ? [record.output] : []));
  return outputs[0] !== undefined && !outputs.includes(output) && (isPerson || outputs.some(Boolean));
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
