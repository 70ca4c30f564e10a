import { randomIndex, randomStream } from '../base/math/random.ts';
import { InputError, option } from '../base/messages.ts';
import { listed, quoted } from '../base/wording.ts';
import type { Dataset } from '../data/dataset/dataset.ts';
import { checkClassCount, checkDeclaredCount } from '../data/dataset/label-cells.ts';
import { sketchOf } from '../data/dataset/sketch.ts';
import type { VectorRequest } from '../data/dataset/vectors.ts';
import type { AnswerLog, Entry } from '../data/journal/answer-log.ts';
import type { ClassNames } from '../data/journal/class-names.ts';
import type { Answer, Evidence, Learned, Learner, RowRequest } from '../learn/learner.ts';
import { hasColumns, type Rule } from '../rule/rule.ts';
import { explainingAssumptions } from './broken-assumption.ts';
import { type Given, type Knowledge, knowledgeReader, ownEntries } from './knowledge.ts';
import type { Result } from './result.ts';
import { Suggester } from './suggester.ts';

/** Choosing more questions than these at once takes long, and the later ones teach little more than random rows do. */
export const MOST_CHOSEN = 40;

export type Command = 'learn' | 'ask';

export interface ChosenMethod {
  readonly name: Result['method'];
  readonly learner: Learner;
  readonly takesHints: boolean;
  readonly takesGuesses: boolean;
  /** What limits the rule to two classes, if anything does. */
  readonly twoClassesOnly: string | undefined;
}

export interface LearningSetup {
  readonly method: ChosenMethod;
  readonly given: Given;
  supplyVectors(request: VectorRequest): Promise<void>;
}

/** A learner, joined to a table and to what its journal says. */
export class Learning {
  readonly knowledge: (entries?: readonly Entry[]) => Knowledge;

  readonly suggester: Suggester = new Suggester(this);
  private named:
    | { readonly classNames: ClassNames; readonly all: ReadonlySet<string>; readonly revision: number; readTo: number }
    | undefined;

  constructor(
    readonly dataset: Dataset,
    readonly log: AnswerLog,
    readonly setup: LearningSetup,
  ) {
    this.knowledge = knowledgeReader(log, setup.given);
    if (hasColumns(dataset.input)) {
      checkDeclaredCount(setup.given.classes.length);
      // A label column and each answer are checked as they come, and a saved journal must always open.
      if (this.evidence.guesses) checkClassCount(this.classNames.all.length);
    }
    refuseThirdClass(this.classNames.all, setup.method.twoClassesOnly, this.evidence.answers);
  }

  get evidence(): Knowledge['evidence'] {
    return this.knowledge().evidence;
  }

  /** The answers that are no guesses, in the order asked. */
  get entries(): readonly Entry[] {
    return ownEntries(this.log, this.setup.given);
  }

  /** The rows that count against the budget. */
  get spent(): number {
    return this.log.spentBy(this.log.terms.source?.name ?? '');
  }

  /** An answer that repeats a class's name changes no name, so a long run need not read its history again for each. */
  get classNames(): ClassNames {
    const { log, named } = this;
    const changesNone = ({ record }: AnswerLog['records'][number]): boolean =>
      record.type !== 'answer' ||
      record.label === null ||
      log.scheme.partsOf(record.label).every((name) => named?.all.has(name));
    if (named?.revision === log.revision && log.records.slice(named.readTo).every(changesNone)) {
      named.readTo = log.records.length;
      return named.classNames;
    }
    const { classNames } = this.knowledge();
    this.named = { classNames, all: new Set(classNames.all), revision: log.revision, readTo: log.records.length };
    return classNames;
  }

  /** Fetches the vectors that the learner lacks for the answers so far. */
  async fetchVectors(): Promise<void> {
    const request = this.dataset.vectors && this.setup.method.learner.vectorsWanted?.(this.evidence);
    if (request) await this.setup.supplyVectors(request);
  }

