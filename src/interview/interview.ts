import { InputError } from '../common/input-error.ts';
import { SerialQueue } from '../common/serial-queue.ts';
import { quoted, wholeNumber } from '../common/wording.ts';
import type { AnswerLog } from '../journal/answer-log.ts';
import type { AnswerRecord, HintRecord } from '../journal/record.ts';
import type { Evidence } from '../learner/learner.ts';
import { cellText } from '../rule/cells.ts';
import type { Certificate } from '../rule/certificate.ts';
import type { Input, Row, Token } from '../rule/rule.ts';
import { MAX_POINTS } from '../rule/schema.ts';
import { anyTokenFrom, tokensFrom } from '../rule/tokens/written-token.ts';
import type { Agenda, RowRequest, TargetProgress } from './agendas/agenda.ts';
import { classesByKey } from './class-keys.ts';
import type { Result } from './result.ts';
import { Skip } from './skip.ts';

export interface Question<Of = Row> {
  /** The row's place in the table, from 0. */
  readonly index: number;
  readonly row: Of;
  /** Why this row is asked. For `audit`, show nothing that gives the rule's prediction away. */
  readonly reason: string;
}

/** A class, or undefined or null to skip the row. Numbers and booleans are turned into text. */
export type Label = string | number | boolean | null | undefined;

export interface Progress {
  /** The rows that count against the budget, skips and earlier runs included. */
  readonly asked: number;
  readonly budget: number | undefined;
  readonly labelsKnown: number;
  /** The declared classes, then those that the answers show. */
  readonly classes: readonly string[];
  readonly isAuditing: boolean;
  /** Set if there is a target. */
  readonly target?: TargetProgress;
  /** The certificates that corrections have withdrawn. Tell the person: undoing the correction restores them. */
  readonly withdrawn: readonly Certificate[];
}

export interface PastAnswer<Of = Row> {
  readonly index: number;
  readonly row: Of;
  /** Undefined for a skip. */
  readonly label: string | undefined;
}

/** The loop of question and answer, pulled by its caller. Calls take effect in the order in which they were made. */
export interface Interview<Of = Row, Outcome = Result> {
  /** The question to put now, the same one until it is answered; undefined when the interview is over. */
  next(): Promise<Question<Of> | undefined>;
  /** Up to `count` questions to put at once, which may be answered in any order. New ones come when all are answered. */
  nextBatch(count: number): Promise<Question<Of>[]>;
  /** Resolves once the answer has been saved. Rejects for a question that is no longer open. */
  answer(question: Pick<Question, 'index'>, label: Label): Promise<void>;
  /** Takes back this source's latest answer; false if there is none, or if an audit has since made it final. */
  undo(): Promise<boolean>;
  /** Gives a row a label out of turn: to correct an answer, or for a row that was found by searching. */
  label(index: number, label: Label): Promise<void>;
  /** Gives a token to a class. As text, a token is a word, two words, or `column=value`. */
  teach(token: string | Token, label: string): Promise<void>;
  /** Keeps a token out of the rule. */
  ban(token: string | Token): Promise<void>;
  /** Takes back a `teach` or a `ban`. */
  forget(token: string | Token): Promise<void>;
  /** Gives a class another name in all answers and hints so far. If that name is a class's too, the two are merged. */
  rename(from: string, to: string): Promise<void>;
  /** Fixes a token's class and points in the rule. Pass that rule as `keep` to have them in a later run. */
  pin(token: string | Token, label: string, points: number): Promise<void>;
  unpin(token: string | Token): Promise<void>;
  /** This source's answers for the table's rows, oldest first. */
  history(): PastAnswer<Of>[];
  progress(): Progress;
  /** Call it before `result` when stopping early, to keep a certificate that a walk has earned. It may go on later. */
  finish(): Promise<void>;
  /** The outcome so far. While learning, it throws an InputError before the first label. */
  result(): Outcome;
}

/** A source for a function that was given no name. It differs from every other in the journal. */
export const unnamedSource = (journalLength: number): string => `function:${journalLength}`;

const isUnnamed = (source: string): boolean => /^function:\d+$/.test(source);

interface OpenQuestion extends RowRequest {
  readonly batch?: AnswerRecord['batch'];
}

export interface Setting<Of> {
  readonly log: AnswerLog;
  readonly source: string;
  readonly input: Input;
  readonly rowCount: number;
  rowAt(index: number): Of;
}

