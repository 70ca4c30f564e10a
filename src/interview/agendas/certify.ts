import type { Attempt } from '../../audit/attempt.ts';
import { BOLD_BETS, patientBets, STEADY_BETS } from '../../audit/betting.ts';
import type { Bands } from '../../audit/choose-bands.ts';
import { chooseBands } from '../../audit/choose-bands.ts';
import { type Candidates, chooseCandidates } from '../../audit/choose-candidates.ts';
import { closeCallsOf } from '../../audit/close-calls.ts';
import { type Cost, costOf } from '../../audit/cost.ts';
import { classFindings, labelWarnings } from '../../audit/findings.ts';
import { asShare } from '../../audit/metrics.ts';
import type { Dataset } from '../../dataset/dataset.ts';
import { predictPool } from '../../dataset/pool-predictions.ts';
import type { AnswerLog, Entry } from '../../journal/answer-log.ts';
import { classesSeen } from '../../learner/learner.ts';
import type { Outlook } from '../../learner/outlook.ts';
import { hashOfRule } from '../../rule/kinds.ts';
import type { Result } from '../result.ts';
import type { Agenda, RowRequest, TargetProgress } from './agenda.ts';
import { refuseBudget } from './audit.ts';
import { auditProgress, WITHDRAWN } from './audit-progress.ts';
import { believedTradeOff, describeFailure, describeOutOfReach } from './certify-wording.ts';
import { withRandomRows } from './random-rows.ts';
import {
  isWorthAuditing,
  isWorthLeaving,
  isWorthNarrowing,
  isWorthStopping,
  type Moment,
  PATIENCE,
  questionsUntilReview,
} from './schedule.ts';
import type { TargetPlan } from './target.ts';
import { TargetAgenda } from './target.ts';

export interface CertifyPlan extends TargetPlan {
  /** Go on even where the targets look out of reach. */
  readonly insists: boolean;
}

/** Learns, audits when that is cheaper than learning on, and goes back if it fails: all on one budget and one δ. */
export class CertifyAgenda extends TargetAgenda<CertifyPlan> implements Agenda<Result> {
  private outOfReach: { readonly entries: readonly Entry[]; readonly sentence: string } | undefined;

  constructor(dataset: Dataset, log: AnswerLog, plan: CertifyPlan) {
    super(dataset, log, plan, 'ask');
    const cost = this.leastCost(this.latest?.state.record.delta);
    const { budget } = this.learning;
    if (budget !== undefined && budget < cost.fewestLabels && this.latest === undefined)
      refuseBudget(budget, cost, cost.fewestLabels);
  }

  get target(): TargetProgress {
    const { running } = this;
    const { sentence, fewestLabels } = this.leastCost(running?.state.record.delta);
    const progress = running
      ? auditProgress(running, this.learning.budgetLeft)
      : { drawn: 0, ifStopped: 'Stopping now saves the best rule so far, with no certificate.' };
    return { cost: `${sentence} Learning comes on top.`, fewestLabels, ...progress };
  }

  requestsAfter(entries: readonly Entry[], count: number): RowRequest[] {
    const { running } = this;
    if (running) return running.drawsAfter(entries, count);
    return withRandomRows(this.learning.requestsAfter(entries, count), entries, this.dataset, this.plan);
  }

  async finish(): Promise<void> {
    const { running } = this;
    if (running?.isMet) await running.close();
  }

  outcome(): Result {
    const { running, latest, learning, terms, outOfReach } = this;
    if (running?.isMet && running.isClosed) {
      const certificate = running.certificate();
      const { rule, predictions } = running.sequence.chosen;
      const result = learning.resultOf({ rule: { ...rule, certificate }, warnings: labelWarnings(running) });
      const called = predictions.coverage.classes.find(({ name }) => name === this.positive);
      const outlook = called && this.outlook();
      const believed = outlook && believedTradeOff(called, outlook);
      return { ...result, stopReason: 'target-met', certificate, byClass: classFindings(running), believed };
    }
    const result = learning.outcome();
    const isOut = outOfReach?.entries === this.log.entries;
    const why = isOut ? outOfReach.sentence : describeFailure(terms.aims, latest?.state.record.number ?? 0);
    return {
      ...result,
      ...(isOut && { stopReason: 'out-of-reach' }),
      certificate: this.register.blankCertificate(result.rule, terms),
      warnings: [...result.warnings, ...(this.withdrawn.length > 0 ? [WITHDRAWN] : []), why],
    };
  }

  protected async nextRequests(count: number): Promise<RowRequest[]> {
    const { learning } = this;
    for (;;) {
      const { running } = this;
      if (running !== undefined) {
        const requests = await this.continueAttempt(running, count);
        if (requests !== undefined) return requests;
      }
      const moment = this.moment();
      const wait = questionsUntilReview(moment);
      const outlook = wait === 0 ? this.outlook() : undefined;
      if (outlook && this.givesUp(moment, outlook)) return [];
      if (outlook && (await this.openIfRipe(moment, outlook))) continue;
      const requests = await learning.requests(Math.min(count, wait || questionsUntilReview(moment, 1)));
      if (requests.length > 0 || learning.budgetLeft === 0 || !(await this.openAtLast(moment)))
        return withRandomRows(requests, this.log.entries, this.dataset, this.plan);
    }
  }