  consult<Value>(entries: readonly Entry[], work: (learner: Learner, evidence: Evidence) => Value): Value {
    const { name, learner } = this.setup.method;
    const { evidence } = this.knowledge(entries);
    return explainingAssumptions(name, this.dataset, evidence, () => work(learner, evidence));
  }

  questions(count: number, entries: readonly Entry[] = this.log.entries): RowRequest[] {
    return this.consult(entries, (learner, evidence) => {
      // A row that has left the table cannot be asked, though it looks open if its answers are now only guesses.
      const gone = new Set(entries.flatMap(({ row }) => (this.log.isInTable(row) ? [] : row)));
      for (const { row } of gone.size > 0 ? evidence.answers : []) gone.delete(row);
      const skips = Array.from(gone, (row) => ({ row, label: undefined, reason: 'given' }));
      return learner.next(gone.size > 0 ? { ...evidence, answers: [...skips, ...evidence.answers] } : evidence, count);
    });
  }

  learned(): Learned {
    const learned = this.consult(this.log.entries, (learner, evidence) => learner.rule(evidence));
    return { ...learned, rule: this.withProvenance(learned.rule) };
  }

  /** Adds what a later audit needs to know of how the rule came about. */
  withProvenance(rule: Rule): Rule {
    const { dataset, log } = this;
    const { declaredClasses, inputsHash } = dataset;
    const audited = new Set(log.attempts.map(({ record }) => record.inputsHash).filter((hash) => hash !== inputsHash));
    const sketch = sketchOf(
      dataset,
      this.evidence.answers.map(({ row }) => row),
    );
    const seen = audited.size > 0 ? { ...sketch, tables: [...audited].join(' ') } : sketch;
    return { ...rule, ...(declaredClasses && { declaredClasses }), learnedOn: inputsHash, seen };
  }

  /** Questions for people who would otherwise wait. */
  spareQuestions(count: number, seed: number): RowRequest[] {
    if (count <= MOST_CHOSEN) return this.questions(count);
    const [{ rowCount, setAside }, random] = [this.dataset, randomStream(seed, 'spare', this.log.entries.length)];
    const rows = new Set(Array.from({ length: count }, () => randomIndex(random, rowCount)));
    return [...rows].filter((row) => !setAside?.[row]).map((row) => ({ row, reason: 'spare' }));
  }

  /** Throws an InputError for a label that would be one class too many. */
  checkLabel(label: string): void {
    if (!hasColumns(this.dataset.input)) return;
    const { classNames } = this;
    const classes = [...new Set([...classNames.all, ...this.log.scheme.partsOf(classNames.nameOf(label))])];
    checkClassCount(classes.length);
    refuseThirdClass(classes, this.setup.method.twoClassesOnly);
  }

  /** Once a two-class rule has met two others, the class of its target can never turn up. */
  checkSought(): void {
    if (!this.setup.method.twoClassesOnly) return;
    const { classNames, evidence } = this.knowledge();
    const { all } = classNames;
    const lacking = evidence.classes.find((name) => !all.includes(name));
    if (lacking === undefined || all.length < 2) return;
    throw new InputError(
      `${option('positive')} names ${quoted(lacking)}, but the classes are ${listed(all.map(quoted))}. Name one of them.`,
    );
  }
}

/** `limited` names what can take only two classes, if anything can. */
export function refuseThirdClass(
  classes: readonly string[],
  limited: string | undefined,
  answers: readonly Answer[] = [],
): void {
  if (classes.length <= 2 || limited === undefined) return;
  const [rarest] = classes
    .map((name) => answers.filter(({ label }) => label === name))
    .filter(({ length }) => length > 0)
    .sort((a, b) => a.length - b.length);
  const where = rarest ? ` The rarest, ${quoted(rarest[0].label ?? '')}, is in row ${rarest[0].row + 1}.` : '';
  throw new InputError(
    `${limited} separates two classes, but there are ${classes.length}: ${listed(classes.map(quoted), 6)}.${where} Correct the labels, or merge them into two. If earlier answers are to blame, start afresh with another ${option('journal')}.`,
  );
}
