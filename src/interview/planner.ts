import type { Attempt } from '../audit/attempt.ts';
import type { Frozen } from '../audit/attempt-register.ts';
import { isScreening } from '../audit/claims.ts';
import { levelOf, positiveOf } from '../audit/metrics.ts';
import type { AnswerLog } from '../journal/answer-log.ts';
import { classesSeen, type Evidence, type Learner, labelled, type RowRequest } from '../learner/learner.ts';
import { BOLD_BETS, patientBets, STEADY_BETS } from '../planning/bets.ts';
import { discount, drawsToGo } from '../planning/cost.ts';
import { type AuditingState, type Funds, type LearningState, searchAllowance } from '../planning/decide.ts';
import { type Assumptions, closeCallsOf, type Forecast } from '../planning/forecast.ts';
import { withRandomRows } from '../planning/random-rows.ts';
import { Review, reviewsAround } from '../planning/review.ts';
import { type RowBeliefs, withUnseenClass } from '../planning/row-risks.ts';
import { PLANNING } from '../planning/settings.ts';
import type { Certification } from './certification.ts';
import type { Learning } from './learning.ts';

export interface PlannerSetup {
  readonly seed: number;
  readonly budget: number | undefined;
  /** Set if the run should go on however costly the target looks. */
  readonly insists: boolean;
}

/** Works out the state that `decide` needs from the journal alone, so that a resumed run decides as an unbroken one. */
export class Planner {
  /** The forecast of the last review that was consulted, and the source's answers before it. */
  lastForecast: { readonly answers: number; readonly labels: number } | undefined;
  private cached: { readonly key: string; readonly review: Review | undefined; queue?: RowRequest[] } | undefined;
  private readonly learning: Learning;
  private readonly log: AnswerLog;
  private readonly learner: Learner;

  constructor(
    private readonly certification: Certification,
    private readonly setup: PlannerSetup,
  ) {
    this.learning = certification.learning;
    this.log = this.learning.log;
    this.learner = this.learning.setup.method.learner;
  }

  /** Reading every row always certifies a table, so its plan ignores the budget and a larger one simply goes on. */
  get funds(): Funds {
    const { holdsAnswers, setup } = this.certification;
    const budget = holdsAnswers ? Infinity : (this.setup.budget ?? Infinity);
    // A band that keeps few rows is of little use, so its search goes on for as long as the budget does.
    const insists = this.setup.insists || holdsAnswers || setup.kind === 'band';
    const leastCost = this.certification.leastCost().fewestLabels;
    return { budget, budgetLeft: Math.max(0, budget - this.log.spent), leastCost, insists };
  }

  /** The review that stands for the answers so far. */
  get review(): Review | undefined {
    const [last, next] = this.reviews;
    return last < next ? this.reviewAt(last) : undefined;
  }

  learningState(): LearningState {
    const { log, review, certification } = this;
    const [last, next] = this.reviews;
    const labels = labelled(this.learning.evidence.answers).length;
    const forecast = review && this.forecastAt(last);
    if (forecast) this.lastForecast = { answers: review.answered.size, labels: forecast.labels };
    const { given, rowCount } = this.learning.dataset;
    const mostCost = this.learner.convergesEarly ? Infinity : rowCount;
    return {
      phase: 'learning',
      ...this.funds,
      labels,
      isFirstAttempt: certification.latest === undefined,
      mayAudit: this.canPropose && last !== this.abandonedAfter,
      reviewGap: next - last,
      untilReview: next - log.entries.length,
      review: forecast && {
        ...forecast,
        gainsFromLabels: review.sequence?.gainsFromLabels === true && !this.learner.convergesEarly,
        // A cut-off's questions lie at its boundary, and a sequence for precision starts far from there.
        isUninformed:
          this.learner.convergesEarly === true && certification.goal.aims.every(({ metric }) => metric === 'precision'),
        // With every row labelled, a rule that keeps learning can fit a small table.
        hopefulCost: () =>
          Math.min(
            mostCost,
            this.forecastAt(last, discount((last + given.size) * forecast.missRate, PLANNING.optimism))?.labels ?? 0,
          ),
      },
    };
  }

