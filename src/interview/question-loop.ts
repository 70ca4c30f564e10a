import { InputError, type Spelling, spell, withSpeltWarnings } from '../base/messages.ts';
import { capitalised } from '../base/wording.ts';
import type { AttemptRegister, Withdrawal } from '../certify/audit/attempt-register.ts';
import { equalInputs } from '../data/dataset/equal-inputs.ts';
import type { Entry } from '../data/journal/answer-log.ts';
import { dueRechecks, rowsToRecheck } from '../data/journal/rechecks.ts';
import type { AnswerRecord, RecheckRecord } from '../data/journal/record.ts';
import type { RowRequest } from '../learn/learner.ts';
import type { Source } from '../rule/source.ts';
import type { Agenda } from './agenda.ts';
import { equalRowsToRecheck, onceEach, refuseChangedMind } from './ask-once.ts';
import { checkedAnswer } from './checked-answer.ts';
import { classKeys } from './class-keys.ts';
import { Editor } from './editor.ts';
import type { Interview, Label, PastAnswer, Progress, Question } from './interview.ts';
import type { Given } from './knowledge.ts';
import type { Learning } from './learning.ts';
import type { Skip } from './skip.ts';

/** The parts of one interview. */
export interface Run<Of, Outcome> {
  readonly register: AttemptRegister;
  readonly source: Source;
  readonly given: Given;
  /** It is undefined in an audit of a given rule. */
  readonly learning?: Learning;
  readonly agenda: Agenda<Outcome>;
  /** How many answered rows to put to the source again. */
  readonly rechecks: number;
  /** Set if one answer stands for all the rows with equal inputs. */
  readonly askOnce?: boolean;
  /** What to warn of in the options. */
  readonly warnings: readonly string[];
  rowAt(index: number): Of;
  /** It is set if answers are no classes. It throws an InputError for one that does not fit its question. */
  readAnswer?(index: number, label: string): Pick<AnswerRecord, 'label' | 'unticked'>;
  /** Rows that are worth an answer outside an attempt, beyond those that the agenda wants before its next decision. */
  spareQuestions?(count: number): RowRequest[];
  /** Fetches the vectors that the learner or the audited model lacks. */
  fetchVectors(): Promise<void>;
  /** The same agenda on the journal as it stood before a place. */
  agendaBefore(place: number): Agenda<Outcome>;
}

interface OpenQuestion extends RowRequest {
  readonly batch?: AnswerRecord['batch'];
  readonly isRecheck?: boolean;
}

const NO_ENTRIES: readonly Entry[] = [];