export class AgendaInterview<Of, Outcome> implements Interview<Of, Outcome> {
  private open: OpenQuestion[] = [];
  private hasStarted = false;
  /** Saving is asynchronous, so a second call must not start while the first is half done. */
  private readonly queue = new SerialQueue();

  constructor(
    private readonly agenda: Agenda<Outcome>,
    private readonly setting: Setting<Of>,
  ) {}

  async next(): Promise<Question<Of> | undefined> {
    return (await this.nextBatch(1))[0];
  }

  nextBatch(count: number): Promise<Question<Of>[]> {
    return this.queue.run(async () => {
      await this.agenda.catchUp?.();
      if (!this.hasStarted) this.open = this.restOfLastBatch();
      this.hasStarted = true;
      if (this.open.length === 0)
        this.open = inBatch(await this.agenda.requests(count), this.setting.log.entries.length);
      return this.open.slice(0, count).map(({ row, reason }) => ({ index: row, row: this.setting.rowAt(row), reason }));
    });
  }

  answer({ index }: Pick<Question, 'index'>, label: Label | Skip): Promise<void> {
    return this.queue.run(async () => {
      const question = this.open.find(({ row }) => row === index);
      if (question === undefined)
        throw new InputError(`Row ${index + 1} is not being asked. Answer the question that next() gives.`);
      const { row, ...why } = question;
      await this.setting.log.add(row, { ...this.checked(label), source: this.setting.source, ...why });
      this.open = this.open.filter((other) => other !== question);
    });
  }

  undo(): Promise<boolean> {
    return this.queue.run(async () => {
      const { log, source, rowCount } = this.setting;
      const latest = log.entries.findLast(({ row, record }) => record.source === source && row < rowCount);
      if (latest === undefined || !this.agenda.mayUndo(latest)) return false;
      await log.takeBack(latest);
      this.open = [];
      return true;
    });
  }

  label(index: number, label: Label | Skip): Promise<void> {
    return this.queue.run(async () => {
      const { log, source, rowCount } = this.setting;
      if (!(Number.isInteger(index) && index >= 0 && index < rowCount))
        throw new InputError(`The table has no row at index ${index}.`);
      const isCorrection = log.entries.some(({ row, record }) => row === index && record.source === source);
      const { asked, budget = Infinity } = this.agenda;
      if (!isCorrection && asked >= budget) throw new InputError('The budget is spent. Raise it to label more rows.');
      await log.add(index, { ...this.checked(label), source, reason: isCorrection ? 'correction' : 'picked' });
      this.open = [];
    });
  }

  async teach(token: string | Token, label: string): Promise<void> {
    if (label.trim() === '') throw new InputError('A hint needs a class. Name one.');
    await this.hint(token, { label: label.trim() });
  }

  ban(token: string | Token): Promise<void> {
    return this.hint(token, { label: null });
  }

  forget(token: string | Token): Promise<void> {
    return this.hint(token, { label: null, forgotten: true });
  }

  async pin(token: string | Token, label: string, points: number): Promise<void> {
    if (label.trim() === '') throw new InputError('A pin needs a class. Name one.');
    if (!(Number.isInteger(points) && Math.abs(points) <= MAX_POINTS))
      throw new InputError(`Points are whole numbers within ±${wholeNumber(MAX_POINTS)}, not ${points}.`);
    await this.whileLearning(async () =>
      this.agenda.setPin?.(anyTokenFrom(token, this.setting.input), { label: label.trim(), points }),
    );
  }

  unpin(token: string | Token): Promise<void> {
    return this.whileLearning(async () => this.agenda.setPin?.(anyTokenFrom(token, this.setting.input), undefined));
  }

  rename(from: string, to: string): Promise<void> {
    return this.queue.run(async () => {
      const {
        agenda,
        setting: { log },
      } = this;
      const { classNames, isAuditing, evidence, fixedClasses } = agenda;
      if (isAuditing || evidence === undefined) throw new InputError('Classes cannot be renamed during an audit.');
      if (!classNames.all.includes(from)) throw new InputError(`There is no class ${quoted(from)}.`);
      if (to.trim() === '') throw new InputError('A class needs a name.');
      const spellings = [from, ...log.mentioned, ...fixedClasses, ...classNames.merged.map(([spelling]) => spelling)];
      const existing = classNames.nameOf(to.trim());
      await log.append({
        type: 'rename',
        from: [...new Set(spellings.filter((name) => classNames.nameOf(name) === from))],
        to: existing === from ? to.trim() : existing,
      });
    });
  }

