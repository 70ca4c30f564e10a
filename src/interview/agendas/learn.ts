import { AttemptRegister } from '../../audit/attempt-register.ts';
import { InputError } from '../../common/input-error.ts';
import { option } from '../../common/option-names.ts';
import { counted, listed, quoted, wholeNumber } from '../../common/wording.ts';
import type { Dataset } from '../../dataset/dataset.ts';
import { checkClassCount, MOST_CLASSES } from '../../dataset/label-cells.ts';
import { predictPool } from '../../dataset/pool-predictions.ts';
import { sketchOf } from '../../dataset/sketch.ts';
import { profileOf, surveyOf } from '../../drift/profile.ts';
import type { AnswerLog, Entry } from '../../journal/answer-log.ts';
import { ClassNames } from '../../journal/class-names.ts';
import { type Answer, type Evidence, type Hint, type Learned, type Learner, labelled } from '../../learner/learner.ts';
import type { Certificate } from '../../rule/certificate.ts';
import type { Rule, Token } from '../../rule/rule.ts';
import { tokenKey } from '../../rule/rule.ts';
import { canRead, type Pin, pinsOf, withNotes } from '../../rule/tokens/edits.ts';
import { explainingAssumptions } from '../broken-assumption.ts';
import { type Gathered, gatherEvidence, givenAnswers, refuseThirdClass } from '../evidence.ts';
import { assess, type Result } from '../result.ts';
import type { Agenda, RowRequest } from './agenda.ts';

export type Command = 'learn' | 'ask';

export interface ChosenMethod {
  readonly name: Result['method'];
  readonly learner: Learner;
  readonly takesHints: boolean;
  /** What limits the rule to two classes, if anything does. */
  readonly twoClassesOnly: string | undefined;
}

export interface LearnPlan {
  readonly command: Command;
  readonly method: ChosenMethod;
  supplyVectors(learner: Learner, evidence: Evidence): Promise<void>;
  readonly seed: number;
  /** As they should be spelt. */
  readonly classes: readonly string[];
  /** By the key of their token. */
  readonly hints: ReadonlyMap<string, Hint>;
  readonly budget: number | undefined;
  /** The rule whose pins and notes are kept. */
  readonly keep?: Rule;
  /** A class that the learner must go looking for. */
  readonly sought?: string;
}

const NO_LABELS: Record<Command, string> = {
  learn: `No row has a label. Fill in a few and name their column with ${option('label')}, or let fewlabel ask pick the rows to label.`,
  ask: 'No row has a label yet, so there is no rule. Answer at least one question.',
};

const ALL_SKIPPED = `Every row that was asked was skipped, so there is no rule. Check the source, and ask for more with ${option('more')}.`;

/** Asks what the learner wants to know, until the budget or the pool runs out. */
export class LearnAgenda implements Agenda<Result> {
  readonly budget: number | undefined;
  readonly isAuditing = false;
  readonly register: AttemptRegister;
  private readonly given: readonly Answer[];
  pins: readonly Pin[];
  private gatheredFrom = new WeakMap<readonly Entry[], Gathered>();
  private exhaustedAt: readonly Entry[] | undefined;

  constructor(
    private readonly dataset: Dataset,
    private readonly log: AnswerLog,
    private readonly plan: LearnPlan,
  ) {
    this.given = givenAnswers(dataset, plan.seed);
    const { input } = dataset;
    this.pins = pinsOf(plan.keep).filter(
      ({ token }) => this.takesHints && !('score' in input) && canRead(input, token),
    );
    this.budget = plan.budget;
    this.register = new AttemptRegister(dataset, log);
    this.checkClasses(this.classNames.all, this.evidence.answers);
  }

  get takesHints(): boolean {
    return this.plan.method.takesHints;
  }

  get withdrawn(): Certificate[] {
    return this.register.withdrawn();
  }

  get asked(): number {
    return this.log.spent;
  }

  get budgetLeft(): number {
    return Math.max(0, (this.budget ?? Infinity) - this.asked);
  }

  get evidence(): Evidence {
    return this.gather(this.log.entries).evidence;
  }

  get fixedClasses(): string[] {
    const labels = [...this.given, ...this.plan.hints.values()].flatMap(({ label }) => label ?? []);
    return new ClassNames(this.plan.classes, labels).all;
  }

  get labelsKnown(): number {
    return labelled(this.evidence.answers).length;
  }

  get classNames(): ClassNames {
    return this.gather(this.log.entries).names;
  }

  async catchUp(): Promise<void> {
    if (this.dataset.vectors) await this.plan.supplyVectors(this.plan.method.learner, this.evidence);
  }

  async requests(count: number): Promise<RowRequest[]> {
    this.checkSought();
    if (this.budgetLeft === 0) return [];
    const requests = this.requestsAfter(this.log.entries, Math.min(count, this.budgetLeft));
    if (requests.length === 0) this.exhaustedAt = this.log.entries;
    return requests;
  }

  evidenceAfter(entries: readonly Entry[]): Evidence {
    return this.gather(entries).evidence;
  }

  requestsAfter(entries: readonly Entry[], count: number): RowRequest[] {
    return this.consult((learner) => learner.next(this.gather(entries).evidence, count));
  }

