import type { Attempt } from '../../audit/attempt.ts';
import { AttemptRegister, type Terms } from '../../audit/attempt-register.ts';
import { BOLD_BETS } from '../../audit/betting.ts';
import { type Cost, costOf } from '../../audit/cost.ts';
import { labelWarnings, mistakesOf } from '../../audit/findings.ts';
import { refuseSeenTable } from '../../audit/fresh-sample.ts';
import { isInFrame } from '../../audit/metrics.ts';
import { ClassNames } from '../../dataset/class-names.ts';
import type { Dataset } from '../../dataset/dataset.ts';
import type { Contradiction } from '../../dataset/pool-predictions.ts';
import { predictPool } from '../../dataset/pool-predictions.ts';
import type { AnswerLog, Entry } from '../../journal/answer-log.ts';
import { type Certificate, hashOfRule, withoutCertificate } from '../../rule/certificate.ts';
import { InputError } from '../../rule/input-error.ts';
import { classesOf, type Rule } from '../../rule/rule.ts';
import type { Agenda, RowRequest, TargetProgress } from './agenda.ts';

export interface AuditResult {
  /** The rule with its new certificate. It has none while the audit is unfinished. */
  readonly rule: Rule;
  readonly certificate: Certificate;
  /** The rows that this audit put to the source, over all its runs. */
  readonly labelsUsed: number;
  /** `target-met`, `target-missed`, `budget`, `pool-exhausted` or `stopped`. */
  readonly stopReason: string;
  /** The drawn rows that count against the rule. They are kept back while the audit is unfinished. */
  readonly mistakes: readonly Contradiction[];
  readonly warnings: readonly string[];
}

export interface AuditPlan {
  readonly terms: Terms;
  readonly seed: number;
  /** The classes that a source may give, beside the rule's. */
  readonly classes: readonly string[];
  readonly budget: number | undefined;
}

/** Without a target nothing else ends an audit. */
const UNTARGETED_BUDGET = 200;

export const WITHDRAWN = 'An answer was corrected against the rule, so the earlier certificate is withdrawn.';

export function refuseBudget(budget: number, { sentence }: Cost, needed: number): never {
  throw new InputError(
    `${sentence} A budget of ${budget} cannot reach it: raise \`budget\` to ${needed} or more, or lower the target.`,
  );
}

/** Audits one given rule. */
export class AuditAgenda implements Agenda<AuditResult> {
  readonly budget: number | undefined;
  private readonly cost: Cost | undefined;
  private readonly register: AttemptRegister;
  private readonly terms: Terms;
  private readonly notes: string[] = [];
  private attempt: Attempt | undefined;

  constructor(
    private readonly rule: Rule,
    private readonly dataset: Dataset,
    private readonly log: AnswerLog,
    private readonly plan: AuditPlan,
  ) {
    this.terms = plan.terms;
    const hasTarget = plan.terms.aims.some(({ target }) => target !== undefined);
    this.register = new AttemptRegister(dataset, log);
    const ruleHash = hashOfRule(rule);
    if (plan.terms.scope === 'population') refuseSeenTable(rule, dataset, log);
    this.attempt = this.register.latest(
      this.terms,
      (record) => record.settings === undefined && hashOfRule(record.rule) === ruleHash,
    );
    this.dropIfSpoiled();
    this.budget = plan.budget ?? (hasTarget ? undefined : UNTARGETED_BUDGET);
    this.cost = hasTarget ? this.checkCost() : undefined;
  }

  get asked(): number {
    return this.attempt?.asked ?? 0;
  }

  get target(): TargetProgress | undefined {
    const { cost, asked } = this;
    return cost && { cost: cost.sentence, fewestLabels: cost.fewestLabels, drawn: asked };
  }

  get labelsKnown(): number {
    return this.log.entries.filter(({ record }) => record.label !== null && record.source === this.terms.source).length;
  }

