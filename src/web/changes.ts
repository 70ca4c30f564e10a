// Makes the page's changes, and takes them back in the opposite order, whatever their kind.

import { InputError } from '../common/messages.ts';
import { type Token, tokenKey } from '../rule/rule.ts';
import { describeToken } from '../rule/tokens/describe.ts';
import { anyTokenFrom, tokensFrom } from '../rule/tokens/written-token.ts';
import type { FileInterview } from '../sources/file-interview.ts';
import type { Change } from './protocol.ts';

/** Takes a change back, and says what it was. */
type Undo = () => Promise<string>;

export class Changes {
  private readonly undos: Undo[] = [];

  constructor(private readonly fileInterview: FileInterview) {}

  /** For an undo, it says what was taken back. */
  async make(change: Change): Promise<string | undefined> {
    if (change.action !== 'undo') {
      this.undos.push(await this.apply(change));
      return undefined;
    }
    // Before this page's own changes come the answers of earlier runs.
    const remark = await (this.undos.at(-1) ?? this.undoAnswer)();
    this.undos.pop();
    return remark;
  }

  private readonly undoAnswer: Undo = async () => {
    if (await this.fileInterview.interview.undo()) return 'Took back the last answer.';
    throw new InputError('There is nothing to undo. Older answers can be corrected under Answers.');
  };

  private async apply(change: Exclude<Change, { action: 'undo' }>): Promise<Undo> {
    const { interview, plan } = this.fileInterview;
    if ('index' in change) {
      await (change.action === 'answer'
        ? interview.answer(change, change.label)
        : interview.label(change.index, change.label));
      return this.undoAnswer;
    }
    if (change.action === 'rename') {
      await interview.rename(change.from, change.to);
      return () => interview.undoRename().then(() => `${change.from} has its name back.`);
    }
    const { input } = plan.dataset;
    const tokens = change.action.endsWith('pin')
      ? [anyTokenFrom(change.token, input)]
      : tokensFrom(change.token, input);
    const restorers = tokens.map((token) => this.restorerOf(token));
    const pinsBefore = JSON.stringify(interview.progress().pins);
    if (change.action === 'teach') await interview.teach(change.token, change.label);
    else if (change.action === 'pin') await interview.pin(change.token, change.label, change.points);
    else await interview[change.action](change.token);
    const changesPins = JSON.stringify(interview.progress().pins) !== pinsBefore;
    // The journal has the pin. The rule is saved too, since its file is where a person looks for pins and edits them.
    const save = (): Promise<unknown> => interview.finish().then(plan.save);
    if (changesPins) await save();
    return async () => {
      for (const restore of restorers) await restore();
      if (changesPins) await save();
      return `Took back the change to ${tokens.map(describeToken).join(', ')}.`;
    };
  }

  /** Puts a token's hint and pin back as they are now. */
  private restorerOf(token: Token): () => Promise<void> {
    const { interview } = this.fileInterview;
    const own = <Item extends { token: Token }>(items: readonly Item[] = []): Item | undefined =>
      items.find((item) => tokenKey(item.token) === tokenKey(token));
    const [hint, pin] = [own(interview.progress().hints), own(interview.progress().pins)];
    return async () => {
      if (JSON.stringify(own(interview.progress().hints)) !== JSON.stringify(hint))
        await (hint === undefined
          ? interview.forget(token)
          : hint.label === undefined
            ? interview.ban(token)
            : interview.teach(token, hint.label));
      await (pin ? interview.pin(token, pin.label, pin.points) : interview.unpin(token));
    };
  }
}
