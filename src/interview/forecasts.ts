import { sum } from '../base/math/dense.ts';
import type { Attempt } from '../certify/audit/attempt.ts';
import type { Assumptions, Forecast } from '../certify/planning/forecast.ts';
import { type CostRange, rangeOnBeliefs, rangeOnDraws } from '../certify/planning/range.ts';
import { type Review, reviewsAround } from '../certify/planning/review.ts';
import { informativeGuesses } from '../learn/guesses/guess-model.ts';
import type { Learner } from '../learn/learner.ts';
import type { Certification } from './certification.ts';
import { atLastCheck } from './last-check.ts';
import type { Learning } from './learning.ts';
import { ReadAhead } from './read-ahead.ts';
import { Reviews } from './reviews.ts';

/** What a target is expected to cost, from the reviews and from what earlier attempts showed of them. It decides nothing. */
export class Forecasts {
  readonly reviews: Reviews;
  readonly readAhead = new ReadAhead((attempt) => this.reviewBehind(attempt));
  /** The range of an open attempt, as its last check had it. */
  readonly rangeIn = atLastCheck((attempt, check, since) => {
    const asked = this.learning.spent - since;
    if (check.entries.length > 0)
      return rangeOnDraws(asked, (optimism) => this.readAhead.toGo(attempt, optimism, check));
    const review = this.reviewBehind(attempt);
    const assumptions = this.assumptions(this.learning.entries.length - since, 1);
    // A later attempt was opened on beliefs that an earlier one has shown to be wrong.
    if (review === undefined || attempt.state.record.number > 1) return undefined;
    return this.rangeOf(review, asked, review.forecast({ ...assumptions, delta: attempt.state.record.delta }).drawsNow);
  });
  private readonly learning: Learning;
  private readonly learner: Learner;

  constructor(private readonly certification: Certification) {
    this.learning = certification.learning;
    this.reviews = new Reviews(certification);
    this.learner = this.learning.setup.method.learner;
  }

  /** The review that stands for the answers so far. */
  get review(): Review | undefined {
    const [last, next] = this.schedule;
    return last < next ? this.reviews.at(last) : undefined;
  }

  /** A cut-off's beliefs say too little of its errors to give a range, and a sequence learns for longer than its first candidate needs. */
  rangeOf(review: Review, asked: number, toGo: number): CostRange | undefined {
    const { certification } = this;
    if (certification.holdsAnswers) return rangeOnBeliefs('table', asked, toGo, 1);
    if (this.learner.convergesEarly || review.sequence) return undefined;
    const { fewestLabels } = certification.leastCost(certification.running?.state.record.delta);
    return rangeOnBeliefs('rule', asked, toGo, fewestLabels);
  }

  /** The review that an attempt came from. A sequence has none, since its later candidates were never forecast. */
  reviewBehind({ state }: Attempt): Review | undefined {
    return 'points' in state.record.claim || 'bands' in state.record.claim
      ? undefined
      : this.reviews.at(this.learning.entries.filter(({ at }) => at < state.at).length);
  }

  /** The count of answers at which the last attempt was given up, if it was. */
  get abandonedAfter(): number | undefined {
    const state = this.certification.latest?.state;
    return state?.isAbandoned
      ? this.learning.entries.filter(({ at }) => at < (state.closedAt as number)).length
      : undefined;
  }

  get schedule(): [last: number, next: number] {
    const first = this.abandonedAfter ?? this.reviews.first;
    return reviewsAround(this.learning.entries.length, first);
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

  assumptions(answers: number, errorFactor: number): Assumptions {
    const { goal, register } = this.certification;
    const labels = this.learner.convergesEarly
      ? undefined
      : answers + this.learning.dataset.given.size + this.guessesAt(answers);
    return { delta: register.nextShare(goal).delta, labels, errorFactor };
  }

  /** What a failed attempt showed of the beliefs fades as the learner takes in more. */
  at(answers: number, hope: number = 1): Forecast | undefined {
    const surprise =
      (this.certification.latest?.state.surprise ?? 1) ** Math.min(1, (this.abandonedAfter ?? 0) / (answers || 1));
    return this.reviews.at(answers)?.forecast(this.assumptions(answers, hope * surprise));
  }
}
