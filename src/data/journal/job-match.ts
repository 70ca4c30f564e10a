// Whether a journal's answers may be to another question than the one that a run asks.

import { classKey } from '../../rule/class-spelling.ts';
import type { JournalRecord } from './record.ts';

/**
 * Whether a journal has served other labelled tables, and never `output`. One that has served a rule alone counts too if a
 * person answers, since a person's name, unlike a program's, says nothing of the question. Early versions recorded no outputs.
 */
export function isForOtherOutput(journal: readonly JournalRecord[], output: string, isPerson: boolean): boolean {
  const outputs = journal.flatMap((record) =>
    record.type === 'columns' && record.output !== undefined ? [record.output] : [],
  );
  return !outputs.includes(output) && outputs.some((other) => isPerson || other !== null);
}

/**
 * How the classes that are now declared compare with a journal's. They are `unrelated` if it knows several and none of
 * these, and `replaced` if one that was declared and answered has given way to a new one.
 */
export function classChange(
  journal: readonly JournalRecord[],
  classes: readonly string[] = [],
): 'unrelated' | 'replaced' | undefined {
  const keysIn = (
    namesOf: (record: JournalRecord) => string | readonly string[] | false | null | undefined,
  ): Set<string> => new Set([...new Set(journal.flatMap((record) => namesOf(record) || []))].map(classKey));
  const declared = keysIn((record) => record.type === 'columns' && record.classes);
  const answered = keysIn((record) => record.type === 'answer' && record.label);
  const renamed = keysIn((record) => record.type === 'rename' && [...record.from, record.to]);
  const [known, now] = [new Set([...declared, ...answered, ...renamed]), classes.map(classKey)];
  if (now.length < 2 || known.size < 2 || now.every((key) => known.has(key))) return undefined;
  if (!now.some((key) => known.has(key))) return 'unrelated';
  return [...declared].some((key) => answered.has(key) && !renamed.has(key) && !now.includes(key))
    ? 'replaced'
    : undefined;
}
