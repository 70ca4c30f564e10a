// The one decision of a run with a target: to learn on, to audit, or to stop. It affects the cost and never the validity.

import type { Forecast } from './forecast.ts';
import { ALLOWANCE, PLANNING } from './settings.ts';

export interface Funds {
  /** Both are Infinity if there is no limit. */
  readonly budget: number;
  readonly budgetLeft: number;
  /** What the next attempt takes if the rule is flawless. */
  readonly leastCost: number;
  /** Set if the run should go on however costly the target looks. */
  readonly insists: boolean;
  /** Set if the search for a better candidate should go on for as long as a budget does. */
  readonly searchesOn: boolean;
  /** The labels that the run has taken. */
  readonly asked: number;
}

export interface LearningState extends Funds {
  readonly phase: 'learning';
  /** All the labels that the learner has. */
  readonly labels: number;
  readonly isFirstAttempt: boolean;
  /** It is false until there are two classes, and from a failed attempt until the next review. */
  readonly mayAudit: boolean;
  /** The questions from the last review to the next, and how many of them are still to come. */
  readonly reviewGap: number;
  readonly untilReview: number;
  /** What the last review found, if there has been one. */
  readonly review?: Pick<Forecast, 'drawsNow' | 'questions'> & {
    readonly gainsFromLabels: boolean;
    /** Set if further questions would say little about the rows that the first candidate is tested on. */
    readonly isUninformed: boolean;
    /** The labels that are still to come, on a hopeful view. */
    hopefulCost(): number;
  };
}

export interface AuditingState extends Funds {
  readonly phase: 'auditing';
  /** The questions that this attempt has asked. */
  readonly drawn: number;
  readonly canDraw: boolean;
  /** Whether a candidate has passed, so that further draws can only find a better one. */
  readonly hasPassed: boolean;
  /** For a band: the rows that the next one would add. It is not worth more draws than it would take to ask about those. */
  readonly rowsToGain?: number;
  /** The draws that the candidate under test still needs, on a hopeful view. */
  hopefulDraws(): number;
  /** Whether the next questions should be a table's likeliest misses, since those now mend more than draws would show. */
  readsAhead(): boolean;
  /** The labels that it would take to learn on and start another attempt. */
  restartCost(): number;
}

export type Decision =
  | { readonly action: 'learn' | 'draw' | 'read'; readonly count: number }
  | { readonly action: 'audit' | 'abandon' | 'give-up' | 'stop' };

export function decide(state: LearningState | AuditingState): Decision {
  return state.phase === 'learning' ? whileLearning(state) : whileAuditing(state);
}

const allowance = (labels: number, { leastCost }: Funds): number =>
  Math.max(labels, ALLOWANCE.timesLeastCost * leastCost);

/** The labels in all that the search for a better candidate may take. */
export function searchAllowance(funds: Funds): number {
  return funds.searchesOn && Number.isFinite(funds.budget)
    ? funds.budget
    : Math.min(funds.budget, allowance(ALLOWANCE.labelsOncePassed, funds));
}

/** The labels that may still go on earning a certificate. */
function affordable(funds: Funds): number {
  return Number.isFinite(funds.budget) || funds.insists ? funds.budgetLeft : allowance(ALLOWANCE.labels, funds);
}

/** A target that would take more labels in all than this is out of reach. */
export function reachLimit(funds: Funds): number {
  if (funds.insists) return Infinity;
  return Math.max(ALLOWANCE.labels, Number.isFinite(funds.budget) ? funds.budget : allowance(0, funds));
}

function isOutOfReach(state: LearningState): boolean {
  const { review, labels, asked, leastCost, isFirstAttempt } = state;
  if (review === undefined || labels < PLANNING.labelsBeforeGivingUp) return false;
  // Answers that were given for another purpose may have used up the allowance, and one attempt is then still worth making.
  return (
    review.hopefulCost() >
    Math.max(reachLimit(state) - asked, isFirstAttempt ? ALLOWANCE.timesLeastCost * leastCost : 0)
  );
}

function whileLearning(state: LearningState): Decision {
  const { labels, budget, budgetLeft, leastCost, isFirstAttempt, mayAudit, reviewGap, untilReview, review } = state;
  if (isOutOfReach(state)) return { action: 'give-up' };

  const drawsNow = review?.drawsNow ?? leastCost;
  const hasLearnedEnough =
    review !== undefined &&
    2 * review.questions <= reviewGap &&
    !(review.gainsFromLabels && labels + reviewGap / 2 <= PLANNING.learningShare * searchAllowance(state));
  // Some of the budget is kept for an audit, but never more than half of what a flawless rule would leave to spare.
  const reserve = Math.ceil(Math.min(PLANNING.reserve * Math.max(leastCost, drawsNow), (budget + leastCost) / 2));
  const isLastChance = Number.isFinite(budget) && budgetLeft <= reserve;
  // Beliefs can be wrong, so a first attempt is made against them if it is the last chance, or they will get no better.
  const needed = isFirstAttempt && (isLastChance || review?.isUninformed) ? Math.min(leastCost, drawsNow) : drawsNow;
  if (mayAudit && (hasLearnedEnough || isLastChance) && needed <= affordable(state)) return { action: 'audit' };
  return { action: 'learn', count: budgetLeft > reserve ? Math.min(untilReview, budgetLeft - reserve) : untilReview };
}

function whileAuditing(state: AuditingState): Decision {
  const { drawn, asked, canDraw, hasPassed, leastCost } = state;
  const leave: Decision = { action: hasPassed ? 'stop' : 'abandon' };
  const spare = hasPassed ? searchAllowance(state) - asked : affordable(state);
  if (!canDraw) return leave;
  if (spare <= 0) return { action: 'stop' };
  const sinceCheck = drawn % PLANNING.checkEvery;
  const toGo = hasPassed || (drawn > 0 && sinceCheck === 0) ? state.hopefulDraws() : 0;
  if (toGo > spare) return leave;
  const isSearchLong = hasPassed && !state.insists && asked >= allowance(ALLOWANCE.labelsOncePassed, state);
  if (isSearchLong && toGo > (state.rowsToGain ?? Infinity)) return leave;
  if (!hasPassed && toGo > leastCost && state.restartCost() < toGo) return leave;
  return { action: state.readsAhead() ? 'read' : 'draw', count: Math.min(spare, PLANNING.checkEvery - sinceCheck) };
}
