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
import type { Forecast } from '../certify/planning/forecast.ts';
import { withRandomRows } from '../certify/planning/random-rows.ts';
import { type CostRange, shownRange } from '../certify/planning/range.ts';
import type { Review } from '../certify/planning/review.ts';
import { BAND_STEP } from '../certify/planning/sequences.ts';
import { ALLOWANCE, PLANNING } from '../certify/planning/settings.ts';
import { weigher } from '../certify/planning/weights.ts';
import type { FrozenClaim } from '../data/journal/record.ts';
import { type Learner, labelled, type RowRequest } from '../learn/learner.ts';
import { hashOfRule } from '../rule/kinds.ts';
import type { Budget, Course, Status, Step, TargetProgress } from './agenda.ts';
import type { Certification } from './certification.ts';
import { Forecasts } from './forecasts.ts';
import type { Learning } from './learning.ts';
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
  readonly forecasts: Forecasts;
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
    this.forecasts = new Forecasts(certification);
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

  /** The answers that a certificate is likely to take in all, from the estimates on which the decisions rest. */
  costRange(budget: Budget): CostRange | undefined {
    const { running, learning, holdsAnswers } = this.certification;
    // A review may need vectors, which are fetched before the first step.
    if (learning.dataset.vectors && !this.hasStepped) return undefined;
    const range = running ? this.forecasts.rangeIn(running) : this.reviewed;
    const rows = learning.dataset.rowCount;
    // Reading every row certifies a table, but a run for a rule would give up first.
    if (range === undefined || range.most > reachLimit(this.fundsOf(budget))) return undefined;
    return shownRange(holdsAnswers ? { ...range, most: Math.min(rows, range.most) } : range, learning.spent, rows);
  }

  step(count: number, budget: Budget): Step {
    this.hasStepped = true;
    const [{ running, learning }, funds] = [this.certification, this.fundsOf(budget)];
    if (running) return this.stepIn(running, funds);
    const ahead = this.ahead?.next(Math.max(1, count)) ?? [];
    if (ahead.length > 0) return { ask: ahead };
    learning.checkSought();
    const { review } = this.forecasts;
    if (review?.hasTooManySkips()) return { ask: [], ifNone: 'too-many-skips' };
    const decision = decide(this.learningState(funds));
    if (decision.action === 'give-up') return { ask: [], ifNone: 'out-of-reach' };
    const ask = decision.action === 'learn' ? this.questions(Math.max(1, Math.min(count, decision.count))) : [];
    // A table's queue was settled at the last review, so the answers until the next change none of it.
    const isSettled =
      decision.action === 'learn' && review && this.queues.has(review) && !this.certification.setup.askOnce;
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
    if (decision.action === 'read') return { ask: this.forecasts.readAhead.reads(attempt, decision.count) };
    if (decision.action !== 'abandon') return { draw: 0 };
    return { abandon: { surprise: this.forecasts.reviewBehind(attempt)?.surpriseOf(attempt.sequence) } };
  }

  private hasFailed(claim: FrozenClaim): boolean {
    const { latest, learning } = this.certification;
    if (!latest?.state.isAbandoned) return false;
    const isSame = 'rule' in claim && hashOfRule(claim.rule) === latest.claim.key[0];
    return isSame || learning.log.entries.every(({ at }) => at < latest.state.at);
  }

  private learningState(funds: Funds): LearningState {
    const { forecasts, certification } = this;
    const { review } = forecasts;
    const [last, next] = forecasts.schedule;
    const labels = labelled(this.learning.evidence.answers).length;
    const forecast = review && forecasts.at(last);
    const asked = funds.asked - (this.learning.entries.length - last);
    this.reviewed = forecast && forecasts.rangeOf(review, asked, forecast.labels);
    const { given, rowCount } = this.learning.dataset;
    // With every row labelled, a rule that keeps learning can fit a small table.
    const mayFitAll = !this.learner.convergesEarly && rowCount <= ALLOWANCE.labelsOncePassed;
    const isBandLost = certification.goal.abstain && certification.failures >= PLANNING.bandAttempts;
    return {
      phase: 'learning',
      ...funds,
      labels,
      isFirstAttempt: certification.latest === undefined,
      mayAudit: this.canPropose && last !== forecasts.abandonedAfter,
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
          return isBandLost ? Infinity : (forecasts.at(last, hope)?.labels ?? 0);
        },
      },
    };
  }

  private auditingState(attempt: Attempt, funds: Funds): AuditingState {
    const { forecasts, certification } = this;
    const { readAhead } = forecasts;
    return {
      phase: 'auditing',
      ...funds,
      drawn: attempt.ownEntries.length,
      canDraw: attempt.nextDraws(1).length > 0,
      hasPassed: attempt.isMet,
      rowsToGain: 'bands' in attempt.state.record.claim ? BAND_STEP * attempt.dataset.rowCount : undefined,
      hopefulDraws: () => readAhead.toGo(attempt, PLANNING.optimism),
      readsAhead: () => {
        const own = attempt.ownEntries;
        const sinceCheck = own.length % PLANNING.checkEvery;
        if (sinceCheck > 0)
          return own[own.length - sinceCheck].record.reason !== 'audit' && readAhead.reads(attempt, 1).length > 0;
        const finish = own.length > 0 ? readAhead.finishOf(attempt, 0) : undefined;
        // Draws come first, since they also show how much there is to mend.
        return finish !== undefined && finish.reads > 0 && finish.draws <= PLANNING.checkEvery;
      },
      restartCost: () => {
        const review = forecasts.reviewBehind(attempt);
        // No draw can make up for those, so the run may as well stop now.
        if (review?.hasTooManySkips(certification.answers())) return 0;
        const assumptions =
          review && forecasts.assumptions(this.learning.entries.length, review.surpriseOf(attempt.sequence));
        return assumptions ? review.forecast(assumptions, certification.answers()).labels : Infinity;
      },
    };
  }

  /** What to freeze now. It is undefined if there is no rule worth a test. */
  private proposal(funds: Funds): Pick<Frozen, 'claim' | 'bets' | 'weightOf'> | undefined {
    const { certification, learning } = this;
    if (!this.canPropose) return undefined;
    const review = this.forecasts.reviews.at(learning.entries.length);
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
    const { weighting, bets, profile } = this.forecasts.at(learning.entries.length) as Forecast;
    if (weighting.unit === Infinity) return { claim, bets: certification.holdsAnswers ? bets : BOLD_BETS };
    const weightFor = weigher(weighting);
    return { claim, bets, weightOf: (row) => weightFor(risks.riskOf(profile.target, row).miss) };
  }

  /** The next rows to ask outside an attempt. From its first review on, a table asks about its likeliest misses. */
  private questions(count: number): RowRequest[] {
    const { learning, learner, certification } = this;
    const { kind } = certification.setup;
    const review = certification.holdsAnswers ? this.forecasts.review : undefined;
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
    const [last, next] = this.forecasts.schedule;
    if (review && !queues.has(review)) {
      const { target } = (this.forecasts.at(last) as Forecast).profile;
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

  /** A rule that has met one class only is no success, however well it would score. A table of one class is. */
  private get canPropose(): boolean {
    const seen = this.forecasts.reviews.classesIn(this.learning.evidence);
    const positive = positiveOf(this.certification.goal.targets);
    return this.certification.holdsAnswers ? seen.length > 0 : seen.length > 1 && seen.includes(positive ?? seen[0]);
  }
}