  auditingState(attempt: Attempt): AuditingState {
    return {
      phase: 'auditing',
      ...this.funds,
      drawn: attempt.ownEntries.length,
      asked: this.log.spent,
      canDraw: attempt.nextDraws(1).length > 0,
      hasPassed: attempt.isMet,
      hopefulDraws: () => drawsToGo(attempt.sequence, PLANNING.optimism),
      restartCost: () => {
        const review = this.reviewBehind(attempt);
        // No draw can make up for those, so the run may as well stop now.
        if (review?.hasTooManySkips(this.certification.answers())) return 0;
        const assumptions = review && this.assumptions(this.log.entries.length, review.surpriseOf(attempt.sequence));
        return assumptions ? review.forecast(assumptions, this.certification.answers()).labels : Infinity;
      },
    };
  }

  /** The review that an attempt came from. A sequence has none, since its later candidates were never forecast. */
  reviewBehind({ state }: Attempt): Review | undefined {
    return state.record.settings ? undefined : this.reviewAt(this.log.entries.filter(({ at }) => at < state.at).length);
  }

  /** What to freeze now. It is undefined if there is no rule worth a test. */
  proposal(): Omit<Frozen, 'by' | 'constraints'> | undefined {
    const { log, funds, certification } = this;
    if (!this.canPropose) return undefined;
    const review = this.reviewAt(log.entries.length);
    if (review === undefined) return { rule: this.learning.learned().rule, bets: BOLD_BETS };
    const { rule, sequence: { settings } = {} } = review;
    // Any but the boldest bets raise the least cost, which a tight budget cannot afford.
    if (funds.budgetLeft < PLANNING.reserve * funds.leastCost) return { rule, settings, bets: BOLD_BETS };
    if (settings !== undefined && settings.length > 1) {
      const { goal, register } = certification;
      const draws = Math.min(funds.budgetLeft, searchAllowance({ ...funds, insists: false }));
      return {
        rule,
        settings,
        bets: patientBets(Math.max(...goal.aims.map(levelOf)), register.nextShare(goal).delta, draws),
      };
    }
    const closeCalls = closeCallsOf(this.forecastAt(log.entries.length) as Forecast, review.risks.predictions.marginOf);
    return { rule, settings, bets: closeCalls ? STEADY_BETS : BOLD_BETS, closeCalls };
  }

  /** The next rows to put to the source outside an attempt. */
  questions(count: number): RowRequest[] {
    const { log, learning, learner, certification } = this;
    const { kind, targets } = certification.setup;
    const isSoonTaught = learner.convergesEarly || isScreening(targets);
    const review = certification.holdsAnswers ? this.review : undefined;
    const isTeaching = review === undefined || this.reviews[0] < PLANNING.taughtAnswers / (isSoonTaught ? 2 : 1);
    const taught = isTeaching ? learning.questions(count) : [];
    if (taught.length === 0 && certification.holdsAnswers) return this.unanswered(review, count, isSoonTaught);
    const { answers } = learning.evidence;
    if (!(learner.convergesEarly || kind === 'band') || !learner.beliefs || answers.length < PLANNING.firstReview)
      return taught;
    return withRandomRows(
      taught,
      new Set(answers.map(({ row }) => row)),
      log.entries.length,
      learning.dataset,
      this.setup.seed,
    );
  }

