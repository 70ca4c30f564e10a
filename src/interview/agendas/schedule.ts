// When to stop learning and audit. It depends on the journal and the budget alone, so a resumed run decides the same.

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
  readonly budget: number;
  readonly budgetLeft: number;
  /** What the next attempt costs if the rule is flawless. */
  readonly leastCost: number;
}

const OPENING = { cutoff: 20, tokens: 30 };
const CUTOFF_PATIENCE = 40;
/** The share of the budget, up to `most` labels, that a token rule learns from before a walk. */
const WALK_OPENING = { share: 0.25, most: 120 };
/** Judging a rule takes time, so it is done only when the answers have grown by this factor. */
const REVIEW_GROWTH = 1.3;
/** More learning is unlikely to pay once an audit should cost at most these multiples of the least, or of the learning. */
const CHEAP = { ofLeast: 4, ofLearning: 2.5 };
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

export function isWorthAuditing(moment: Moment, cost: number): boolean {
  const { kind, isFirst, sinceAttempt, before, budgetLeft, leastCost } = moment;
  if (budgetLeft < leastCost && !(cost <= budgetLeft)) return false;
  if (isFirst && budgetLeft <= reserveOf(moment)) return true;
  // Questions at a cut-off's boundary say little about the rows far from it, which only an audit can show.
  if (
    isFirst &&
    kind === 'cutoff' &&
    !moment.needsRecall &&
    (Number.isFinite(cost) || before + sinceAttempt >= CUTOFF_PATIENCE)
  )
    return true;
  if (!(cost <= budgetLeft) || !Number.isFinite(cost)) return false;
  const isLastChance = budgetLeft - questionsUntilReview(moment, 1) < ROOM * cost;
  return isLastChance || cost <= Math.max(CHEAP.ofLeast * leastCost, CHEAP.ofLearning * (before + sinceAttempt));
}
