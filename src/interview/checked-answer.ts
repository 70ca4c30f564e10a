import type { AnswerRecord } from '../data/journal/record.ts';
import { cellText } from '../rule/cells.ts';
import type { Label } from './interview.ts';
import type { Run } from './question-loop.ts';
import { Skip } from './skip.ts';

/** An answer as the journal keeps it. Throws an InputError for one that does not fit its question. */
export function checkedAnswer(
  { learning, readAnswer, given, register }: Run<unknown, unknown>,
  index: number,
  label: Label | Skip,
): Pick<AnswerRecord, 'label' | 'skip' | 'unticked'> {
  if (label instanceof Skip) return { label: null, skip: { ...label } };
  const typed = cellText(label).trim();
  if (typed === '') return { label: null };
  const text = register.log.scheme.read(typed, learning?.classNames.all ?? given.classes);
  learning?.checkLabel(text);
  return readAnswer?.(index, text) ?? { label: text };
}