  /** A table's likeliest misses, which an answer mends, and after them any rows at all. */
  private unanswered(review: Review | undefined, count: number, isTaught: boolean): RowRequest[] {
    const { log, learning, cached } = this;
    const [last, next] = this.reviews;
    if (review && cached && !cached.queue) {
      const taught = isTaught ? [] : learning.questions(PLANNING.taughtPerReview, log.entries.slice(0, last));
      const riskiest = review.risks.riskiest(
        (this.forecastAt(last) as Forecast).profile.target,
        review.answered,
        next - last,
      );
      const others = riskiest.filter((row) => !taught.some((request) => request.row === row));
      cached.queue = [...taught, ...others.map((row) => ({ row, reason: 'close-call' }))];
    }
    const answered = log.answersOf(this.certification.setup.source);
    const requests = (review && cached?.queue ? cached.queue : [])
      .filter(({ row }) => !answered.has(row))
      .slice(0, count);
    for (
      let row = 0, wanted = requests.length > 0 ? 0 : count;
      row < learning.dataset.rowCount && requests.length < wanted;
      row++
    )
      if (!answered.has(row)) requests.push({ row, reason: 'unread' });
    return requests;
  }

  /** The count of answers at which the last attempt was given up, if it was. */
  private get abandonedAfter(): number | undefined {
    const state = this.certification.latest?.state;
    return state?.isAbandoned ? state.closings.at(-1)?.length : undefined;
  }

  private get reviews(): [last: number, next: number] {
    const first = this.abandonedAfter ?? Math.max(0, PLANNING.firstReview - this.learning.dataset.given.size);
    return reviewsAround(this.log.entries.length, first);
  }

  /** A rule that has met one class only is no success, however well it would score. A table of one class is. */
  private get canPropose(): boolean {
    const seen = this.classesIn(this.learning.evidence);
    const positive = positiveOf(this.certification.goal.aims);
    return this.certification.holdsAnswers ? seen.length > 0 : seen.length > 1 && seen.includes(positive ?? seen[0]);
  }

  private classesIn({ answers }: Evidence): string[] {
    return classesSeen(answers.filter(({ row }) => this.learning.dataset.pool.hashOfInput(row) !== undefined));
  }

  private assumptions(answers: number, errorFactor: number): Assumptions {
    const { goal, register } = this.certification;
    const labels = this.learner.convergesEarly ? undefined : answers + this.learning.dataset.given.size;
    return { delta: register.nextShare(goal).delta, labels, errorFactor };
  }

  /** What a failed attempt showed of the beliefs fades as the learner takes in more. */
  private forecastAt(answers: number, hope: number = 1): Forecast | undefined {
    const surprise =
      (this.certification.latest?.state.surprise ?? 1) ** Math.min(1, (this.abandonedAfter ?? 0) / (answers || 1));
    return this.reviewAt(answers)?.forecast(this.assumptions(answers, hope * surprise));
  }

  reviewAt(answers: number): Review | undefined {
    const { log, certification } = this;
    const key = String([answers, log.revision]);
    if (this.cached?.key === key) return this.cached.review;
    const entries = log.entries.slice(0, answers);
    const beliefs = this.learning.consult(entries, (_, evidence) => this.beliefsIn(evidence));
    const { setup, goal, learning } = certification;
    const review =
      beliefs && new Review(setup.kind, beliefs, goal.aims, learning.dataset, certification.answers(entries));
    this.cached = { key, review };
    return review;
  }

  private beliefsIn(evidence: Evidence): RowBeliefs | undefined {
    const [seen, positive] = [this.classesIn(evidence), positiveOf(this.certification.goal.aims)];
    const known = seen.find((name) => name === positive);
    const beliefs = seen.length > 1 ? this.learner.beliefs?.(evidence, known) : undefined;
    if (beliefs && known === positive) return beliefs;
    if (seen.length === 0 || !this.certification.holdsAnswers) return undefined;
    const sofar = beliefs ?? { rule: this.learner.rule(evidence).rule, classes: seen, chancesOf: () => [1] };
    return withUnseenClass(sofar, known === positive ? '' : (positive as string), labelled(evidence.answers).length);
  }
}
