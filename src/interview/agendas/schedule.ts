// When to stop learning and audit. It depends on the journal and the budget alone, so a resumed run decides the same.

import type { CandidateSequence } from '../../audit/candidate-sequence.ts';
import type { Candidates } from '../../audit/choose-candidates.ts';
import { auditCost } from '../../audit/choose-candidates.ts';
import type { Prospects } from '../../audit/reach.ts';
import { isOutOfReach } from '../../audit/reach.ts';

export interface Moment {
  readonly kind: 'cutoff' | 'tokens';
  /** Whether the audit also picks an operating point, which a better rule improves. */
  readonly isWalk: boolean;
  /** Recall is audited on all rows, which for a rare class may be out of any budget's reach. */
  readonly needsRecall: boolean;
  readonly isFirst: boolean;
  /** The answers since the last attempt ended, and the labels before those. */
  readonly sinceAttempt: number;
  readonly before: number;
  /** Those among them that an audit drew. */
  readonly drawn: number;
  readonly budget: number;
  readonly budgetLeft: number;
  /** What the next attempt costs if the rule is flawless. */
  readonly leastCost: number;
}

export const OPENING = { cutoff: 20, tokens: 30 };
const CUTOFF_PATIENCE = 40;
/** The share of the budget, up to `most` labels, that a token rule learns from before a walk. */
const WALK_OPENING = { share: 0.25, most: 120 };
/** Judging a rule takes time, so it is done only when the answers have grown by this factor. */
const REVIEW_GROWTH = 1.3;
/** A token rule's errors fall about as this power of its labels. */
const LEARNING_RATE = 0.5;
/** The share of a token rule's believed errors that an audit feels: beliefs run high, and close calls count less. */
const FELT_ERRORS = 0.6;
/** Starting again costs as many labels as were learned from, and this multiple of the next attempt's least cost. */
const RESTART_COST = 2.5;
/** Without a budget, an attempt may expect this many times the least cost. */
export const PATIENCE = 12;
/** How hopeful a view must fail before an attempt is given up, in standard errors: for good, or for a better rule. */
const OPTIMISM = { lastChance: 2.3, restart: 1 };
/** A target is in reach if so many labels, or the budget if that is more, might certify it. */
const HORIZON = 2000;
/** The labels before that is judged. */
const REACH_OPENING = { cutoff: 80, tokens: 100 };
/** The room that an audit is given over its expected cost, since that is a guess. */
const ROOM = 1.5;

/** The budget that is kept for one attempt, even if the rule does not look ready. */
function reserveOf({ budget, leastCost }: Moment): number {
  return Number.isFinite(budget)
    ? Math.ceil(Math.max(leastCost, Math.min(budget - 10, Math.max(2.5 * leastCost, 0.4 * budget))))
    : 0;
}

/** The questions until the rule is next judged, counting from `from` questions on; 0 means now. */
export function questionsUntilReview(moment: Moment, from: number = 0): number {
  const { kind, isWalk, isFirst, sinceAttempt, before, budget, budgetLeft } = moment;
  const forWalk =
    kind === 'tokens' && isWalk ? Math.min(WALK_OPENING.most, Math.floor(WALK_OPENING.share * budget)) : 0;
  const opening = Math.max(OPENING[kind], forWalk);
  let review = isFirst ? Math.max(0, opening - before) : Math.max(OPENING[kind], Math.ceil(before / 4));
  while (review < sinceAttempt + from) review = Math.max(review + 5, Math.ceil(review * REVIEW_GROWTH));
  const untilReserve =
    isFirst && budgetLeft >= moment.leastCost ? Math.max(from, budgetLeft - reserveOf(moment)) : Infinity;
  return Math.min(review - sinceAttempt, untilReserve);
}

export function isWorthAuditing(moment: Moment, { costWith }: Candidates): boolean {
  const { kind, isFirst, isWalk, sinceAttempt, before, budgetLeft, leastCost } = moment;
  const labels = before + sinceAttempt;
  const felt = kind === 'tokens' && !isWalk ? FELT_ERRORS : 1;
  const cost = costWith(felt);
  if (budgetLeft < leastCost && !(cost <= budgetLeft)) return false;
  if (isFirst && budgetLeft <= reserveOf(moment)) return true;
  // Questions at a cut-off's boundary say little about the rows far from it, where a walk starts.
  const opensBlind = isFirst && kind === 'cutoff' && isWalk && !moment.needsRecall;
  if (opensBlind && (Number.isFinite(cost) || labels >= CUTOFF_PATIENCE)) return true;
  if (!(cost <= Math.min(budgetLeft, Math.max(HORIZON, PATIENCE * leastCost)))) return false;
  const step = questionsUntilReview(moment, 1);
  const isLastChance = budgetLeft - step < ROOM * cost;
  return isLastChance || kind === 'cutoff' || cost <= step + costWith(felt * (1 + step / labels) ** -LEARNING_RATE);
}

/** Whether to give up an attempt: it cannot pass within the budget, or learning more and starting again looks cheaper. */
export function isWorthLeaving(moment: Moment, sequence: CandidateSequence, ownLeastCost: number): boolean {
  const { kind, isWalk, before, sinceAttempt, budgetLeft, leastCost } = moment;
  // An early mistake costs less than the smaller δ of the next attempt does.
  if (!isWalk && kind === 'tokens' && sequence.drawn.length < ownLeastCost) return false;
  const patience = Number.isFinite(budgetLeft) ? budgetLeft : PATIENCE * ownLeastCost;
  if (sequence.drawsToGo(OPTIMISM.lastChance) > patience) return true;
  const restart = before + sinceAttempt - moment.drawn + RESTART_COST * leastCost;
  return kind === 'tokens' && !isWalk && restart <= budgetLeft && sequence.drawsToGo(OPTIMISM.restart) > restart;
}

/** Whether to stop asking, since no rule is likely to be certified. */
export function isWorthStopping({ kind, before, sinceAttempt, budget }: Moment, prospects: Prospects): boolean {
  const labels = before + sinceAttempt;
  const horizon = Math.max(HORIZON, Number.isFinite(budget) ? budget : 0);
  // With every row labelled, a token rule can fit a small table.
  if (labels < REACH_OPENING[kind] || (kind === 'tokens' && prospects.outlook.rows <= horizon)) return false;
  const gain = kind === 'tokens' ? Math.min(1, (horizon / 2 / labels) ** -LEARNING_RATE) : 1;
  const leastCost = auditCost(prospects.outlook, prospects.outlook.expected, prospects.aims, prospects.delta, 0);
  return isOutOfReach(prospects, labels, gain, Math.max(horizon, Number.isFinite(budget) ? 0 : PATIENCE * leastCost));
}

/** A token rule that would abstain on over a tenth of the rows learns on, for half the budget or up to so many labels. */
const NARROWING = { hopedShare: 0.9, budgetShare: 0.5, most: 800 };

/** Whether more learning should come before a walk through bands, to keep more rows. */
export function isWorthNarrowing(moment: Moment, hopedShare: number): boolean {
  const { kind, before, sinceAttempt, budget, budgetLeft } = moment;
  const atNextReview = before + sinceAttempt + questionsUntilReview(moment, 1);
  const isAffordable =
    atNextReview <= Math.min(NARROWING.most, NARROWING.budgetShare * budget) && budgetLeft > reserveOf(moment);
  return kind === 'tokens' && hopedShare < NARROWING.hopedShare && isAffordable;
}