  undoRename(): Promise<void> {
    return this.queue.run(async () => {
      if (this.agenda.isAuditing) throw new InputError('Classes cannot be renamed during an audit.');
      await this.setting.log.append({ type: 'undo-rename' });
    });
  }

  keyedClasses(): (string | null)[] {
    return classesByKey(this.agenda, this.setting.log);
  }

  get evidence(): Evidence | undefined {
    return this.agenda.evidence;
  }

  history(): PastAnswer<Of>[] {
    const { rowAt } = this.setting;
    // A row is fetched only when it is looked at, since a history can be long.
    return Array.from(this.latestAnswers(), ([index, { label }]) => ({
      index,
      label: label ?? undefined,
      get row(): Of {
        return rowAt(index);
      },
    }));
  }

  /** The rows that this source skipped for a cause that may since have passed. */
  rowsToRetry(): number[] {
    return [...this.latestAnswers()].flatMap(([row, { skip }]) => (skip?.mayPass ? row : []));
  }

  progress(): Progress {
    const { asked, budget, labelsKnown, classNames, isAuditing, target, withdrawn } = this.agenda;
    return { asked, budget, labelsKnown, classes: classNames.all, isAuditing, target, withdrawn };
  }

  finish(): Promise<void> {
    return this.queue.run(async () => {
      await this.agenda.finish?.();
      await this.agenda.catchUp?.();
    });
  }

  /** Lets `result` be read at any point, with an encoder too. */
  catchUp(): Promise<void> {
    return this.queue.run(async () => this.agenda.catchUp?.());
  }

  result(): Outcome {
    return this.agenda.outcome();
  }

  /** This source's latest answer for each of the table's rows, in the order in which it first answered them. */
  private latestAnswers(): Map<number, AnswerRecord> {
    const { log, source, rowCount } = this.setting;
    const own = log.entries.filter(({ row, record }) => record.source === source && row < rowCount);
    return new Map(own.map(({ row, record }) => [row, record]));
  }

  private hint(written: string | Token, hint: Pick<HintRecord, 'label' | 'forgotten'>): Promise<void> {
    return this.whileLearning(async () => {
      for (const token of tokensFrom(written, this.setting.input)) {
        await this.setting.log.append({ type: 'hint', token, ...hint });
        if (!hint.forgotten) this.agenda.setPin?.(token, undefined);
      }
    });
  }

  /** The open question stays, since a person may be half-way through reading it. */
  private whileLearning(work: () => Promise<void>): Promise<void> {
    return this.queue.run(async () => {
      const { takesHints, isAuditing } = this.agenda;
      if (!takesHints || isAuditing)
        throw new InputError('Hints and pins are for the default token method, while it is learning.');
      await work();
    });
  }

  private checked(label: Label | Skip): Pick<AnswerRecord, 'label' | 'skip'> {
    if (label instanceof Skip) return { label: null, skip: { ...label } };
    const text = cellText(label).trim();
    if (text === '') return { label: null };
    this.agenda.checkLabel(text);
    return { label: text };
  }

  /** A run that was killed in the middle of a batch finishes that batch, as an unbroken run would have. */
  private restOfLastBatch(): OpenQuestion[] {
    const { agenda, setting } = this;
    const { entries } = setting.log;
    const { batch, source = '' } = entries.at(-1)?.record ?? {};
    if (
      batch === undefined ||
      (source !== setting.source && ![source, setting.source].every(isUnnamed)) ||
      entries.length >= batch.after + batch.size
    )
      return [];
    const answered = new Set(entries.map(({ row }) => row));
    const whole = inBatch(agenda.requestsAfter?.(entries.slice(0, batch.after), batch.size) ?? [], batch.after);
    const rest = whole.filter(({ row }) => !answered.has(row));
    return rest.slice(
      0,
      Math.max(0, Math.min(batch.after + batch.size - entries.length, (agenda.budget ?? Infinity) - agenda.asked)),
    );
  }
}

function inBatch(requests: readonly RowRequest[], after: number): OpenQuestion[] {
  return requests.map((request, slot) =>
    requests.length > 1 ? { ...request, batch: { after, size: requests.length, slot } } : request,
  );
}
