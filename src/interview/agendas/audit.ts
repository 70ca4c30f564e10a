import { memoised } from '../../base/math/memoised.ts';
import { InputError, option } from '../../base/messages.ts';
import { quoted } from '../../base/wording.ts';
import type { Attempt } from '../../certify/audit/attempt.ts';
import type { AttemptRegister, Frozen, Goal } from '../../certify/audit/attempt-register.ts';
import {
  type ClassFinding,
  classFindings,
  consistencyWarnings,
  labelWarnings,
  mistakesOf,
} from '../../certify/audit/findings.ts';
import { freezeRows } from '../../certify/audit/frozen-rows.ts';
import { isInFrame, levelOf, positiveOf } from '../../certify/audit/metrics.ts';
import { type Share, sharesOf } from '../../certify/audit/shares.ts';
import { BOLD_BETS } from '../../certify/planning/bets.ts';
import { type Cost, leastCostOf, refuseBudget } from '../../certify/planning/least-cost.ts';
import { weightsByMargin } from '../../certify/planning/weights.ts';
import { evenRows } from '../../data/dataset/even-rows.ts';
import type { Contradiction, PoolPredictions } from '../../data/dataset/pool-predictions.ts';
import { ClassNames } from '../../data/journal/class-names.ts';
import type { AttemptRecord } from '../../data/journal/record.ts';
import type { RowRequest } from '../../learn/learner.ts';
import type { Certificate } from '../../rule/certificate.ts';
import { WITHDRAWN } from '../../rule/describe-certificate.ts';
import { classesOf, encoderOf, hashOfRule, metCertificate, withoutCertificate } from '../../rule/kinds.ts';
import type { Rule } from '../../rule/rule.ts';
import type { OneOf } from '../result.ts';
import type { Agenda, AgendaProgress } from './agenda.ts';
import { auditProgress } from './audit-progress.ts';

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
  /** Each class's true share of the table, if the draws were from all of it. */
  readonly shares?: readonly Share[];
  readonly warnings: readonly string[];
}

/** What is audited: a rule, or a table's guesses with a rule that only names their classes. */
export interface Audited {
  readonly rule: Rule;
  predict(): PoolPredictions;
}

/** Without a target nothing else ends an audit. */
const UNTARGETED_BUDGET = 200;

/** A journal's rules never change, and each question looks among them for its attempt. */
const hashOfFrozen = memoised(hashOfRule);

const SPOILED = 'Answers were corrected after the last attempt closed, so this is a new attempt.';
const KEPT = 'The rule keeps the certificate that it had. This audit had no target, so it does not replace it.';

/** Audits one given rule, or one set of guesses. */
export class AuditAgenda implements Agenda<AuditResult> {
  private readonly budget: number | undefined;
  private readonly rule: Rule;
  private checkedCost: Cost | undefined;
  private readonly ruleHash: string;
  private guesses: Frozen['rows'];
  private wasSpoiled = false;

  constructor(
    private readonly audited: Audited,
    private readonly goal: Goal,
    private readonly register: AttemptRegister,
    budget: number | undefined,
  ) {
    const { rule } = audited;
    this.rule = rule;
    this.ruleHash = hashOfRule(rule);
    this.budget = budget ?? (this.hasTarget ? undefined : UNTARGETED_BUDGET);
    this.cost();
    const { log } = register;
    const outdated = classesOf(rule).find((name) => log.renamed(name, log.placeOf(rule)) !== name);
    if (outdated !== undefined && this.attempt === undefined)
      throw new InputError(
        `The journal has renamed the class ${quoted(outdated)} since this rule was saved. Learn the rule again, or name another ${option('journal')}.`,
      );
  }

  async next(count: number): Promise<RowRequest[]> {
    const { goal, rule, latest } = this;
    this.cost();
    if (latest?.isAlive === false && !latest.isWithdrawn) this.wasSpoiled = true;
    const attempt =
      this.attempt ?? (await this.register.open(goal, { by: 'audit', rule, bets: BOLD_BETS, ...this.frozenRows() }));
    const requests = attempt.nextDraws(Math.min(count, this.budgetLeft));
    if (requests.length === 0) await attempt.close();
    return requests;
  }

  progress(): AgendaProgress {
    const [{ attempt, asked, budget, budgetLeft }, cost] = [this, this.cost()];
    const progress = attempt ? auditProgress(attempt) : { drawn: 0, ifStopped: 'Stopping now gives no certificate.' };
    return {
      asked,
      budget,
      isAuditing: !attempt?.isClosed || attempt.nextDraws(Math.min(1, budgetLeft)).length > 0,
      target: cost && { cost: cost.sentence, fewestLabels: cost.fewestLabels, ...progress },
    };
  }