  get classNames(): ClassNames {
    const declared = [
      ...this.plan.classes,
      ...classesOf(this.rule).sort(),
      ...this.terms.aims.flatMap((aim) => aim.class ?? []),
    ];
    return new ClassNames(
      declared,
      this.log.entries.map(({ record }) => record.label ?? undefined),
    );
  }

  get isAuditing(): boolean {
    return !this.attempt?.isClosed || this.attempt.nextDraws(Math.min(1, this.budgetLeft)).length > 0;
  }

  private get budgetLeft(): number {
    return (this.budget ?? Infinity) - this.asked;
  }

  async requests(count: number): Promise<RowRequest[]> {
    this.dropIfSpoiled();
    this.attempt ??= await this.register.open(this.terms, {
      by: 'audit',
      seed: this.plan.seed,
      rule: this.rule,
      bets: BOLD_BETS,
    });
    const requests =
      this.attempt.sequence.verdict === 'met' ? [] : this.attempt.nextDraws(Math.min(count, this.budgetLeft));
    if (requests.length === 0) await this.attempt.close();
    return requests;
  }

  checkLabel(): void {}

  mayUndo(entry: Entry): boolean {
    return entry.record.attempt === this.attempt?.state.record.id && this.log.isSecret(entry);
  }

  outcome(): AuditResult {
    this.dropIfSpoiled();
    const { attempt, rule, asked: labelsUsed, notes } = this;
    if (!attempt?.isClosed) {
      const certificate = this.register.blankCertificate(rule, this.terms);
      return {
        rule: withoutCertificate(rule),
        certificate,
        labelsUsed,
        stopReason: 'stopped',
        mistakes: [],
        warnings: notes,
      };
    }
    const certificate = attempt.certificate();
    const { verdict } = certificate;
    const unfinished =
      attempt.nextDraws(1).length === 0 ? 'pool-exhausted' : this.budgetLeft > 0 ? 'stopped' : 'budget';
    return {
      rule: { ...rule, certificate },
      certificate,
      labelsUsed,
      stopReason: verdict === 'met' || verdict === 'missed' ? `target-${verdict}` : unfinished,
      mistakes: mistakesOf(attempt, this.dataset),
      warnings: [...notes, ...labelWarnings(attempt, rule)],
    };
  }

  private dropIfSpoiled(): void {
    const { attempt } = this;
    if (!attempt?.isSpoiled || (attempt.sequence.verdict === 'met' && !attempt.isWithdrawn)) return;
    this.notes.push(
      attempt.isWithdrawn
        ? WITHDRAWN
        : 'Answers were corrected after the last attempt closed, so this is a new attempt.',
    );
    this.attempt = undefined;
  }

  private checkCost(): Cost {
    const { terms, dataset, attempt, budget } = this;
    const { classOf, covers } = predictPool(this.rule, dataset);
    const countRows = (holds: (row: number) => boolean): number => {
      let count = 0;
      for (let row = 0; row < dataset.rowCount; row++) if ((!terms.abstain || covers(row)) && holds(row)) count++;
      return count;
    };
    const positive = terms.aims.find((aim) => aim.class !== undefined)?.class;
    const cost = costOf(terms.aims, {
      confidence: terms.confidence,
      delta: (attempt?.state.record ?? this.register.nextShare(terms)).delta,
      rowsFor: (aim) => (terms.scope === 'file' ? countRows((row) => isInFrame(aim, classOf(row))) : Infinity),
      prevalence: countRows((row) => classOf(row) === positive) / countRows(() => true),
    });
    // Answers that are already known may all be drawn, at no charge.
    const known = this.log.entries.filter(
      ({ row, record }) => row < dataset.rowCount && record.source === terms.source,
    ).length;
    const free = known - this.asked;
    const isHopeless =
      budget !== undefined && budget + Math.floor((free * cost.fewestLabels) / dataset.rowCount) < cost.fewestLabels;
    // A withdrawal has to be reported, whatever the budget.
    if (isHopeless && attempt === undefined && !this.notes.includes(WITHDRAWN))
      refuseBudget(budget, cost, cost.fewestLabels);
    return cost;
  }
}
