import { tagsIn } from '../data/dataset/tag-cells.ts';
import type { AnswerRecord } from '../data/journal/record.ts';
import { cellText } from '../rule/cells.ts';
import { TAG_SETS } from '../rule/label-scheme.ts';
import type { Label } from './interview.ts';
import type { Run } from './question-loop.ts';
import { Skip } from './skip.ts';

/** An answer as the journal keeps it. Throws an InputError for one that does not fit its question. */
export function checkedAnswer(
  {
    learning,
    readAnswer,
    given,
    register,
  }: Pick<Run<unknown, unknown>, 'learning' | 'readAnswer' | 'given' | 'register'>,
  index: number,
  label: Label | Skip,
): Pick<AnswerRecord, 'label' | 'skip' | 'unticked'> {
  if (label instanceof Skip) return { label: null, skip: { ...label } };
  const typed = cellText(label).trim();
  if (typed === '') return { label: null };
  const text = register.log.scheme === TAG_SETS ? tagsIn(typed, learning?.classNames.all ?? given.classes) : typed;
  learning?.checkLabel(text);
  return readAnswer?.(index, text) ?? { label: text };
}