  /** Fixes a token's class and points, or frees it. The rule's file is where a pin is kept, so the journal has no record. */
  setPin(token: Token, pin: Omit<Pin, 'token'> | undefined): void {
    const others = this.pins.filter((other) => tokenKey(other.token) !== tokenKey(token));
    this.pins = pin ? [...others, { token, ...pin }] : others;
    this.gatheredFrom = new WeakMap();
  }

  checkLabel(label: string): void {
    if (!this.plan.method.twoClassesOnly && this.log.mentioned.length < MOST_CLASSES) return;
    const { all } = new ClassNames(this.classNames.all, [label]);
    checkClassCount(all.length);
    this.checkClasses(all);
  }

  /** An answer that an attempt has seen can be corrected, but not taken back. A correction can. */
  mayUndo({ at, record }: Entry): boolean {
    return (
      record.reason === 'correction' || this.log.attempts.every((attempt) => at > (attempt.closedAt ?? attempt.at))
    );
  }

  outcome(): Result {
    if (this.labelsKnown === 0 && !this.hints().some(({ label }) => label !== undefined))
      throw new InputError(this.asked > 0 && this.plan.command === 'ask' ? ALL_SKIPPED : NO_LABELS[this.plan.command]);
    return this.resultOf(this.learned());
  }

  learned(): Learned {
    const learned = this.consult((learner) => learner.rule(this.evidence));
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

  resultOf(learned: Learned): Result {
    const { evidence, warnings } = this.gather(this.log.entries);
    const secret = new Set(this.log.entries.filter((entry) => this.log.isSecret(entry)).map(({ row }) => row));
    const { rule } = learned;
    const predictions = predictPool(rule, this.dataset);
    const assessment = assess(learned, this.dataset, evidence, secret, predictions);
    const skips = evidence.answers.length - assessment.labelsKnown;
    const isLearn = this.plan.command === 'learn';
    const interrupted = this.exhaustedAt === this.log.entries ? 'pool-exhausted' : 'stopped';
    return {
      method: this.plan.method.name,
      labelsUsed: isLearn ? (learned.labelsRead ?? assessment.labelsKnown) : this.asked,
      stopReason: learned.stopReason ?? (isLearn ? 'labels-read' : this.budgetLeft === 0 ? 'budget' : interrupted),
      labelsLacking: learned.labelsLacking,
      ...(skips > 0 && { skips }),
      ...assessment,
      rule: {
        ...withNotes(rule, this.plan.keep),
        tableProfile: profileOf(rule, surveyOf(rule, this.dataset, predictions)),
      },
      warnings: [...warnings, ...skipWarnings(skips, this.asked), ...assessment.warnings],
    };
  }

  consult<Value>(work: (learner: Learner) => Value): Value {
    const { name, learner } = this.plan.method;
    return explainingAssumptions(name, this.dataset, this.evidence, () => work(learner));
  }

  /** What the journal says of a token replaces what the options do. */
  private hints(): Hint[] {
    const hints = new Map(
      Array.from(this.plan.hints, ([key, { token, label }]) => [
        key,
        { token, label: label && this.log.renamed(label) },
      ]),
    );
    for (const [key, { token, label, forgotten }] of this.takesHints ? this.log.hints : []) {
      if (forgotten) hints.delete(key);
      else hints.set(key, { token, label: label ?? undefined });
    }
    return [...hints.values()];
  }

  private gather(entries: readonly Entry[]): Gathered {
    const gathered = this.gatheredFrom.get(entries) ?? this.gatherAfresh(entries);
    this.gatheredFrom.set(entries, gathered);
    return gathered;
  }

  private gatherAfresh(entries: readonly Entry[]): Gathered {
    const { log, plan } = this;
    const renamed = <Item extends { readonly label: string | undefined }>(item: Item): Item =>
      item.label === undefined || log.renamed(item.label) === item.label
        ? item
        : { ...item, label: log.renamed(item.label) };
    const declared = [...new Set(plan.classes.map((name) => log.renamed(name)))];
    return gatherEvidence(this.given.map(renamed), entries, declared, {
      sought: plan.sought,
      hints: this.hints(),
      pins: this.pins.map(renamed),
    });
  }

  /** Once a two-class rule has met two others, the class of its target can never turn up. */
  checkSought(): void {
    if (this.plan.sought === undefined || !this.plan.method.twoClassesOnly) return;
    const { all } = this.classNames;
    if (all.length < 2 || all.includes(this.classNames.nameOf(this.plan.sought))) return;
    throw new InputError(
      `${option('positive')} names ${quoted(this.plan.sought)}, but the classes are ${listed(all.map(quoted))}. Name one of them.`,
    );
  }

  private checkClasses(classes: readonly string[], answers?: readonly Answer[]): void {
    if (this.plan.method.twoClassesOnly) refuseThirdClass(classes, this.plan.method.twoClassesOnly, answers);
  }
}

function skipWarnings(skips: number, asked: number): string[] {
  if (2 * skips <= asked) return [];
  return [
    `The source skipped ${wholeNumber(skips)} of the ${counted(asked, 'row')} that it was asked. The rule knows little of rows like those.`,
  ];
}
