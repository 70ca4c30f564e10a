import { InputError } from '../base/messages.ts';
import { SerialQueue } from '../base/serial-queue.ts';
import { quoted, wholeNumber } from '../base/wording.ts';
import type { AnswerLog, Entry } from '../data/journal/answer-log.ts';
import type { TokenEdit } from '../data/journal/record.ts';
import { type Token, tokenKey } from '../rule/rule.ts';
import { MAX_POINTS } from '../rule/schema.ts';
import { anyTokenFrom, tokensFrom } from '../rule/tokens/written-token.ts';
import { type Knowledge, knowledgeReader } from './knowledge.ts';
import type { Run } from './question-loop.ts';

/** The part of an interview that changes its hints, pins and classes' names. */
export class Editor {
  /** Saving is asynchronous, so a second call must not start while the first is half done. */
  protected readonly queue = new SerialQueue();
  readonly log: AnswerLog;
  protected readonly knowledge: (entries?: readonly Entry[]) => Knowledge;

  constructor(protected readonly run: Run<unknown, unknown>) {
    this.log = run.register.log;
    this.knowledge = run.learning?.knowledge ?? knowledgeReader(this.log, run.given);
  }

  async teach(token: string | Token, label: string): Promise<void> {
    await this.hint(token, { label: named(label, 'A hint') });
  }

  ban(token: string | Token): Promise<void> {
    return this.hint(token, { label: null });
  }

  forget(token: string | Token): Promise<void> {
    return this.hint(token, null);
  }

  async pin(token: string | Token, label: string, points: number): Promise<void> {
    if (!(Number.isInteger(points) && Math.abs(points) <= MAX_POINTS))
      throw new InputError(`Points are whole numbers within ±${wholeNumber(MAX_POINTS)}, not ${points}.`);
    await this.editTokens(() => [
      { token: anyTokenFrom(token, this.log.input), pin: { label: named(label, 'A pin'), points } },
    ]);
  }

  unpin(token: string | Token): Promise<void> {
    return this.editTokens(() => [{ token: anyTokenFrom(token, this.log.input), pin: null }]);
  }

  rename(from: string, to: string): Promise<void> {
    return this.editClasses(async () => {
      const [{ classNames }, { scheme }] = [this.knowledge(), this.log];
      if (!classNames.all.includes(from)) throw new InputError(`There is no ${scheme.words.one} ${quoted(from)}.`);
      if (to.trim() === '') throw new InputError(`A ${scheme.words.one} needs a name.`);
      scheme.checkNames([to.trim()]);
      const pinned = this.log.tokenEdits.flatMap(({ record: { pin }, at }) => (pin ? { record: pin, at } : []));
      const written = [...this.log.entries, ...pinned].flatMap((placed) => this.log.labelOf(placed) ?? []);
      const spellings = new Set([
        from,
        ...written.flatMap(scheme.partsOf),
        ...classNames.merged.map(([spelling]) => spelling),
      ]);
      const existing = classNames.nameOf(to.trim());
      await this.log.append({
        type: 'rename',
        from: [...spellings].filter((name) => classNames.nameOf(name) === from),
        to: existing === from ? to.trim() : existing,
        isMerge: existing !== from && classNames.all.includes(existing),
      });
    });
  }

  undoRename(): Promise<void> {
    return this.editClasses(async () => {
      const { renamings, attempts } = this.log;
      if (renamings.length === 0) return;
      if (attempts.some(({ at }) => at > renamings[renamings.length - 1].at))
        throw new InputError('An audit has used the new name, so the renaming stands. Rename the class back instead.');
      await this.log.append({ type: 'undo-rename' });
    });
  }

  stateOf(token: Token): Required<TokenEdit> {
    const { hints, pins } = this.knowledge().evidence;
    const isOwn = (item: { token: Token }): boolean => tokenKey(item.token) === tokenKey(token);
    const [hint, pin] = [hints.find(isOwn), pins.find(isOwn)];
    return {
      token,
      hint: hint ? { label: hint.label ?? null } : null,
      pin: pin ? { label: pin.label, points: pin.points } : null,
    };
  }

  /** A hint or a ban takes the place of a pin. */
  private hint(written: string | Token, hint: TokenEdit['hint']): Promise<void> {
    return this.editTokens(() =>
      tokensFrom(written, this.log.input).map((token) => ({ token, hint, ...(hint && { pin: null }) })),
    );
  }

  /** The open question stays, since a person may be half-way through reading it. */
  editTokens(edits: () => readonly TokenEdit[], isUndo: boolean = false): Promise<void> {
    return this.queue.run(async () => {
      if (this.run.given.hints === undefined || this.run.agenda.progress().isAuditing)
        throw new InputError('Hints and pins are for the default token method, while it is learning.');
      const after = edits();
      await this.log.append({
        type: 'edit',
        after,
        ...(isUndo ? { isUndo } : { before: after.map(({ token }) => this.stateOf(token)) }),
      });
    });
  }

  private editClasses(work: () => Promise<void>): Promise<void> {
    return this.queue.run(async () => {
      if (this.run.learning === undefined || this.run.agenda.progress().isAuditing)
        throw new InputError('Classes cannot be renamed during an audit.');
      await work();
    });
  }
}

function named(label: string, what: string): string {
  if (label.trim() === '') throw new InputError(`${what} needs a class. Name one.`);
  return label.trim();
}
