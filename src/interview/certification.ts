import { Hasher } from '../base/math/hash.ts';
import { memoised } from '../base/math/memoised.ts';
import type { Attempt } from '../certify/audit/attempt.ts';
import type { AttemptRegister, Frozen, Goal } from '../certify/audit/attempt-register.ts';
import { type ClassOf, packClasses } from '../certify/audit/frozen-rows.ts';
import type { Labels } from '../certify/audit/metric-test.ts';
import { withRenamedClasses } from '../certify/audit/metrics.ts';
import { fileSubject } from '../certify/audit/subject.ts';
import type { About } from '../certify/claims/claim.ts';
import { BOLD_BETS } from '../certify/planning/bets.ts';
import { type Cost, leastCostOf } from '../certify/planning/least-cost.ts';
import { withEqualInputs } from '../data/dataset/equal-inputs.ts';
import type { AttemptState, Entry } from '../data/journal/answer-log.ts';
import type { ClassNames } from '../data/journal/class-names.ts';
import type { AttemptRecord, PackedClasses } from '../data/journal/record.ts';
import type { Certificate, ClaimKind, Target } from '../rule/certificate.ts';
import { kindOf } from '../rule/kinds.ts';
import type { Rule } from '../rule/rule.ts';
import type { Source } from '../rule/source.ts';
import { type Constraints, obeys, withPinMarks } from '../rule/tokens/edits.ts';
import type { Step } from './agenda.ts';
import type { Learning } from './learning.ts';

export interface CertificationSetup {
  readonly kind: ClaimKind;
  readonly targets: readonly Target[];
  readonly confidence: number;
  readonly maxTokens: number | undefined;
  readonly form: 'rule' | 'model';
  readonly askOnce?: boolean;
}

/** What a run that learns and audits by turns is to certify, and which of the journal's attempts are at that. */
export class Certification {
  /** Whether the claim is about a labelled table or the classes' shares, in which the source's answers count as they are. */
  readonly holdsAnswers: boolean;
  readonly source: Source;
  private cached: { readonly key: string; readonly goal: Goal; readonly latest: Attempt | undefined } | undefined;
  /** Any change to the hints or pins gives the classes' names anew, so they need not be read again for each answer. */
  private readonly editsUnder = memoised((_: ClassNames) => this.learning.evidence);

  constructor(
    readonly learning: Learning,
    readonly register: AttemptRegister,
    readonly setup: CertificationSetup,
  ) {
    this.holdsAnswers = setup.kind === 'table' || setup.kind === 'shares';
    this.source = learning.log.terms.source as Source;
  }

  get goal(): Goal {
    return this.refresh().goal;
  }

  /** The latest attempt whose rule is still one that the run could give. */
  get latest(): Attempt | undefined {
    return this.refresh().latest;
  }

  /** The attempt that has passed or may yet. */
  get running(): Attempt | undefined {
    const { latest } = this;
    return latest && !latest.state.isAbandoned && latest.isAlive ? latest : undefined;
  }

  /** How many attempts at this very goal were given up. */
  get failures(): number {
    const { goal, register } = this;
    return register.log.attempts.filter((state) => state.isAbandoned && register.hasGoal(state, goal)).length;
  }

  /** What the present attempt takes at least, or else the next. */
  leastCost(delta: number = this.register.nextShare(this.goal).delta): Cost {
    const [{ targets, confidence }, { setAside, rowCount }] = [this.goal, this.learning.dataset];
    return leastCostOf(targets, { confidence, delta, rowsFor: () => (setAside ? Infinity : rowCount) });
  }

  /** The source's answers for the table's rows, by the names that the classes now have. */
  answers(entries?: readonly Entry[]): Labels {
    const { log, classNames, dataset } = this.learning;
    const labels = Array.from(
      log.answersOf(this.source, entries),
      ([row, entry]) => [row, log.labelOf(entry)] as const,
    );
    const answers = new Map(labels.map(([row, label]) => [row, label && classNames.nameOf(label)]));
    return this.setup.askOnce ? withEqualInputs(answers, dataset) : answers;
  }

  /** The commonest spelling of a class may have changed since it was predicted, and the targets have the new one. */
  packed(classOf: ClassOf, classes: readonly string[]): PackedClasses {
    const { classNames, dataset } = this.learning;
    const nameOf = (name: string | undefined): string | undefined => name && classNames.nameOf(name);
    return packClasses(
      dataset.identities,
      (row) => nameOf(classOf(row)),
      classes.flatMap((name) => nameOf(name) || []),
    );
  }