  outcome(): AuditResult {
    const { attempt, rule, register, asked: labelsUsed } = this;
    const isWithdrawn = register.withdrawn().some(({ ruleHash }) => ruleHash === this.ruleHash);
    const warnings = [...(isWithdrawn ? [WITHDRAWN] : []), ...(this.wasSpoiled ? [SPOILED] : [])];
    if (!attempt?.isClosed) {
      const certificate = register.blankCertificate(rule, this.goal);
      const hidden = { mistakes: [], byClass: [] };
      return { rule: withoutCertificate(rule), certificate, labelsUsed, stopReason: 'stopped', ...hidden, warnings };
    }
    const certificate = attempt.certificate();
    const { verdict } = certificate;
    const names = new ClassNames([...classesOf(rule), ...(this.goal.declaredClasses ?? [])], attempt.labels.values());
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
      mistakes: mistakesOf(attempt, register.dataset),
      byClass: classFindings(attempt),
      shares: sharesOf(attempt, (name) => names.nameOf(name)),
      warnings: [
        ...warnings,
        ...labelWarnings(attempt),
        ...consistencyWarnings(certificate),
        ...(keepsEarlier ? [KEPT] : []),
      ],
    };
  }

  private get hasTarget(): boolean {
    return this.goal.aims.some(({ target }) => target !== undefined);
  }

  /** The first draws are uniform, so a flawless rule pays nothing for the weights that help one near its target. */
  private frozenRows(): Pick<Frozen, 'rows' | 'plainDraws'> {
    const { aims, abstain, scope, guess } = this.goal;
    const { dataset } = this.register;
    if (guess) return { rows: freezeRows(dataset.identities, { classOf: this.audited.predict().classOf }) };
    const [target, ...others] = aims;
    if (!this.hasTarget || others.length > 0 || scope !== 'file' || !['accuracy', 'precision'].includes(target.metric))
      return {};
    const { classOf, keeps, marginOf } = this.audited.predict();
    const isDrawn = (row: number): boolean => (!abstain || keeps(row)) && isInFrame(target, classOf(row));
    const weightAt = weightsByMargin(Float64Array.from(evenRows(dataset).filter(isDrawn), marginOf), levelOf(target));
    if (weightAt === undefined) return {};
    const weightOf = (row: number): number => (isDrawn(row) ? weightAt(marginOf(row)) : 0);
    return { rows: freezeRows(dataset.identities, { weightOf }), plainDraws: this.checkCost().fewestLabels };
  }

  /** Rows that a key identifies stay the same rows when their guesses change, but the claim is then about other guesses. */
  private hasGuessesOf({ rows }: AttemptRecord): boolean {
    if (!this.goal.guess) return true;
    this.guesses ??= this.frozenRows().rows;
    return rows?.predictions === this.guesses?.predictions && String(rows?.classes) === String(this.guesses?.classes);
  }

  private get latest(): Attempt | undefined {
    return this.register.current(
      this.goal,
      ({ record }) => !record.settings && hashOfFrozen(record.rule) === this.ruleHash && this.hasGuessesOf(record),
    );
  }

  private get attempt(): Attempt | undefined {
    const { latest } = this;
    return latest?.isAlive ? latest : undefined;
  }

  private get asked(): number {
    return this.attempt?.ownEntries.length ?? 0;
  }

  private get budgetLeft(): number {
    return (this.budget ?? Infinity) - this.asked;
  }

  /** It refuses a budget that is too small as soon as the rule can be run, which for a model may take its vectors. */
  private cost(): Cost | undefined {
    const canRun = encoderOf(this.rule) === undefined || this.register.dataset.vectors?.hash() !== undefined;
    if (this.hasTarget && canRun) this.checkedCost ??= this.checkCost();
    return this.checkedCost;
  }

  private checkCost(): Cost {
    const { goal, register, attempt, budget } = this;
    const { dataset, log } = register;
    const { classOf, keeps } = this.audited.predict();
    const countRows = (holds: (row: number) => boolean): number => {
      let count = 0;
      for (let row = 0; row < dataset.rowCount; row++) if ((!goal.abstain || keeps(row)) && holds(row)) count++;
      return count;
    };
    const positive = positiveOf(goal.aims);
    const cost = leastCostOf(goal.aims, {
      confidence: goal.confidence,
      delta: (attempt?.state.record ?? register.nextShare(goal)).delta,
      rowsFor: (target) => (goal.scope === 'file' ? countRows((row) => isInFrame(target, classOf(row))) : Infinity),
      prevalence: countRows((row) => classOf(row) === positive) / countRows(() => true),
    });
    // Answers that are already known may be drawn at no charge, and a withdrawal has to be reported whatever the budget.
    const free = Math.floor((log.answersOf({ name: goal.source }).size * cost.fewestLabels) / dataset.rowCount);
    const isHopeless = budget !== undefined && budget + free < cost.fewestLabels;
    if (isHopeless && attempt === undefined && register.withdrawn().length === 0) refuseBudget(budget, cost);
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
