import type { Attempt } from '../../audit/attempt.ts';
import { AttemptRegister, type Terms } from '../../audit/attempt-register.ts';
import { BOLD_BETS } from '../../audit/betting.ts';
import { type Cost, costOf } from '../../audit/cost.ts';
import type { ClassFinding } from '../../audit/findings.ts';
import { classFindings, labelWarnings, mistakesOf } from '../../audit/findings.ts';
import { isInFrame } from '../../audit/metrics.ts';
import { InputError } from '../../common/input-error.ts';
import { option } from '../../common/option-names.ts';
import type { Dataset } from '../../dataset/dataset.ts';
import type { Contradiction } from '../../dataset/pool-predictions.ts';
import { predictPool } from '../../dataset/pool-predictions.ts';
import type { AnswerLog, Entry } from '../../journal/answer-log.ts';
import { ClassNames } from '../../journal/class-names.ts';
import type { Certificate } from '../../rule/certificate.ts';
import { classesOf, hashOfRule, metCertificate, withoutCertificate } from '../../rule/kinds.ts';
import type { Rule } from '../../rule/rule.ts';
import type { OneOf } from '../result.ts';
import type { Agenda, RowRequest, TargetProgress } from './agenda.ts';
import { auditProgress, WITHDRAWN } from './audit-progress.ts';

export interface AuditResult {
  /**
   * The rule with its new certificate. It has none while the audit is unfinished. An audit with no target leaves a `met`
   * certificate in place, unless it finds against it.
   */
  readonly rule: Rule;
  readonly certificate: Certificate;
  /** The rows that this audit put to the source, over all its runs. */
  readonly labelsUsed: number;
  readonly stopReason: OneOf<'target-met' | 'target-missed' | 'budget' | 'pool-exhausted' | 'stopped'>;
  /** The drawn rows that count against the rule. They are kept back while the audit is unfinished. */
  readonly mistakes: readonly Contradiction[];
  /** Recall and precision for each class. They are kept back too. */
  readonly byClass: readonly ClassFinding[];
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

const SPOILED = 'Answers were corrected after the last attempt closed, so this is a new attempt.';
const KEPT = 'The rule keeps the certificate that it had. This audit had no target, so it does not replace it.';

export function refuseBudget(budget: number, { sentence }: Cost, needed: number): never {
  throw new InputError(
    `${sentence} A budget of ${budget} cannot reach it: raise ${option('budget')} to ${needed} or more, or lower the target.`,
  );
}

/** Audits one given rule. */
export class AuditAgenda implements Agenda<AuditResult> {
  readonly budget: number | undefined;
  private readonly cost: Cost | undefined;
  private readonly register: AttemptRegister;
  private readonly terms: Terms;
  private readonly ruleHash: string;
  private wasSpoiled = false;

  constructor(
    private readonly rule: Rule,
    private readonly dataset: Dataset,
    private readonly log: AnswerLog,
    private readonly plan: AuditPlan,
  ) {
    this.terms = plan.terms;
    const hasTarget = plan.terms.aims.some(({ target }) => target !== undefined);
    this.register = new AttemptRegister(dataset, log);
    this.ruleHash = hashOfRule(rule);
    this.budget = plan.budget ?? (hasTarget ? undefined : UNTARGETED_BUDGET);
    this.cost = hasTarget ? this.checkCost() : undefined;
  }

  get asked(): number {
    return this.attempt?.asked ?? 0;
  }

  get target(): TargetProgress | undefined {
    const { cost, attempt, budgetLeft } = this;
    const progress = attempt
      ? auditProgress(attempt, budgetLeft)
      : { drawn: 0, ifStopped: 'Stopping now gives no certificate.' };
    return cost && { cost: cost.sentence, fewestLabels: cost.fewestLabels, ...progress };
  }

  get withdrawn(): Certificate[] {
    return this.register.withdrawn();
  }

  get labelsKnown(): number {
    return this.log.entries.filter(({ record }) => record.label !== null && record.source === this.terms.source).length;
  }

  get fixedClasses(): string[] {
    const { plan, rule, terms } = this;
    return [
      ...new Set([
        ...plan.classes,
        ...classesOf(rule).sort(),
        ...(terms.declaredClasses ?? []),
        ...terms.aims.flatMap((aim) => aim.class ?? []),
      ]),
    ];
  }

