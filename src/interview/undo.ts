import { InputError } from '../base/messages.ts';
import type { Entry } from '../data/journal/answer-log.ts';
import { describeToken } from '../rule/tokens/describe.ts';
import type { QuestionLoop } from './question-loop.ts';

/** A change that was taken back: what it was, and how to make it again. */
export interface Undone {
  readonly what: string;
  redo(): Promise<void>;
}

/** Takes back the latest change of any kind. The journal says which that was, so the order outlasts a restart. */
export async function undoChange(
  interview: QuestionLoop<unknown, { readonly warnings: readonly string[] }>,
): Promise<Undone> {
  const { log } = interview;
  const [last] = [interview.lastAnswer, log.renamings.at(-1), log.edits.at(-1), log.keeps.at(-1)]
    .filter((placed) => placed !== undefined)
    .sort((left, right) => right.at - left.at);
  if (last === undefined) throw new InputError('There is nothing to undo.');
  const [{ record }, { row: index }] = [last, last as Entry];
  if (record.type === 'rename') {
    const {
      from: [from],
      to,
      isMerge,
    } = record;
    await interview.undoRename();
    return {
      what: isMerge ? `the merge of ${from} into ${to}` : `the renaming of ${from} to ${to}`,
      redo: () => interview.rename(from, to),
    };
  }
  if (record.type === 'edit') {
    const { before = [] } = record;
    const after = before.map(({ token }) => interview.stateOf(token));
    await interview.editTokens(() => before, true);
    return {
      what: `the change to ${before.map(({ token }) => describeToken(token)).join(', ')}`,
      redo: () => interview.editTokens(() => after),
    };
  }
  const { label } = record;
  if (record.type === 'keep') {
    await interview.keep(index, null);
    return { what: `keeping the answer for row ${index + 1}`, redo: () => interview.keep(index, label) };
  }
  if (!(await interview.undo()))
    throw new InputError(
      'An audit rests on that answer, so it cannot be taken back. You can correct it under Answers.',
    );
  const redo = async (): Promise<void> =>
    (await interview.next())?.index === index ? interview.answer({ index }, label) : interview.label(index, label);
  // A review's label is a list of ids, which says nothing to a person.
  const answer = 'unticked' in record ? 'answer for' : `answer ${label} for`;
  return { what: `the ${label === null ? 'skip of' : answer} ${log.nameOf(index)}`, redo };
}
