import type { Attempt } from '../../audit/attempt.ts';
import { AttemptRegister, type Terms } from '../../audit/attempt-register.ts';
import { BOLD_BETS, patientBets } from '../../audit/betting.ts';
import { type Candidates, chooseCandidates } from '../../audit/choose-candidates.ts';
import { type Cost, costOf } from '../../audit/cost.ts';
import { asShare } from '../../audit/metrics.ts';
import type { ClassNames } from '../../dataset/class-names.ts';
import type { Dataset } from '../../dataset/dataset.ts';
import type { AnswerLog, Entry } from '../../journal/answer-log.ts';
import { classesSeen, type Evidence } from '../../learner/learner.ts';
import { type Aim, hashOfRule } from '../../rule/certificate.ts';
import { describeTarget } from '../../rule/describe-certificate.ts';
import { counted, listed } from '../../rule/wording.ts';
import type { Result } from '../result.ts';
import type { Agenda, RowRequest, TargetProgress } from './agenda.ts';
import { refuseBudget, WITHDRAWN } from './audit.ts';
import type { LearnPlan } from './learn.ts';
import { LearnAgenda } from './learn.ts';
import { isWorthAuditing, type Moment, questionsUntilReview } from './schedule.ts';

/** Without a budget, an attempt may expect this many times the least cost. */
const PATIENCE = 12;

export interface CertifyPlan extends LearnPlan {
  readonly targets: readonly Aim[];
  readonly confidence: number;
  readonly source: string;
}

/** Learns, audits when that is likely to pass, and goes back to learning if it does not: all on one budget and one δ. */
export class CertifyAgenda implements Agenda<Result> {
  private readonly learning: LearnAgenda;
  private readonly register: AttemptRegister;
  private isOver = false;

  constructor(
    private readonly dataset: Dataset,
    private readonly log: AnswerLog,
    private readonly plan: CertifyPlan,
  ) {
    const sought = plan.targets.find((aim) => aim.class !== undefined)?.class;
    this.learning = new LearnAgenda(dataset, log, { ...plan, sought });
    this.register = new AttemptRegister(dataset, log);
    const cost = this.leastCost(this.latest?.state.record.delta);
    const { budget } = this.learning;
    if (budget !== undefined && budget < cost.fewestLabels && this.latest === undefined)
      refuseBudget(budget, cost, cost.fewestLabels);
  }

  get asked(): number {
    return this.learning.asked;
  }

  get budget(): number | undefined {
    return this.learning.budget;
  }

  get target(): TargetProgress {
    const { running } = this;
    const { sentence, fewestLabels } = this.leastCost(running?.state.record.delta);
    return { cost: `${sentence} Learning comes on top.`, fewestLabels, drawn: running?.asked ?? 0 };
  }

  get evidence(): Evidence {
    return this.learning.evidence;
  }

  get takesHints(): boolean {
    return this.learning.takesHints;
  }

  get labelsKnown(): number {
    return this.learning.labelsKnown;
  }

  get classNames(): ClassNames {
    return this.learning.classNames;
  }

  get isAuditing(): boolean {
    return this.running !== undefined && !this.isOver;
  }

  private get terms(): Terms {
    const { confidence, source } = this.plan;
    const aims = this.plan.targets.map((aim) =>
      aim.class === undefined ? aim : { ...aim, class: this.classNames.nameOf(aim.class) },
    );
    return { aims, confidence, scope: 'file', abstain: false, source };
  }

  private get latest(): Attempt | undefined {
    return this.register.latest(this.terms, ({ by }) => by === 'ask');
  }

  /** The attempt that has passed or may yet. */
  private get running(): Attempt | undefined {
    const { latest } = this;
    if (latest === undefined || latest.state.isAbandoned) return undefined;
    return latest.isSpoiled && (latest.sequence.verdict !== 'met' || latest.isWithdrawn) ? undefined : latest;
  }

  async requests(count: number): Promise<RowRequest[]> {
    const requests = await this.nextRequests(count);
    this.isOver = requests.length === 0;
    return requests;
  }

  requestsAfter(entries: readonly Entry[], count: number): RowRequest[] {
    return this.learning.requestsAfter(entries, count);
  }

  checkLabel(label: string): void {
    this.learning.checkLabel(label);
  }

  mayUndo(entry: Entry): boolean {
    return this.learning.mayUndo(entry);
  }

  outcome(): Result {
    const { running, latest, learning, terms } = this;
    if (running?.sequence.verdict === 'met' && running.isClosed) {
      const certificate = running.certificate();
      const result = learning.resultOf({ rule: { ...running.sequence.chosen.rule, certificate }, warnings: [] });
      return { ...result, stopReason: 'target-met', certificate };
    }
    const result = learning.outcome();
    const attempts = latest?.state.record.number ?? 0;
    const warning =
      `No rule was certified for ${listed(terms.aims.map((aim) => describeTarget(aim)))}, after ${counted(attempts, 'attempt')}. ` +
      'This is the best rule so far, and it has no guarantee.';
    return {
      ...result,
      certificate: this.register.blankCertificate(result.rule, terms),
      warnings: [...result.warnings, ...(latest?.isWithdrawn ? [WITHDRAWN] : []), warning],
    };
  }

