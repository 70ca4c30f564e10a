import { Hasher } from '../base/math/hash.ts';
import { memoised } from '../base/math/memoised.ts';
import type { Attempt } from '../certify/audit/attempt.ts';
import type { AttemptRegister, Frozen, Goal } from '../certify/audit/attempt-register.ts';
import { CLAIMS } from '../certify/audit/claims.ts';
import { type ClassFinding, classFindings } from '../certify/audit/findings.ts';
import { freezeRows, type RowValues } from '../certify/audit/frozen-rows.ts';
import type { Labels } from '../certify/audit/metric-test.ts';
import { withRenamedClasses } from '../certify/audit/metrics.ts';
import { fileSubject } from '../certify/audit/subject.ts';
import { type Cost, leastCostOf } from '../certify/planning/least-cost.ts';
import { withEqualInputs } from '../data/dataset/equal-inputs.ts';
import type { AttemptState, Entry } from '../data/journal/answer-log.ts';
import type { ClassNames } from '../data/journal/class-names.ts';
import type { AttemptRecord } from '../data/journal/record.ts';
import type { Certificate, ClaimKind, Target } from '../rule/certificate.ts';
import { classesOf, hashOfRule, kindOf } from '../rule/kinds.ts';
import type { Rule } from '../rule/rule.ts';
import type { Source } from '../rule/source.ts';
import { type Constraints, obeys, withPinMarks } from '../rule/tokens/edits.ts';
import type { Learning } from './learning.ts';

export interface CertificationSetup {
  readonly kind: ClaimKind;
  readonly targets: readonly Target[];
  readonly confidence: number;
  readonly source: Source;
  readonly maxTokens: number | undefined;
  readonly form: 'rule' | 'model';
  readonly askOnce?: boolean;
}

/** What to freeze. With `classOf`, the rule only names the classes. */
export type Proposal = Pick<Frozen, 'rule' | 'settings' | 'bets'> & Pick<RowValues, 'classOf' | 'weightOf'>;

/** What a run that learns and audits by turns is to certify, and which of the journal's attempts are at that. */
export class Certification {
  /** Whether the claim is about a labelled table or the classes' shares, in which the source's answers count as they are. */
  readonly holdsAnswers: boolean;
  private cached: { readonly key: string; readonly goal: Goal; readonly latest: Attempt | undefined } | undefined;
  /** Any change to the hints or pins gives the classes' names anew, so they need not be read again for each answer. */
  private readonly editsUnder = memoised((_: ClassNames) => this.learning.evidence);

  constructor(
    readonly learning: Learning,
    readonly register: AttemptRegister,
    readonly setup: CertificationSetup,
  ) {
    this.holdsAnswers = CLAIMS[setup.kind].holdsAnswers;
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

  /** What the present attempt takes at least, or else the next. */
  leastCost(delta: number = this.register.nextShare(this.goal).delta): Cost {
    const { aims, confidence } = this.goal;
    return leastCostOf(aims, { confidence, delta, rowsFor: () => this.learning.dataset.rowCount });
  }

  /** The source's answers for the table's rows, by the names that the classes now have. */
  answers(entries?: readonly Entry[]): Labels {
    const { log, classNames, dataset } = this.learning;
    const labels = Array.from(
      log.answersOf(this.setup.source, entries),
      ([row, entry]) => [row, log.labelOf(entry)] as const,
    );
    const answers = new Map(labels.map(([row, label]) => [row, label && classNames.nameOf(label)]));
    return this.setup.askOnce ? withEqualInputs(answers, dataset) : answers;
  }

  async open({ rule, classOf, weightOf, ...rest }: Proposal): Promise<void> {
    const { learning, holdsAnswers } = this;
    const { classNames } = learning;
    // The commonest spelling of a class may have changed since the rule was learned, and the targets have the new one.
    const spelt = kindOf(rule).withClassNames(rule, (name) => classNames.nameOf(name));
    const nameOf = (row: number): string | undefined => {
      const name = classOf?.(row);
      return name && classNames.nameOf(name);
    };
    await this.register.open(this.goal, {
      by: this.by,
      rule: holdsAnswers ? spelt : learning.withProvenance(spelt),
      ...((classOf || weightOf) && {
        rows: freezeRows(learning.dataset.identities, { classOf: classOf && nameOf, weightOf }),
      }),
      constraints: hashOf(this.constraints),
      ...rest,
    });
  }

  /** A closed attempt's rule, certificate and findings, by the names that the classes now have. */
  findingsOf(attempt: Attempt): { rule: Rule; certificate: Certificate; byClass: ClassFinding[] } {
    const renamed = (name: string): string => this.learning.log.renamed(name, attempt.state.at);
    const [{ rule: frozen }, certificate] = [attempt.sequence.chosen, attempt.certificate()];
    const rule = withPinMarks(kindOf(frozen).withClassNames(frozen, renamed), this.constraints.pins);
    return {
      rule,
      certificate: {
        ...certificate,
        claims: withRenamedClasses(certificate.claims, renamed),
        ruleHash: hashOfRule(rule),
      },
      byClass: classFindings(attempt).map((finding) => ({ ...finding, name: renamed(finding.name) })),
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
      aims: withRenamedClasses(setup.targets, (name) => classNames.nameOf(log.renamed(name))),
      confidence: setup.confidence,
      abstain: setup.kind === 'band',
      ...fileSubject(dataset, setup.source.name),
      ...(setup.kind === 'table' && { isTable: true }),
      ...(setup.kind === 'shares' && { measures: 'shares' }),
      ...(setup.askOnce && { askOnce: true }),
      ...(log.run.classes && { classes: log.run.classes.map((name) => log.renamed(name)) }),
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
    const guarded = this.holdsAnswers ? record.aims.flatMap((target) => target.class ?? []) : classesOf(record.rule);
    if (guarded.some((name) => log.isMerged(name, at, [...classesOf(record.rule), ...(record.classes ?? [])])))
      return false;
    // A rule's certificate is none for a model, nor a model's for a rule.
    if (!this.holdsAnswers && kindOf(record.rule).noun !== this.setup.form) return false;
    const { constraints } = this;
    return (
      record.constraints === hashOf(constraints) ||
      obeys(kindOf(record.rule).withClassNames(record.rule, renamed), constraints)
    );
  }
}

const hashOf = (constraints: Constraints): string => new Hasher().text(JSON.stringify(constraints)).hex;
