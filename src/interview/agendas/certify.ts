import type { Attempt } from '../../certify/audit/attempt.ts';
import { type Decision, decide } from '../../certify/planning/decide.ts';
import { refuseBudget } from '../../certify/planning/least-cost.ts';
import type { Entry } from '../../data/journal/answer-log.ts';
import type { RowRequest } from '../../learn/learner.ts';
import { hashOfRule } from '../../rule/kinds.ts';
import type { Rule } from '../../rule/rule.ts';
import type { Certification } from '../certification.ts';
import { Planner, type PlannerSetup } from '../planner.ts';
import type { Result } from '../result.ts';
import type { Agenda, AgendaProgress, TargetProgress } from './agenda.ts';
import { RowsAhead } from './rows-ahead.ts';

/** Why a run with a target has no more to ask, where that is not the budget. */
export type Ending = 'pool-exhausted' | 'out-of-reach' | 'too-many-skips' | 'attempt-closed';

/** What a run with a target makes: a rule or a labelled table. */
export interface Product<Outcome> {
  progress(run: CertifyAgenda<Outcome>): TargetProgress;
  outcome(run: CertifyAgenda<Outcome>): Outcome;
}

/** Learns, audits when that is cheaper than learning on, and goes back if the audit fails, all on one budget and one δ. */
export class CertifyAgenda<Outcome> implements Agenda<Outcome> {
  readonly planner: Planner;
  private ahead: RowsAhead | undefined;
  private ended: { readonly entries: readonly Entry[]; readonly why: Ending } | undefined;

  constructor(
    readonly certification: Certification,
    private readonly product: Product<Outcome>,
    private readonly setup: PlannerSetup,
  ) {
    this.planner = new Planner(certification, setup);
    const { budget } = this.planner.funds;
    const cost = certification.leastCost();
    if (budget < cost.fewestLabels && certification.latest === undefined) refuseBudget(budget, cost);
  }

  get budgetLeft(): number {
    return Math.max(0, (this.setup.budget ?? Infinity) - this.certification.learning.spent);
  }

  get ending(): Ending | undefined {
    return this.ended?.entries === this.certification.learning.log.entries ? this.ended.why : undefined;
  }

  /** The stop reason of a run that has no certificate. */
  get stopReason(): Result['stopReason'] {
    const { ending } = this;
    if (ending === 'out-of-reach' || ending === 'too-many-skips') return 'out-of-reach';
    return this.budgetLeft === 0 ? 'budget' : ending === 'pool-exhausted' ? ending : 'stopped';
  }

  async next(count: number): Promise<RowRequest[]> {
    const { certification } = this;
    this.ended = undefined;
    const ahead = this.ahead?.next(count) ?? [];
    if (ahead.length > 0) return ahead;
    this.ahead = undefined;
    for (;;) {
      const { running } = certification;
      const step = await (running ? this.audit(running, count) : this.learn(count));
      if (step === undefined) continue;
      if (Array.isArray(step)) return step;
      this.ended = { entries: certification.learning.log.entries, why: step };
      return [];
    }
  }

  /** An attempt at a rule that has not passed stays open, so that its mistakes stay hidden and it can go on. */
  async finish(): Promise<void> {
    const { running, holdsAnswers } = this.certification;
    if (holdsAnswers || running?.isMet) await running?.close();
  }

  progress(): AgendaProgress {
    const { running, learning } = this.certification;
    const isAuditing = running !== undefined && (!running.isClosed || 'count' in this.decideOn(running));
    return { asked: learning.spent, budget: this.setup.budget, isAuditing, target: this.product.progress(this) };
  }

  outcome(): Outcome {
    return this.product.outcome(this);
  }

  private decideOn(attempt: Attempt): Decision {
    const decision = decide(this.planner.auditingState(attempt));
    return 'count' in decision && this.budgetLeft === 0 ? { action: 'stop' } : decision;
  }

  /** Each step gives questions or an ending. It gives neither if it has opened or abandoned an attempt. */
  private async audit(attempt: Attempt, count: number): Promise<RowRequest[] | Ending | undefined> {
    const decision = this.decideOn(attempt);
    if (decision.action === 'draw') return attempt.nextDraws(Math.min(count, decision.count, this.budgetLeft));
    if (decision.action === 'read')
      return this.planner.readAhead.reads(attempt, Math.min(count, decision.count, this.budgetLeft));
    if (decision.action !== 'abandon') return attempt.close().then(() => 'attempt-closed');
    const surprise = this.planner.reviewBehind(attempt)?.surpriseOf(attempt.sequence);
    await attempt.close({ abandoned: true, ...(surprise && { surprise }) });
    return undefined;
  }

  private async learn(count: number): Promise<RowRequest[] | Ending | undefined> {
    const { planner, certification, budgetLeft } = this;
    certification.learning.checkSought();
    if (planner.review?.hasTooManySkips()) return 'too-many-skips';
    const decision = decide(planner.learningState());
    if (decision.action === 'give-up') return 'out-of-reach';
    const requests =
      decision.action === 'learn' ? planner.questions(Math.max(1, Math.min(count, decision.count, budgetLeft))) : [];
    if (decision.action === 'learn' && requests.length > 0 && planner.isReading && !certification.setup.askOnce)
      this.ahead = new RowsAhead(certification.learning.log, planner.questions(Math.min(decision.count, budgetLeft)));
    if (requests.length > 0) return budgetLeft > 0 ? requests : [];
    // With nothing left to ask, the rule is tried whatever is believed of it, unless it has just failed.
    const proposal = planner.proposal();
    if (proposal === undefined || (decision.action === 'learn' && this.hasFailed(proposal.rule)))
      return 'pool-exhausted';
    await certification.open(proposal);
    return undefined;
  }

  private hasFailed(rule: Rule): boolean {
    const { latest, learning } = this.certification;
    if (!latest?.state.isAbandoned) return false;
    const { record, at: frozenAt } = latest.state;
    return learning.log.entries.every(({ at }) => at < frozenAt) || hashOfRule(record.rule) === hashOfRule(rule);
  }
}