  private async nextRequests(count: number): Promise<RowRequest[]> {
    const { learning } = this;
    for (;;) {
      const { running } = this;
      if (running !== undefined) {
        const requests = await this.continueAttempt(running, count);
        if (requests !== undefined) return requests;
      }
      const moment = this.moment();
      const wait = questionsUntilReview(moment);
      if (wait === 0 && (await this.tryAttempt(moment, false))) continue;
      const requests = await learning.requests(Math.min(count, wait || questionsUntilReview(moment, 1)));
      if (requests.length > 0 || learning.budgetLeft === 0 || !(await this.tryAttempt(moment, true))) return requests;
    }
  }

  /** Its next draws, or none if the interview is over. Undefined if it failed and learning goes on. */
  private async continueAttempt(running: Attempt, count: number): Promise<RowRequest[] | undefined> {
    const { budgetLeft } = this.learning;
    const { sequence } = running;
    const patience = Number.isFinite(budgetLeft)
      ? budgetLeft
      : PATIENCE * this.leastCost(sequence.record.delta).fewestLabels;
    const mayGoOn = !running.isSpoiled && (budgetLeft === 0 || !sequence.isHopeless(patience));
    const requests = mayGoOn ? running.nextDraws(Math.max(1, Math.min(count, budgetLeft))) : [];
    if (requests.length > 0 && budgetLeft > 0) return requests;
    const hasFailed = requests.length === 0 && sequence.verdict !== 'met';
    await running.close(hasFailed);
    return hasFailed ? undefined : [];
  }

  private moment(): Moment {
    const { latest, learning, log, dataset } = this;
    const since = latest === undefined ? 0 : (latest.state.closedAt ?? latest.state.at);
    const sinceAttempt = log.entries.filter(({ at }) => at > since).length;
    return {
      kind: dataset.pool.kind,
      isWalk: this.plan.targets.some(({ metric }) => metric !== 'accuracy'),
      needsRecall: this.plan.targets.some(({ metric }) => metric === 'recall'),
      isFirst: latest === undefined,
      sinceAttempt,
      before: learning.evidence.answers.length - sinceAttempt,
      budget: learning.budget ?? Infinity,
      budgetLeft: learning.budgetLeft,
      leastCost: this.leastCost().fewestLabels,
    };
  }

  /** Opens an attempt if the time is ripe, or if nothing is left to learn and the rule has not been tried. */
  private async tryAttempt(moment: Moment, isExhausted: boolean): Promise<boolean> {
    const { terms, latest, register } = this;
    const { delta } = register.nextShare(terms);
    const candidates = this.candidates(delta, isExhausted);
    if (candidates === undefined) return false;
    const { settings, cost } = candidates;
    const rule = { ...candidates.rule, learnedOn: this.dataset.inputsHash };
    const wasTried =
      latest !== undefined &&
      !latest.isWithdrawn &&
      (moment.sinceAttempt === 0 || hashOfRule(latest.state.record.rule) === hashOfRule(rule));
    if (isExhausted ? wasTried : !isWorthAuditing(moment, cost)) return false;
    const strictest = Math.max(...terms.aims.map((aim) => asShare(aim, aim.target ?? 0)));
    const draws = Math.min(moment.budgetLeft, PATIENCE * moment.leastCost);
    const isRoomy = settings !== undefined && settings.length > 1 && draws > 3 * moment.leastCost;
    await register.open(terms, {
      by: 'ask',
      seed: this.plan.seed,
      rule,
      settings,
      bets: isRoomy ? patientBets(strictest, delta, draws) : BOLD_BETS,
    });
    return true;
  }

  private candidates(delta: number, isExhausted: boolean): Candidates | undefined {
    const { learning, terms } = this;
    const { evidence } = learning;
    const positive = terms.aims.find((aim) => aim.class !== undefined)?.class;
    const seen = classesSeen(evidence.answers);
    // A rule that has met one class only is no success, however well it would score.
    if (seen.length < 2 || (positive !== undefined && !seen.includes(positive))) return undefined;
    const outlook = learning.consult((learner) => learner.outlook?.(evidence, positive));
    if (outlook !== undefined) return chooseCandidates(outlook, terms.aims, delta);
    return isExhausted ? { rule: learning.learned().rule, cost: 0 } : undefined;
  }

  private leastCost(delta: number = this.register.nextShare(this.terms).delta): Cost {
    const { aims, confidence } = this.terms;
    return costOf(aims, { confidence, delta, rowsFor: () => this.dataset.rowCount });
  }
}