  opening({ claim, ...drawing }: Pick<Frozen, 'claim' | 'bets' | 'weightOf'>): Step {
    const { learning, goal, by } = this;
    const spelt = (rule: Rule): Rule =>
      learning.withProvenance(kindOf(rule).withClassNames(rule, (name) => learning.classNames.nameOf(name)));
    const frozen = 'rule' in claim ? { ...claim, rule: spelt(claim.rule) } : claim;
    const open = { by, claim: frozen, constraints: hashOf(this.constraints), ...drawing };
    const { setAside } = learning.dataset;
    if (setAside === undefined) return { goal, open };
    // What an attempt showed has steered the learning since, so the next one needs rows of its own.
    const part = 1 + learning.log.attempts.filter(({ record }) => record.isSetAside).length;
    const [rows, { fewestLabels }] = [setAside.filter((one) => one === part).length, this.leastCost()];
    if (rows < fewestLabels) return { ask: [], ifNone: 'pool-exhausted' };
    return { goal, open: { ...open, bets: BOLD_BETS, weightOf: (row) => Number(setAside[row] === part) } };
  }

  /** The rule that an attempt chose, by the names that the classes now have. */
  ruleOf({ sequence, state }: Attempt): Rule {
    const rule = sequence.chosen.rule as Rule;
    const renamed = kindOf(rule).withClassNames(rule, (name) => this.learning.log.renamed(name, state.at));
    return withPinMarks(renamed, this.constraints.pins);
  }

  /** A closed attempt's certificate, by those names too. */
  certificateOf(attempt: Attempt): Certificate {
    const certificate = attempt.certificate();
    return {
      ...certificate,
      claims: withRenamedClasses(certificate.claims, (name) => this.learning.log.renamed(name, attempt.state.at)),
    };
  }

  /** The goal follows the classes' names, so it is worked out again after each record. */
  private refresh(): NonNullable<Certification['cached']> {
    const { learning, setup, register } = this;
    const { dataset, log } = learning;
    const key = String([log.records.length, dataset.vectors?.hash()]);
    if (this.cached?.key === key) return this.cached;
    const { classNames } = learning;
    const goal: Goal = {
      about: this.holdsAnswers ? (setup.kind as About) : 'rule',
      targets: withRenamedClasses(setup.targets, (name) => classNames.nameOf(log.renamed(name))),
      confidence: setup.confidence,
      abstain: setup.kind === 'band',
      ...fileSubject(dataset, log),
      ...(dataset.setAside && { scope: 'population', isSetAside: true }),
      ...(setup.askOnce && { askOnce: true }),
    };
    const latest = register.current(goal, (state) => state.record.by === this.by && this.isUpToDate(state));
    this.cached = { key, goal, latest };
    return this.cached;
  }

  private get by(): AttemptRecord['by'] {
    return this.setup.kind === 'shares' ? 'count' : this.holdsAnswers ? 'label' : 'ask';
  }

  /** The limit on tokens is for a rule that is read, so a table's predictions are free of it. */
  private get constraints(): Constraints {
    const { hints, pins } = this.editsUnder(this.learning.classNames);
    return { hints, pins, maxTokens: this.holdsAnswers ? undefined : this.setup.maxTokens };
  }

  /**
   * A merge of classes only adds hits to a table, unless it changes the class that a target is about. A rule cannot be
   * merged at all, since two classes' points do not add up to one's.
   */
  private isUpToDate({ record, at }: AttemptState): boolean {
    const { log } = this.learning;
    const renamed = (name: string): string => log.renamed(name, at);
    const { classes, rule } = this.register.claimOf(record);
    const guarded = this.holdsAnswers ? record.targets.flatMap((target) => target.class ?? []) : classes;
    if (guarded.some((name) => log.isMerged(name, at, [...classes, ...(record.classes ?? [])]))) return false;
    // A rule's certificate is none for a model, nor a model's for a rule.
    if (rule && !this.holdsAnswers && kindOf(rule).noun !== this.setup.form) return false;
    const { constraints } = this;
    if (record.constraints === hashOf(constraints)) return true;
    return rule
      ? obeys(kindOf(rule).withClassNames(rule, renamed), constraints)
      : constraints.pins.length === 0 && constraints.hints.every(({ label }) => !label);
  }
}

/** How a hint was given is left out, so that a job from the page can go on at the terminal. */
const hashOf = ({ hints, ...rest }: Constraints): string =>
  new Hasher().text(JSON.stringify({ hints: hints.map(({ token, label }) => ({ token, label })), ...rest })).hex;
