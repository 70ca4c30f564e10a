import { sum } from '../base/math/dense.ts';
import type { Attempt } from '../certify/audit/attempt.ts';
import type { Frozen } from '../certify/audit/attempt-register.ts';
import { levelOf, positiveOf } from '../certify/audit/metrics.ts';
import { BOLD_BETS, patientBets } from '../certify/planning/bets.ts';
import { discount } from '../certify/planning/cost.ts';
import {
  type AuditingState,
  decide,
  type Funds,
  type LearningState,
  reachLimit,
  searchAllowance,
} from '../certify/planning/decide.ts';
import type { Assumptions, Forecast } from '../certify/planning/forecast.ts';
import { withRandomRows } from '../certify/planning/random-rows.ts';
import type { CostRange } from '../certify/planning/range.ts';
import { rangeOnBeliefs, rangeOnDraws, shownRange } from '../certify/planning/range.ts';
import { type Review, reviewsAround } from '../certify/planning/review.ts';
import { BAND_STEP } from '../certify/planning/sequences.ts';
import { ALLOWANCE, PLANNING } from '../certify/planning/settings.ts';
import { weigher } from '../certify/planning/weights.ts';
import type { FrozenClaim } from '../data/journal/record.ts';
import { informativeGuesses } from '../learn/guesses/guess-model.ts';
import { type Learner, labelled, type RowRequest } from '../learn/learner.ts';
import { hashOfRule } from '../rule/kinds.ts';
import type { Budget, Course, Status, Step, TargetProgress } from './agenda.ts';
import type { Certification } from './certification.ts';
import { atLastCheck } from './last-check.ts';
import type { Learning } from './learning.ts';
import { ReadAhead } from './read-ahead.ts';
import { Reviews } from './reviews.ts';
import { RowsAhead } from './rows-ahead.ts';

export interface PlannerSetup {
  readonly seed: number;
  /** Set if the run should go on however costly the target looks. */
  readonly insists: boolean;
}

/** What a run with a target makes: a rule or a labelled table. */
export interface Product<Outcome> {
  progress(planner: Planner, budget: Budget): TargetProgress;
  outcome(planner: Planner, status: Status): Outcome;
}

/** Learns, audits when that is cheaper than learning on, and goes back if the audit fails, all on one budget and one δ. */
export function plannedCourse<Outcome>(planner: Planner, product: Product<Outcome>): Course<Outcome> {
  const { certification } = planner;
  return {
    get spent() {
      return certification.learning.spent;
    },
    get running() {
      return certification.running;
    },
    step: (count, budget) => planner.step(count, budget),
    progress: (budget) => product.progress(planner, budget),
    outcome: (status) => product.outcome(planner, status),
  };
}

/** Works out the state that `decide` needs from the journal alone, so that a resumed run decides as an unbroken one. */
export class Planner {
  /** The range from the last review that was consulted. */
  private reviewed: CostRange | undefined;
  private hasStepped = false;
  readonly reviews: Reviews;
  readonly readAhead = new ReadAhead((attempt) => this.reviewBehind(attempt));
  private readonly checked = atLastCheck((attempt, check, since) => {
    const asked = this.learning.spent - since;
    if (check.entries.length > 0)
      return rangeOnDraws(asked, (optimism) => this.readAhead.toGo(attempt, optimism, check));
    const review = this.reviewBehind(attempt);
    const assumptions = this.assumptions(this.learning.entries.length - since, 1);
    // A later attempt was opened on beliefs that an earlier one has shown to be wrong.
    if (review === undefined || attempt.state.record.number > 1) return undefined;
    return this.rangeOf(review, asked, review.forecast({ ...assumptions, delta: attempt.state.record.delta }).drawsNow);
  });
  /** For a table: the rows to ask after a review. */
  private readonly queues = new WeakMap<Review, RowRequest[]>();
  private ahead: RowsAhead | undefined;
  private readonly learning: Learning;
  private readonly learner: Learner;

  constructor(
    readonly certification: Certification,
    private readonly setup: PlannerSetup,
  ) {
    this.learning = certification.learning;
    this.reviews = new Reviews(certification);
    this.learner = this.learning.setup.method.learner;
  }