  get classNames(): ClassNames {
    return new ClassNames(
      this.fixedClasses,
      this.log.entries.map(({ record }) => record.label ?? undefined),
    );
  }

  get isAuditing(): boolean {
    const { attempt } = this;
    return !attempt?.isClosed || attempt.nextDraws(Math.min(1, this.budgetLeft)).length > 0;
  }

  private get latest(): Attempt | undefined {
    return this.register.current(this.terms, ({ settings, rule }) => !settings && hashOfRule(rule) === this.ruleHash);
  }

  private get attempt(): Attempt | undefined {
    const { latest } = this;
    return latest?.isAlive ? latest : undefined;
  }

  private get budgetLeft(): number {
    return (this.budget ?? Infinity) - this.asked;
  }

  async requests(count: number): Promise<RowRequest[]> {
    const { terms, rule, latest } = this;
    if (latest?.isAlive === false && !latest.isWithdrawn) this.wasSpoiled = true;
    const attempt =
      this.attempt ?? (await this.register.open(terms, { by: 'audit', seed: this.plan.seed, rule, bets: BOLD_BETS }));
    const requests = attempt.isMet ? [] : attempt.nextDraws(Math.min(count, this.budgetLeft));
    if (requests.length === 0) await attempt.close();
    return requests;
  }

  requestsAfter(entries: readonly Entry[], count: number): RowRequest[] {
    return this.attempt?.drawsAfter(entries, count) ?? [];
  }

  checkLabel(): void {}

  mayUndo(entry: Entry): boolean {
    const { attempt, reason } = entry.record;
    return reason === 'correction' || (attempt === this.attempt?.state.record.id && this.log.isSecret(entry));
  }

  outcome(): AuditResult {
    const { attempt, rule, asked: labelsUsed } = this;
    const isWithdrawn = this.withdrawn.some(({ ruleHash }) => ruleHash === this.ruleHash);
    const notes = [...(isWithdrawn ? [WITHDRAWN] : []), ...(this.wasSpoiled ? [SPOILED] : [])];
    if (!attempt?.isClosed) {
      const certificate = this.register.blankCertificate(rule, this.terms);
      const hidden = { mistakes: [], byClass: [] };
      return {
        rule: withoutCertificate(rule),
        certificate,
        labelsUsed,
        stopReason: 'stopped',
        ...hidden,
        warnings: notes,
      };
    }
    const certificate = attempt.certificate();
    const { verdict } = certificate;
    const earlier = metCertificate(rule);
    const keepsEarlier =
      verdict === undefined && earlier !== undefined && !isWithdrawn && !refutes(certificate, earlier);
    const unfinished =
      attempt.nextDraws(1).length === 0 ? 'pool-exhausted' : this.budgetLeft > 0 ? 'stopped' : 'budget';
    return {
      rule: keepsEarlier ? rule : { ...rule, certificate },
      certificate,
      labelsUsed,
      stopReason: verdict === 'met' || verdict === 'missed' ? `target-${verdict}` : unfinished,
      mistakes: mistakesOf(attempt, this.dataset),
      byClass: classFindings(attempt),
      warnings: [...notes, ...labelWarnings(attempt), ...(keepsEarlier ? [KEPT] : [])],
    };
  }

  private checkCost(): Cost {
    const { terms, dataset, attempt, budget } = this;
    const { classOf, keeps } = predictPool(this.rule, dataset);
    const countRows = (holds: (row: number) => boolean): number => {
      let count = 0;
      for (let row = 0; row < dataset.rowCount; row++) if ((!terms.abstain || keeps(row)) && holds(row)) count++;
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
    if (isHopeless && attempt === undefined && this.withdrawn.length === 0)
      refuseBudget(budget, cost, cost.fewestLabels);
    return cost;
  }
}
/** Whether new bounds rule out a target that was met. */
function refutes({ claims }: Certificate, met: Certificate): boolean {
  return met.claims.some(({ metric, class: name, target = 0 }) => {
    const found = claims.find((claim) => claim.metric === metric && claim.class === name);
    return found !== undefined && (metric === 'false-positive-rate' ? found.lower > target : found.upper < target);
  });
}
