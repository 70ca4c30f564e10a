import { ClassNames } from '../learner/class-names.ts';
import { type Answer, type Learner, labelled } from '../learner/learner.ts';
import { cellText } from '../rule/cells.ts';
import { InputError } from '../rule/input-error.ts';
import type { Row } from '../rule/rule.ts';
import { AnswerLog, type Entry } from './answer-log.ts';
import { explainingAssumptions } from './broken-assumption.ts';
import type { Dataset } from './dataset.ts';
import { type Gathered, gatherEvidence, givenAnswers, refuseThirdClass } from './evidence.ts';
import { type ChosenMethod, type Command, chooseMethod } from './methods.ts';
import { checkOptions, type InterviewOptions } from './options.ts';
import { assess, type Result } from './result.ts';

export interface Question<Of = Row> {
  /** The row's place in the table, from 0. */
  readonly index: number;
  readonly row: Of;
  /** Why this row is asked. */
  readonly reason: string;
}

/** A class, or undefined or null to skip the row. Numbers and booleans are turned into text. */
export type Label = string | number | boolean | null | undefined;

export interface Progress {
  /** The rows put to the source, skips and earlier runs included. */
  readonly asked: number;
  readonly budget: number | undefined;
  readonly labelsKnown: number;
  /** The declared classes, then those that the answers show. */
  readonly classes: readonly string[];
}

/** The loop of question and answer, pulled by its caller. Calls take effect in the order in which they were made. */
export interface Interview<Of = Row> {
  /** The question to put now, the same one until it is answered; undefined when the interview is over. */
  next(): Promise<Question<Of> | undefined>;
  /** Resolves once the answer has been saved. Rejects for a question that is no longer open. */
  answer(question: Question<Of>, label: Label): Promise<void>;
  /** Takes back this source's latest answer; false if there is none. */
  undo(): Promise<boolean>;
  progress(): Progress;
  /** The rule so far. Throws an InputError before the first label. */
  result(): Result;
}

export class DatasetInterview<Of> implements Interview<Of> {
  private readonly log: AnswerLog;
  private readonly method: ChosenMethod;
  private readonly given: readonly Answer[];
  private readonly declared: readonly string[];
  private readonly source: string;
  private readonly budget: number | undefined;
  private readonly gatheredFrom = new WeakMap<readonly Entry[], Gathered>();
  private open: Question<Of> | undefined;
  private stopReason = 'stopped';
  private queue: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly dataset: Dataset,
    private readonly rowAt: (index: number) => Of,
    options: InterviewOptions,
    private readonly command: Command = 'ask',
  ) {
    checkOptions(options);
    const seed = options.seed ?? 0;
    this.log = new AnswerLog(dataset, options.onRecord);
    this.method = chooseMethod(dataset.pool, command, options);
    this.given = givenAnswers(dataset, seed);
    this.declared = [...new Set(options.classes?.map((name) => name.trim()))];
    this.source = options.source ?? 'person';
    this.budget = options.more === undefined ? options.budget : this.log.spent + options.more;
    this.checkClasses(this.gathered.names.all);
  }

  next(): Promise<Question<Of> | undefined> {
    return this.inTurn(async () => {
      this.open ??= this.choose();
      return this.open;
    });
  }

  answer(question: Question<Of>, label: Label): Promise<void> {
    return this.inTurn(async () => {
      if (this.open?.index !== question.index) {
        throw new InputError(`Row ${question.index + 1} is not being asked. Answer the question that next() gives.`);
      }
      const text = cellText(label).trim() || undefined;
      this.checkClasses(new ClassNames(this.gathered.names.all, [text]).all);
      await this.log.add(question.index, { label: text ?? null, source: this.source, reason: this.open.reason });
      this.open = undefined;
    });
  }

  undo(): Promise<boolean> {
    return this.inTurn(async () => {
      const { rowCount } = this.dataset;
      const latest = this.log.entries.findLast(({ row, record }) => record.source === this.source && row < rowCount);
      if (latest === undefined) return false;
      await this.log.takeBack(latest.row);
      this.open = undefined;
      this.stopReason = 'stopped';
      return true;
    });
  }

  progress(): Progress {
    const { evidence, names } = this.gathered;
    return {
      asked: this.log.spent,
      budget: this.budget,
      labelsKnown: labelled(evidence.answers).length,
      classes: names.all,
    };
  }

  result(): Result {
    const { evidence, warnings } = this.gathered;
    if (labelled(evidence.answers).length === 0) throw new InputError(NO_LABELS[this.command]);
    const learned = this.consult((learner) => learner.rule(evidence));
    const assessment = assess(learned, this.dataset, evidence);
    const isLearn = this.command === 'learn';
    return {
      method: this.method.name,
      labelsUsed: isLearn ? (learned.labelsRead ?? assessment.labelsKnown) : this.log.spent,
      stopReason: learned.stopReason ?? (isLearn ? 'labels-read' : this.stopReason),
      labelsLacking: learned.labelsLacking,
      ...assessment,
      warnings: [...warnings, ...assessment.warnings],
    };
  }

  private get gathered(): Gathered {
    const { entries } = this.log;
    const gathered = this.gatheredFrom.get(entries) ?? gatherEvidence(this.given, entries, this.declared);
    this.gatheredFrom.set(entries, gathered);
    return gathered;
  }

  private choose(): Question<Of> | undefined {
    if (this.budget !== undefined && this.log.spent >= this.budget) {
      this.stopReason = 'budget';
      return undefined;
    }
    const [request] = this.consult((learner) => learner.next(this.gathered.evidence, 1));
    this.stopReason = request === undefined ? 'pool-exhausted' : 'stopped';
    return request && { index: request.row, row: this.rowAt(request.row), reason: request.reason };
  }

  private consult<Value>(work: (learner: Learner) => Value): Value {
    const { name, learner } = this.method;
    return explainingAssumptions(name, this.dataset, this.gathered.evidence, () => work(learner));
  }

  private checkClasses(classes: readonly string[]): void {
    if (this.method.twoClassesOnly) refuseThirdClass(classes, this.method.twoClassesOnly);
  }

  /** Saving is asynchronous, so a second call must not start while the first is half done. */
  private inTurn<Value>(work: () => Promise<Value>): Promise<Value> {
    const done = this.queue.then(work);
    this.queue = done.catch(() => {});
    return done;
  }
}

const NO_LABELS: Record<Command, string> = {
  learn:
    'No row has a label. Fill in a few and name their column with --label, or let fewlabel ask pick the rows to label.',
  ask: 'No row has a label yet, so there is no rule. Answer at least one question.',
};
