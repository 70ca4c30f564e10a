// Makes the page's changes, and takes them back in the opposite order, whatever their kind. The journal says which came last,
// so that order outlasts a restart.

import { InputError } from '../../base/messages.ts';
import type { Entry } from '../../data/journal/answer-log.ts';
import type { AnswerRecord, EditRecord, KeepRecord, RecheckRecord, RenameRecord } from '../../data/journal/record.ts';
import type { Token } from '../../rule/rule.ts';
import { tokenKey } from '../../rule/rule.ts';
import { describeToken } from '../../rule/tokens/describe.ts';
import { anyTokenFrom, tokensFrom } from '../../rule/tokens/written-token.ts';
import type { FileInterview } from '../person/file-interview.ts';
import type { Change } from './protocol.ts';

type Made = Exclude<Change, { action: 'undo' | 'redo' }>;
type TokenState = EditRecord['before'][number];

/** A change that was taken back: what it was, and how to make it again. */
interface Undone {
  readonly what: string;
  redo(): Promise<void>;
}

export class Changes {
  private undone: Undone[] = [];

  constructor(private readonly fileInterview: FileInterview) {}

  get canRedo(): boolean {
    return this.undone.length > 0;
  }

  /** For an undo or a redo, it says what that did. */
  async make(change: Change): Promise<string | undefined> {
    if (change.action === 'undo') {
      const undone = await this.keepingPins(() => this.undoLast());
      this.undone.push(undone);
      return `Took back ${undone.what}.`;
    }
    if (change.action === 'redo') {
      const last = this.undone.at(-1);
      if (last === undefined) throw new InputError('There is nothing to redo.');
      await this.keepingPins(last.redo);
      this.undone.pop();
      return `Put back ${last.what}.`;
    }
    await this.keepingPins(() => this.apply(change));
    this.undone = [];
    return undefined;
  }

  /** The journal has the pins. The rule is saved too, since its file is where a person looks for pins and edits them. */
  private async keepingPins<Value>(work: () => Promise<Value>): Promise<Value> {
    const { interview, plan } = this.fileInterview;
    const pins = (): string => JSON.stringify(plan.learning?.evidence.pins);
    const [before, value] = [pins(), await work()];
    // The change stands in the journal either way, and finishing reports a rule that cannot be saved.
    if (pins() !== before)
      await interview
        .finish()
        .then(plan.save)
        .catch(() => {});
    return value;
  }

  private async apply(change: Made): Promise<void> {
    const { interview, plan } = this.fileInterview;
    if (change.action === 'keep') {
      if (!plan.log.isInTable(change.index) || change.index < 0) throw new InputError('The table has no such row.');
      return plan.log.addKeep(change.index, change.label);
    }
    if ('index' in change)
      return change.action === 'answer'
        ? interview.answer(change, change.label)
        : interview.label(change.index, change.label);
    if (change.action === 'rename') return interview.rename(change.from, change.to);
    const { input } = plan.dataset;
    const tokens = change.action.endsWith('pin')
      ? [anyTokenFrom(change.token, input)]
      : tokensFrom(change.token, input);
    const before = this.statesOf(tokens);
    if (change.action === 'teach') await interview.teach(change.token, change.label);
    else if (change.action === 'pin') await interview.pin(change.token, change.label, change.points);
    else await interview[change.action](change.token);
    await plan.log.append({ type: 'edit', before });
  }

  private undoLast(): Promise<Undone> {
    const { log, source } = this.fileInterview.plan;
    const isOwn = ({ row, record }: Entry<{ source: string }>): boolean =>
      record.source === source.name && log.isInTable(row);
    const answers = [log.entries.findLast(isOwn), log.rechecks.findLast(isOwn)];
    const [last] = [...answers, log.renamings.at(-1), log.edits.at(-1), log.keeps.at(-1)]
      .filter((placed) => placed !== undefined)
      .sort((left, right) => right.at - left.at);
    if (last === undefined) throw new InputError('There is nothing to undo.');
    const { record } = last;
    if (record.type === 'rename') return this.undoRenaming(record);
    if (record.type === 'edit') return this.undoEdit(record);
    const { row } = last as Entry;
    return record.type === 'keep' ? this.undoKeeping(row, record) : this.undoAnswer(row, record);
  }

  private async undoAnswer(index: number, { label }: AnswerRecord | RecheckRecord): Promise<Undone> {
    const { interview } = this.fileInterview;
    if (!(await interview.undo()))
      throw new InputError(
        'An audit rests on that answer, so it cannot be taken back. You can correct it under Answers.',
      );
    async function redo(): Promise<void> {
      const question = await interview.next();
      await (question?.index === index ? interview.answer(question, label) : interview.label(index, label));
    }
    return { what: `the ${label === null ? 'skip of' : `answer ${label} for`} row ${index + 1}`, redo };
  }

  private async undoRenaming({ from: [from], to, isMerge }: RenameRecord): Promise<Undone> {
    const { interview } = this.fileInterview;
    await interview.undoRename();
    const what = isMerge ? `the merge of ${from} into ${to}` : `the renaming of ${from} to ${to}`;
    return { what, redo: () => interview.rename(from, to) };
  }

  private async undoKeeping(row: number, { label }: KeepRecord): Promise<Undone> {
    const { log } = this.fileInterview.plan;
    await log.addKeep(row, null);
    return { what: `keeping the answer for row ${row + 1}`, redo: () => log.addKeep(row, label) };
  }

  private async undoEdit(record: EditRecord): Promise<Undone> {
    const { log } = this.fileInterview.plan;
    const tokens = record.before.map(({ token }) => token);
    const after = this.statesOf(tokens);
    await this.restore(record.before);
    await log.append({ type: 'undo-edit' });
    return {
      what: `the change to ${tokens.map(describeToken).join(', ')}`,
      redo: () => this.restore(after).then(() => log.append(record)),
    };
  }

  private statesOf(tokens: readonly Token[]): TokenState[] {
    const { hints, pins } = this.fileInterview.interview.progress();
    return tokens.map((token) => {
      const isOwn = (item: { token: Token }): boolean => tokenKey(item.token) === tokenKey(token);
      const [hint, pin] = [hints.find(isOwn), pins.find(isOwn)];
      return {
        token,
        hint: hint && { label: hint.label ?? null },
        pin: pin && { label: pin.label, points: pin.points },
      };
    });
  }

  private async restore(states: readonly TokenState[]): Promise<void> {
    const { interview } = this.fileInterview;
    for (const { token, hint, pin } of states) {
      if (this.statesOf([token])[0].hint?.label !== hint?.label)
        await (!hint
          ? interview.forget(token)
          : hint.label === null
            ? interview.ban(token)
            : interview.teach(token, hint.label));
      await (pin ? interview.pin(token, pin.label, pin.points) : interview.unpin(token));
    }
  }
}
