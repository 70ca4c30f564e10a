import { InputError } from '../../base/messages.ts';
import { listed } from '../../base/wording.ts';
import { type Undone, undoChange } from '../../interview/undo.ts';
import type { FileInterview } from '../person/file-interview.ts';
import type { Change, JournalChange } from './protocol.ts';

/** The label that an answer stands for. The server makes that of a question about matches from its ticks. */
export const labelOf = (
  { plan }: FileInterview,
  { index, label, ticked }: Change & { action: 'answer' | 'label' },
): string | null | undefined => (ticked ? plan.matches?.lists.labelFor(index, ticked) : label);

/** Makes the changes that a page asks for, and remembers what has been undone. */
export class Changes {
  private undone: Undone[] = [];

  constructor(private readonly fileInterview: FileInterview) {}

  get canRedo(): boolean {
    return this.undone.length > 0;
  }

  /** For a change that takes others back or puts them back, it says what that did. */
  async make(change: JournalChange): Promise<string | undefined> {
    const { fileInterview, undone } = this;
    const { interview } = fileInterview;
    if (change.action === 'undo') return `Took back ${undone[undone.push(await undoChange(interview)) - 1].what}.`;
    if (change.action === 'redo') {
      if (undone.length === 0) throw new InputError('There is nothing to redo.');
      await undone.at(-1)?.redo();
      return `Put back ${undone.pop()?.what}.`;
    }
    let remark: string | undefined;
    if (change.action === 'restore') {
      const rows = await interview.restoreCertificate();
      if (rows.length === 0) throw new InputError('No correction is left to undo.');
      remark = `Took back the correction of ${listed(rows.map((row) => interview.log.nameOf(row)))}.`;
    } else if (change.action === 'keep') await interview.keep(change.index, change.label);
    else if ('index' in change) {
      const label = labelOf(fileInterview, change);
      await (change.action === 'answer' ? interview.answer(change, label) : interview.label(change.index, label));
    } else if (change.action === 'rename') await interview.rename(change.from, change.to);
    else if (change.action === 'teach') await interview.teach(change.token, change.label);
    else if (change.action === 'pin') await interview.pin(change.token, change.label, change.points);
    else await interview[change.action](change.token);
    this.undone = [];
    return remark;
  }
}