  /** Its next draws, or none if the interview is over. Undefined if it failed and learning goes on. */
  private async continueAttempt(running: Attempt, count: number): Promise<RowRequest[] | undefined> {
    const { budgetLeft } = this.learning;
    const { sequence } = running;
    const { fewestLabels } = this.leastCost(sequence.record.delta);
    const mayGoOn = !running.isSpoiled && (budgetLeft === 0 || !isWorthLeaving(this.moment(), sequence, fewestLabels));
    const requests = mayGoOn ? running.nextDraws(Math.max(1, Math.min(count, budgetLeft))) : [];
    if (requests.length > 0 && budgetLeft > 0) return requests;
    const hasFailed = requests.length === 0 && sequence.verdict !== 'met';
    await running.close(hasFailed);
    return hasFailed ? undefined : [];
  }

  private moment(): Moment {
    const { latest, learning, log, dataset, plan } = this;
    const since = latest === undefined ? 0 : (latest.state.closedAt ?? latest.state.at);
    const sinceAttempt = log.entries.filter(({ at }) => at > since).length;
    return {
      kind: dataset.pool.kind,
      isWalk: plan.abstain === true || plan.targets.some(({ metric }) => metric !== 'accuracy'),
      needsRecall: plan.targets.some(({ metric }) => metric === 'recall'),
      isFirst: latest === undefined,
      sinceAttempt,
      before: learning.evidence.answers.length - sinceAttempt,
      drawn: log.entries.filter(({ record }) => record.attempt !== undefined).length,
      budget: learning.budget ?? Infinity,
      budgetLeft: learning.budgetLeft,
      leastCost: this.leastCost().fewestLabels,
    };
  }

  /** A rule that has met one class only is no success, however well it would score. */
  private get hasBothClasses(): boolean {
    const { positive } = this;
    const seen = classesSeen(this.evidence.answers);
    return seen.length >= 2 && (positive === undefined || seen.includes(positive));
  }

  private outlook(): Outlook | undefined {
    if (!this.hasBothClasses) return undefined;
    return this.learning.consult((learner) => learner.outlook?.(this.evidence, this.positive));
  }

  private givesUp(moment: Moment, outlook: Outlook): boolean {
    const { terms } = this;
    const prospects = { outlook, aims: terms.aims, delta: this.register.nextShare(terms).delta };
    if (this.plan.insists || this.plan.abstain || !isWorthStopping(moment, prospects)) return false;
    this.outOfReach = { entries: this.log.entries, sentence: describeOutOfReach(prospects) };
    return true;
  }

  private candidatesOf(outlook: Outlook): Candidates | Bands {
    const { terms, register, dataset } = this;
    const { delta } = register.nextShare(terms);
    return terms.abstain
      ? chooseBands(outlook, dataset, terms.aims[0].target ?? 0, delta)
      : chooseCandidates(outlook, terms.aims, delta);
  }

  private async openIfRipe(moment: Moment, outlook: Outlook): Promise<boolean> {
    const candidates = this.candidatesOf(outlook);
    if ('hopedShare' in candidates && isWorthNarrowing(moment, candidates.hopedShare)) return false;
    if (!isWorthAuditing(moment, candidates)) return false;
    await this.open(moment, candidates);
    return true;
  }

  /** Nothing is left to learn, so the rule is tried unless it has been. */
  private async openAtLast(moment: Moment): Promise<boolean> {
    if (!this.hasBothClasses) return false;
    const { latest } = this;
    const outlook = this.outlook();
    const candidates = outlook ? this.candidatesOf(outlook) : this.learning.learned();
    const isSameRule = latest && hashOfRule(latest.state.record.rule) === hashOfRule(candidates.rule);
    if (latest && !latest.isWithdrawn && (moment.sinceAttempt === 0 || isSameRule)) return false;
    await this.open(moment, candidates);
    return true;
  }

  private async open(moment: Moment, { rule, settings }: Pick<Candidates, 'rule' | 'settings'>): Promise<void> {
    const { terms, register } = this;
    const strictest = Math.max(...terms.aims.map((aim) => asShare(aim, aim.target ?? 0)));
    const draws = Math.min(moment.budgetLeft, PATIENCE * moment.leastCost);
    const isRoomy = settings !== undefined && settings.length > 1 && draws > 3 * moment.leastCost;
    // Favouring close calls raises the least cost, which a tight budget cannot afford.
    const favoursCloseCalls = !moment.isWalk && moment.budgetLeft > 1.5 * moment.leastCost;
    const closeCalls = favoursCloseCalls ? closeCallsOf(predictPool(rule, this.dataset)) : undefined;
    const singleBets = closeCalls ? STEADY_BETS : BOLD_BETS;
    await register.open(terms, {
      by: 'ask',
      seed: this.plan.seed,
      rule: this.learning.withProvenance(rule),
      settings,
      bets: isRoomy ? patientBets(strictest, register.nextShare(terms).delta, draws) : singleBets,
      closeCalls,
    });
  }

  private leastCost(delta: number = this.register.nextShare(this.terms).delta): Cost {
    const { aims, confidence } = this.terms;
    return costOf(aims, { confidence, delta, rowsFor: () => this.dataset.rowCount });
  }
}