/** The one implementation of `Interview`. `spelling` is how its warnings name options. */
export class QuestionLoop<Of, Outcome extends { readonly warnings: readonly string[] }>
  extends Editor
  implements Interview<Of, Outcome>
{
  private open: OpenQuestion[] = [];
  private hasStarted = false;

  constructor(
    protected override readonly run: Run<Of, Outcome>,
    private readonly spelling?: Spelling,
  ) {
    super(run);
  }

  async next(): Promise<Question<Of> | undefined> {
    return (await this.nextBatch(1))[0];
  }

  nextBatch(count: number): Promise<Question<Of>[]> {
    return this.queue.run(async () => {
      if (!(count >= 1)) return [];
      await this.run.fetchVectors();
      if (!this.hasStarted) this.open = await this.restOfLastBatch();
      this.hasStarted = true;
      if (this.open.length === 0) this.open = await this.newQuestions(Math.floor(count));
      return this.open.slice(0, count).map(({ row, reason }) => ({ index: row, row: this.run.rowAt(row), reason }));
    });
  }

  suggestions({ index }: Pick<Question, 'index'>): Promise<string[]> {
    return this.queue.run(async () => {
      const { learning, agenda } = this.run;
      const isOpen = this.open.some(({ row, reason }) => row === index && reason !== 'audit');
      return learning && isOpen && !agenda.progress().isAuditing ? learning.suggester.classesFor(index) : [];
    });
  }

  answer({ index }: Pick<Question, 'index'>, label: Label | Skip): Promise<void> {
    return this.queue.run(async () => {
      const { source } = this.run;
      const question = this.open.find(({ row }) => row === index);
      if (question === undefined)
        throw new InputError(
          `${capitalised(this.log.nameOf(index))} is not being asked. Answer the question that next() gives.`,
        );
      const { row, isRecheck, ...why } = question;
      if (isRecheck) await this.log.addRecheck(row, checkedAnswer(this.run, row, label).label, source);
      else await this.log.add(row, { ...checkedAnswer(this.run, row, label), source: source.name, ...why });
      this.open = this.open.filter((other) => other !== question);
    });
  }

  /** An answer that an attempt has seen can be corrected, but not taken back. A correction can. */
  undo(): Promise<boolean> {
    return this.queue.run(async () => {
      const { log } = this;
      const latest = this.lastAnswer;
      if (latest === undefined) return false;
      const { row, record } = latest;
      const reason = record.type === 'answer' && record.attempt === undefined ? record.reason : undefined;
      const isCorrection = reason === 'correction' || reason === 'decision';
      if (log.isFinal(latest) && !isCorrection) return false;
      await log.takeBack(latest);
      // A draw comes up again by itself, but after an edit the learner might choose another row than the one to answer again.
      if (isCorrection || reason === 'picked') this.keepOpenBeside(row);
      else this.open = reason && !this.isBudgetSpent && !this.run.agenda.progress().isAuditing ? [{ row, reason }] : [];
      return true;
    });
  }

  withdrawal(): Withdrawal {
    return this.run.register.withdrawal();
  }

  /** Takes back the corrections that have withdrawn a certificate, and leaves the answers since. It gives their rows. */
  restoreCertificate(): Promise<number[]> {
    return this.queue.run(async () => {
      const { corrections } = this.withdrawal();
      for (const entry of corrections.toReversed()) await this.log.takeBack(entry);
      this.open = [];
      return [...new Set(corrections.map(({ row }) => row))];
    });
  }

  label(index: number, label: Label | Skip): Promise<void> {
    return this.queue.run(async () => {
      const { source } = this.run;
      this.checkedRow(index);
      const answers = this.log.answersOf(source);
      const equal =
        this.run.askOnce &&
        equalInputs(this.run.register.dataset)
          .get(index)
          ?.find((row) => row !== index && answers.has(row));
      const isCorrection = answers.has(index);
      if (!isCorrection && this.run.register.dataset.setAside?.[index])
        throw new InputError(`Row ${index + 1} is set aside for the audit. Label another.`);
      if (typeof equal === 'number' && !isCorrection)
        throw new InputError(
          `Row ${index + 1} has the same inputs as row ${equal + 1}, whose answer stands for both. Correct that one.`,
        );
      if (!isCorrection && this.isBudgetSpent)
        throw new InputError('The budget is spent. Raise it to label more rows.');
      await this.log.add(index, {
        ...checkedAnswer(this.run, index, label),
        source: source.name,
        reason: this.log.opinionsOf(source).isDisputed(index) ? 'decision' : isCorrection ? 'correction' : 'picked',
      });
      this.keepOpenBeside(index);
    });
  }

  /** Notes that a person has looked at a doubted answer again and kept it. A `label` of null takes that back. */
  keep(index: number, label: string | null): Promise<void> {
    return this.queue.run(() => this.log.addKeep(this.checkedRow(index), label));
  }

  history(): PastAnswer<Of>[] {
    const { rowAt, source } = this.run;
    // A row is fetched only when it is looked at, since a history can be long.
    return Array.from(this.log.answersOf(source), ([index, entry]) => ({
      index,
      label: this.log.labelOf(entry),
      get row(): Of {
        return rowAt(index);
      },
    }));
  }

  progress(): Progress {
    const { agenda, register, given, learning, readAnswer } = this.run;
    const { evidence, classNames, descriptions } = this.knowledge(readAnswer && NO_ENTRIES);
    const progress = agenda.progress();
    const { target } = progress;
    return {
      ...progress,
      ...(target?.advice && {
        target: { ...target, advice: target.advice.map((sentence) => spell(sentence, this.spelling)) },
      }),
      labelsKnown: (learning ? evidence.answers : this.history()).filter(({ label }) => label !== undefined).length,
      question: this.log.terms.question,
      classes: classNames.all,
      ...this.log.scheme.mark,
      keys: readAnswer ? [] : classKeys(this.log, given, classNames),
      descriptions: Object.fromEntries(descriptions),
      hints: evidence.hints,
      pins: evidence.pins,
      withdrawn: register.withdrawn(),
    };
  }

  finish(): Promise<void> {
    return this.queue.run(async () => {
      await this.run.agenda.finish();
      await this.run.fetchVectors();
    });
  }

  result(): Outcome {
    const outcome = this.run.agenda.outcome();
    return withSpeltWarnings({ ...outcome, warnings: [...this.run.warnings, ...outcome.warnings] }, this.spelling);
  }

  private get isBudgetSpent(): boolean {
    const { asked, budget = Infinity } = this.run.agenda.progress();
    return asked >= budget;
  }

  /** A person may be half-way through reading the open question, so it outlasts a change to another row if it can. */
  private keepOpenBeside(row: number): void {
    const [question] = this.open;
    const mayStay =
      this.open.length === 1 && question.row !== row && !question.batch && !question.isRecheck && !this.run.askOnce;
    if (!mayStay || this.log.attempts.length > 0 || this.isBudgetSpent) this.open = [];
  }

  /** A recheck takes the reason of the question that follows it, so that nothing marks it out. */
  private async newQuestions(count: number): Promise<OpenQuestion[]> {
    const { agenda, source, rechecks, askOnce, register } = this.run;
    const { dataset, log } = register;
    if (askOnce) refuseChangedMind(dataset, log, source);
    const questions = await this.batchFrom(agenda, count, log.entries.length);
    // A few answers may stand for a whole table, so their assumption is checked before the run ends, however soon that is.
    const due = questions.length > 0 || askOnce ? dueRechecks(log, source, rechecks, questions.length === 0) : 0;
    const equal = askOnce && due > 0 ? equalRowsToRecheck(dataset, log, source, due) : [];
    const again = equal.length > 0 || due === 0 || questions.length === 0 ? equal : rowsToRecheck(log, source, due);
    return [...again.map((row) => ({ row, reason: questions[0]?.reason ?? 'audit', isRecheck: true })), ...questions];
  }

  private async batchFrom(agenda: Agenda<Outcome>, count: number, after: number): Promise<OpenQuestion[]> {
    const all = await agenda.next(count);
    const requests = this.run.askOnce ? onceEach(all, this.run.register.dataset) : all;
    return requests.map((request, slot) =>
      requests.length > 1 ? { ...request, batch: { after, size: requests.length, slot } } : request,
    );
  }

  /** A run that was killed in the middle of a batch finishes that batch, as an unbroken run would have. */
  private async restOfLastBatch(): Promise<OpenQuestion[]> {
    const { entries } = this.log;
    const { batch, source } = entries.at(-1)?.record ?? {};
    const begun = entries.slice(batch?.after);
    if (batch === undefined || source !== this.run.source.name || begun.length === 0 || begun.length >= batch.size)
      return [];
    const whole = await this.batchFrom(
      this.run.agendaBefore(Math.min(...begun.map(({ at }) => at))),
      batch.size,
      batch.after,
    );
    const { asked, budget = Infinity } = this.run.agenda.progress();
    // Another run's options may make that agenda open an attempt, which was never saved and so must not be drawn for.
    const isOpen = ({ row, attempt }: RowRequest): boolean =>
      attempt === begun[0].record.attempt && !begun.some((entry) => entry.row === row);
    return whole.filter(isOpen).slice(0, Math.max(0, Math.min(batch.size - begun.length, budget - asked)));
  }

  get lastAnswer(): Entry<AnswerRecord | RecheckRecord> | undefined {
    const { log } = this;
    const isOwn = ({ row, record }: Entry<{ source: string; by?: string }>): boolean =>
      record.source === this.run.source.name && record.by === undefined && log.isInTable(row);
    const [answer, recheck] = [log.entries.findLast(isOwn), log.rechecks.findLast(isOwn)];
    return answer && recheck && recheck.at > answer.at ? recheck : answer;
  }

  private checkedRow(index: number): number {
    if (Number.isInteger(index) && index >= 0 && this.log.isInTable(index)) return index;
    throw new InputError(`The table has no row at index ${index}.`);
  }
}
