import type { AnswerRecord } from '../data/journal/record.ts';
import { cellText } from '../rule/cells.ts';
import type { Label } from './interview.ts';
import type { Run } from './question-loop.ts';
import { Skip } from './skip.ts';

/** An answer as the journal keeps it. Throws an InputError for one that does not fit its question. */
export function checkedAnswer(
  { learning, readAnswer }: Pick<Run<unknown, unknown>, 'learning' | 'readAnswer'>,
  index: number,
  label: Label | Skip,
): Pick<AnswerRecord, 'label' | 'skip' | 'unticked'> {
  if (label instanceof Skip) return { label: null, skip: { ...label } };
  const text = cellText(label).trim();
  if (text === '') return { label: null };
  learning?.checkLabel(text);
  return readAnswer?.(index, text) ?? { label: text };
}