  /** Reading every row always certifies a table, so its plan ignores the budget and a larger one simply goes on. */
  fundsOf({ limit }: Budget): Funds {
    const { holdsAnswers, setup } = this.certification;
    const budget = holdsAnswers ? Infinity : limit;
    const [insists, asked] = [this.setup.insists || holdsAnswers, this.learning.spent];
    // A band that keeps few rows is of little use, so its search goes on for as long as the budget does.
    const searchesOn = insists || setup.kind === 'band';
    const leastCost = this.certification.leastCost().fewestLabels;
    return { budget, budgetLeft: Math.max(0, budget - asked), asked, leastCost, insists, searchesOn };
  }

  /** The review that stands for the answers so far. */
  get review(): Review | undefined {
    const [last, next] = this.schedule;
    return last < next ? this.reviews.at(last) : undefined;
  }

  /** The answers that a certificate is likely to take in all, from the estimates on which the decisions rest. */
  costRange(budget: Budget): CostRange | undefined {
    const { running, learning, holdsAnswers } = this.certification;
    // A review may need vectors, which are fetched before the first step.
    if (learning.dataset.vectors && !this.hasStepped) return undefined;
    const range = running ? this.checked(running) : this.reviewed;
    const rows = learning.dataset.rowCount;
    // Reading every row certifies a table, but a run for a rule would give up first.
    if (range === undefined || range.most > reachLimit(this.fundsOf(budget))) return undefined;
    return shownRange(holdsAnswers ? { ...range, most: Math.min(rows, range.most) } : range, learning.spent, rows);
  }

  /** A cut-off's beliefs say too little of its errors to give a range, and a sequence learns for longer than its first candidate needs. */
  private rangeOf(review: Review, asked: number, toGo: number): CostRange | undefined {
    const { certification } = this;
    if (certification.holdsAnswers) return rangeOnBeliefs('table', asked, toGo, 1);
    if (this.learner.convergesEarly || review.sequence) return undefined;
    const { fewestLabels } = certification.leastCost(certification.running?.state.record.delta);
    return rangeOnBeliefs('rule', asked, toGo, fewestLabels);
  }

  step(count: number, budget: Budget): Step {
    this.hasStepped = true;
    const [{ running, learning }, funds] = [this.certification, this.fundsOf(budget)];
    if (running) return this.stepIn(running, funds);
    const ahead = this.ahead?.next(Math.max(1, count)) ?? [];
    if (ahead.length > 0) return { ask: ahead };
    learning.checkSought();
    if (this.review?.hasTooManySkips()) return { ask: [], ifNone: 'too-many-skips' };
    const decision = decide(this.learningState(funds));
    if (decision.action === 'give-up') return { ask: [], ifNone: 'out-of-reach' };
    const ask = decision.action === 'learn' ? this.questions(Math.max(1, Math.min(count, decision.count))) : [];
    // A table's queue was settled at the last review, so the answers until the next change none of it.
    const isSettled =
      decision.action === 'learn' && this.review && this.queues.has(this.review) && !this.certification.setup.askOnce;
    this.ahead = isSettled ? new RowsAhead(learning.log, this.questions(decision.count)) : undefined;
    if (ask.length > 0) return { ask };
    // With nothing left to ask, the rule is tried whatever is believed of it, unless it has just failed.
    const proposal = this.proposal(funds);
    if (proposal === undefined || (decision.action === 'learn' && this.hasFailed(proposal.claim)))
      return { ask, ifNone: 'pool-exhausted' };
    return this.certification.opening(proposal);
  }

  private stepIn(attempt: Attempt, funds: Funds): Step {
    const decision = decide(this.auditingState(attempt, funds));
    if (decision.action === 'draw') return { draw: decision.count };
    if (decision.action === 'read') return { ask: this.readAhead.reads(attempt, decision.count) };
    if (decision.action !== 'abandon') return { draw: 0 };
    return { abandon: { surprise: this.reviewBehind(attempt)?.surpriseOf(attempt.sequence) } };
  }

  private hasFailed(claim: FrozenClaim): boolean {
    const { latest, learning } = this.certification;
    if (!latest?.state.isAbandoned) return false;
    const isSame = 'rule' in claim && hashOfRule(claim.rule) === latest.claim.key[0];
    return isSame || learning.log.entries.every(({ at }) => at < latest.state.at);
  }

