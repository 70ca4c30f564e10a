import { sum } from '../base/math/dense.ts';
import type { Attempt } from '../certify/audit/attempt.ts';
import { isScreening } from '../certify/audit/claims.ts';
import { levelOf, positiveOf } from '../certify/audit/metrics.ts';
import { BOLD_BETS, patientBets } from '../certify/planning/bets.ts';
import { discount, drawsToGo } from '../certify/planning/cost.ts';
import { crowdedRows } from '../certify/planning/crowded-inputs.ts';
import { type AuditingState, type Funds, type LearningState, searchAllowance } from '../certify/planning/decide.ts';
import type { Assumptions, Forecast } from '../certify/planning/forecast.ts';
import { withRandomRows } from '../certify/planning/random-rows.ts';
import { type Review, reviewsAround } from '../certify/planning/review.ts';
import { PLANNING } from '../certify/planning/settings.ts';
import { weigher } from '../certify/planning/weights.ts';
import { informativeGuesses } from '../learn/guesses/guess-model.ts';
import { type Learner, labelled, type RowRequest } from '../learn/learner.ts';
import { classesOf } from '../rule/kinds.ts';
import { emptyRule, hasColumns } from '../rule/rule.ts';
import type { Certification, Proposal } from './certification.ts';
import type { Learning } from './learning.ts';
import { ReadAhead } from './read-ahead.ts';
import { Reviews } from './reviews.ts';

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
  readonly reviews: Reviews;
  readonly readAhead = new ReadAhead((attempt) => this.reviewBehind(attempt));
  /** For a table: the rows to ask after a review. */
  private readonly queues = new WeakMap<Review, RowRequest[]>();
  private readonly learning: Learning;
  private readonly learner: Learner;

  constructor(
    private readonly certification: Certification,
    private readonly setup: PlannerSetup,
  ) {
    this.learning = certification.learning;
    this.reviews = new Reviews(certification);
    this.learner = this.learning.setup.method.learner;
  }

  /** Reading every row always certifies a table, so its plan ignores the budget and a larger one simply goes on. */
  get funds(): Funds {
    const { holdsAnswers, setup } = this.certification;
    const budget = holdsAnswers ? Infinity : (this.setup.budget ?? Infinity);
    // A band that keeps few rows is of little use, so its search goes on for as long as the budget does.
    const insists = this.setup.insists || holdsAnswers || setup.kind === 'band';
    const leastCost = this.certification.leastCost().fewestLabels;
    return { budget, budgetLeft: Math.max(0, budget - this.learning.spent), leastCost, insists };
  }

  /** The review that stands for the answers so far. */
  get review(): Review | undefined {
    const [last, next] = this.schedule;
    return last < next ? this.reviews.at(last) : undefined;
  }

  learningState(): LearningState {
    const { review, certification } = this;
    const [last, next] = this.schedule;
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
      untilReview: next - this.learning.entries.length,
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
      asked: this.learning.spent,
      canDraw: attempt.nextDraws(1).length > 0,
      hasPassed: attempt.isMet,
      hopefulDraws: () => {
        const finish = this.readAhead.finishOf(attempt, PLANNING.optimism);
        return finish ? finish.reads + finish.draws : drawsToGo(attempt.sequence, PLANNING.optimism);
      },
      readsAhead: () => {
        const own = attempt.ownEntries;
        const sinceCheck = own.length % PLANNING.checkEvery;
        if (sinceCheck > 0)
          return own[own.length - sinceCheck].record.reason !== 'audit' && this.readAhead.reads(attempt, 1).length > 0;
        const finish = own.length > 0 ? this.readAhead.finishOf(attempt, 0) : undefined;
        // Draws come first, since they also show how much there is to mend.
        return finish !== undefined && finish.reads > 0 && finish.draws <= PLANNING.checkEvery;
      },
      restartCost: () => {
        const review = this.reviewBehind(attempt);
        // No draw can make up for those, so the run may as well stop now.
        if (review?.hasTooManySkips(this.certification.answers())) return 0;
        const assumptions =
          review && this.assumptions(this.learning.entries.length, review.surpriseOf(attempt.sequence));
        return assumptions ? review.forecast(assumptions, this.certification.answers()).labels : Infinity;
      },
    };
  }

  /** The review that an attempt came from. A sequence has none, since its later candidates were never forecast. */
  reviewBehind({ state }: Attempt): Review | undefined {
    return state.record.settings
      ? undefined
      : this.reviews.at(this.learning.entries.filter(({ at }) => at < state.at).length);
  }

  /** What to freeze now. It is undefined if there is no rule worth a test. */
  proposal(): Proposal | undefined {
    const { funds, certification } = this;
    if (!this.canPropose) return undefined;
    const review = this.reviews.at(this.learning.entries.length);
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
    const { weighting, bets, profile } = this.forecastAt(this.learning.entries.length) as Forecast;
    const [{ risks }, weightFor] = [review, weigher(weighting)];
    const weightOf = (row: number): number => weightFor(risks.riskOf(profile.target, row).miss);
    const drawing =
      weighting.unit < Infinity ? { bets, weightOf } : { bets: certification.holdsAnswers ? bets : BOLD_BETS };
    if (!certification.holdsAnswers) return { rule, settings, ...drawing };
    const classes = new Set([...classesOf(rule), ...review.beliefs.classes.filter(Boolean)]);
    return { rule: emptyRule([...classes]), classOf: risks.predictions.classOf, ...drawing };
  }

  /** The next rows to put to the source outside an attempt. */
  questions(count: number): RowRequest[] {
    const { learning, learner, certification } = this;
    const { kind, targets } = certification.setup;
    const review = certification.holdsAnswers ? this.review : undefined;
    const isSoonTaught = learner.convergesEarly || isScreening(targets) || review?.beliefs.classOf !== undefined;
    const taughtUpTo = hasColumns(learning.dataset.input) ? PLANNING.taughtAnswers / (isSoonTaught ? 2 : 1) : 0;
    const isTeaching = review === undefined || this.schedule[0] < taughtUpTo;
    const crowded = review && isTeaching ? crowdedRows(learning.dataset, certification.answers(), targets[0]) : [];
    if (crowded.length > 0) return crowded.slice(0, count).map((row) => ({ row, reason: 'close-call' }));
    const taught = isTeaching ? learning.questions(count) : [];
    if (taught.length === 0 && certification.holdsAnswers) return this.unanswered(review, count, isSoonTaught);
    const { answers } = learning.evidence;
    if (!(learner.convergesEarly || kind === 'band') || !learner.beliefs || answers.length < PLANNING.firstReview)
      return taught;
    return withRandomRows(
      taught,
      new Set(answers.map(({ row }) => row)),
      this.learning.entries.length,
      learning.dataset,
      this.setup.seed,
    );
  }

  /** Whether `questions` gives rows that were settled at the last review, so that the answers in between change none of them. */
  get isReading(): boolean {
    const { review } = this;
    return review !== undefined && this.queues.has(review);
  }

  /** A table's likeliest misses, which an answer mends, and after them any rows at all. */
  private unanswered(review: Review | undefined, count: number, isTaught: boolean): RowRequest[] {
    const { learning, queues } = this;
    const [last, next] = this.schedule;
    if (review && !queues.has(review)) {
      const taught = isTaught ? [] : learning.questions(PLANNING.taughtPerReview, this.learning.entries.slice(0, last));
      const riskiest = review.risks.riskiest(
        (this.forecastAt(last) as Forecast).profile.target,
        review.answered,
        next - last,
      );
      const others = riskiest.filter((row) => !taught.some((request) => request.row === row));
      queues.set(review, [...taught, ...others.map((row) => ({ row, reason: 'close-call' }))]);
    }
    const answered = this.certification.answers();
    const requests = ((review && queues.get(review)) ?? []).filter(({ row }) => !answered.has(row)).slice(0, count);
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
    return state?.isAbandoned
      ? this.learning.entries.filter(({ at }) => at < (state.closedAt as number)).length
      : undefined;
  }

  private get schedule(): [last: number, next: number] {
    const first = this.abandonedAfter ?? this.reviews.first;
    return reviewsAround(this.learning.entries.length, first);
  }

  /** A rule that has met one class only is no success, however well it would score. A table of one class is. */
  private get canPropose(): boolean {
    const seen = this.reviews.classesIn(this.learning.evidence);
    const positive = positiveOf(this.certification.goal.aims);
    return this.certification.holdsAnswers ? seen.length > 0 : seen.length > 1 && seen.includes(positive ?? seen[0]);
  }

  /** The guesses that teach. Each makes a further answer worth less to the learner. */
  private guessesAt(answers: number): number {
    const { learning } = this;
    const hasGuesses = learning.evidence.guesses !== undefined;
    return sum(
      (hasGuesses &&
        informativeGuesses(learning.knowledge(learning.entries.slice(0, answers)).evidence)?.leads.counts) ||
        [],
    );
  }

  private assumptions(answers: number, errorFactor: number): Assumptions {
    const { goal, register } = this.certification;
    const labels = this.learner.convergesEarly
      ? undefined
      : answers + this.learning.dataset.given.size + this.guessesAt(answers);
    return { delta: register.nextShare(goal).delta, labels, errorFactor };
  }

  /** What a failed attempt showed of the beliefs fades as the learner takes in more. */
  private forecastAt(answers: number, hope: number = 1): Forecast | undefined {
    const surprise =
      (this.certification.latest?.state.surprise ?? 1) ** Math.min(1, (this.abandonedAfter ?? 0) / (answers || 1));
    return this.reviews.at(answers)?.forecast(this.assumptions(answers, hope * surprise));
  }
}