  private learningState(funds: Funds): LearningState {
    const { review, certification } = this;
    const [last, next] = this.schedule;
    const labels = labelled(this.learning.evidence.answers).length;
    const forecast = review && this.forecastAt(last);
    const asked = funds.asked - (this.learning.entries.length - last);
    this.reviewed = forecast && this.rangeOf(review, asked, forecast.labels);
    const { given, rowCount } = this.learning.dataset;
    // With every row labelled, a rule that keeps learning can fit a small table.
    const mayFitAll = !this.learner.convergesEarly && rowCount <= ALLOWANCE.labelsOncePassed;
    const isBandLost = certification.goal.abstain && certification.failures >= PLANNING.bandAttempts;
    return {
      phase: 'learning',
      ...funds,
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
          this.learner.convergesEarly === true &&
          certification.goal.targets.every(({ metric }) => metric === 'precision'),
        hopefulCost: () => {
          if (mayFitAll) return 0;
          const hope = discount((last + given.size) * forecast.missRate, PLANNING.optimism);
          return isBandLost ? Infinity : (this.forecastAt(last, hope)?.labels ?? 0);
        },
      },
    };
  }

  private auditingState(attempt: Attempt, funds: Funds): AuditingState {
    return {
      phase: 'auditing',
      ...funds,
      drawn: attempt.ownEntries.length,
      canDraw: attempt.nextDraws(1).length > 0,
      hasPassed: attempt.isMet,
      rowsToGain: 'bands' in attempt.state.record.claim ? BAND_STEP * attempt.dataset.rowCount : undefined,
      hopefulDraws: () => this.readAhead.toGo(attempt, PLANNING.optimism),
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
  private reviewBehind({ state }: Attempt): Review | undefined {
    return 'points' in state.record.claim || 'bands' in state.record.claim
      ? undefined
      : this.reviews.at(this.learning.entries.filter(({ at }) => at < state.at).length);
  }

  /** What to freeze now. It is undefined if there is no rule worth a test. */
  private proposal(funds: Funds): Pick<Frozen, 'claim' | 'bets' | 'weightOf'> | undefined {
    const { certification, learning } = this;
    if (!this.canPropose) return undefined;
    const review = this.reviews.at(learning.entries.length);
    if (review === undefined) return { claim: { kind: 'rule', rule: learning.learned().rule }, bets: BOLD_BETS };
    const { risks, beliefs, sequence } = review;
    const claim: FrozenClaim = certification.holdsAnswers
      ? { kind: 'table', predictions: certification.packed(risks.predictions.classOf, beliefs.classes) }
      : (sequence?.claim ?? { kind: 'rule', rule: review.ofRule.rule });
    // Any but the boldest bets raise the least cost, which a tight budget cannot afford.
    if (funds.budgetLeft < PLANNING.reserve * funds.leastCost) return { claim, bets: BOLD_BETS };
    if (('points' in claim ? claim.points : 'bands' in claim ? claim.bands : []).length > 1) {
      const { goal, register } = certification;
      const draws = Math.min(funds.budgetLeft, searchAllowance({ ...funds, searchesOn: false }));
      return {
        claim,
        bets: patientBets(Math.max(...goal.targets.map(levelOf)), register.nextShare(goal).delta, draws),
      };
    }
    const { weighting, bets, profile } = this.forecastAt(learning.entries.length) as Forecast;
    if (weighting.unit === Infinity) return { claim, bets: certification.holdsAnswers ? bets : BOLD_BETS };
    const weightFor = weigher(weighting);
    return { claim, bets, weightOf: (row) => weightFor(risks.riskOf(profile.target, row).miss) };
  }

  /** The next rows to ask outside an attempt. From its first review on, a table asks about its likeliest misses. */
  private questions(count: number): RowRequest[] {
    const { learning, learner, certification } = this;
    const { kind } = certification.setup;
    const review = certification.holdsAnswers ? this.review : undefined;
    const taught = review ? [] : learning.questions(count);
    if (taught.length === 0 && certification.holdsAnswers) return this.unanswered(review, count);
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

  /** A table's likeliest misses, which an answer mends, and after them any rows at all. */
  private unanswered(review: Review | undefined, count: number): RowRequest[] {
    const { learning, queues } = this;
    const [last, next] = this.schedule;
    if (review && !queues.has(review)) {
      const { target } = (this.forecastAt(last) as Forecast).profile;
      queues.set(
        review,
        review.risks.nextToAsk(target, review.answered, next - last).map((row) => ({ row, reason: 'close-call' })),
      );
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
    const positive = positiveOf(this.certification.goal.targets);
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
