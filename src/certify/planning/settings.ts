/**
 * Every tuned number of the planner. They affect what a certificate costs, and never whether it is true.
 * The suite `planner` of the benchmarks measures what one is worth.
 */
export const PLANNING = {
  /** The labels before the first review of the rule. */
  firstReview: 30,
  /** A review refits the rule, so the next one waits until the answers have grown by this factor. */
  reviewGrowth: 1.2,
  /** The same for fitting a learner that has guesses. */
  refitGrowth: 1.44,
  /** Close calls come from a sample while it is under the first share of the table, and the answers under the second of it. */
  sampleOfTable: 0.2,
  askedOfSample: 0.05,
  /** An attempt is judged after every so many draws. A forecast that moved with each answer would give its prediction away. */
  checkEvery: 20,

  /** A rule's errors are taken to fall as this power of its labels. */
  learningRate: 0.4,
  /** The multiple of a token learner's believed errors to plan for in a rule's audit, since it doubts more than it errs. */
  ruleErrorFactor: 0.7,
  /** In the audit of a given rule: the weight of its closest calls, and their greatest share of the rows. As many again have half of it. */
  closestWeight: 4,
  closestShare: 0.06,
  /** A rule with a lower target errs too evenly for weights to help. */
  leastWeightedLevel: 0.85,
  /**
   * With guesses, a table's weights grow as this power of the chance of a miss, since each miss that is drawn is also put right.
   * A learner's own chances were never fitted to fresh answers, and are too unsure for any power above 1.
   */
  guessWeightPower: 2,
  /** The latest answers from which an attempt judges how many misses further reading would find. */
  yieldRows: 100,

  /** The standard errors by which a count of misses is discounted before an attempt or a target is given up. */
  optimism: 2.5,
  /** The labels before a target may be called out of reach. */
  labelsBeforeGivingUp: 90,
  /** A band is out of reach once so many audits of the very surest rows have failed. */
  bandAttempts: 3,
  /** The budget that is kept for an audit, as a multiple of its forecast. */
  reserve: 1.5,

  /** The most of the budget that goes on learning before a sequence is tested, since a better rule ends further along it. */
  learningShare: 0.3,
  /** One early failure ends a sequence, so it starts where the believed errors are at most this share of those allowed. */
  safePrecisionLoad: 0.85,
  safeLoad: 0.1,
  /** For precision, the first candidate calls at most this share of the positive rows. */
  mostOpeningRecall: 0.5,
};

/** What a run is taken to afford if it names no budget. These are choices about the user's time, and are not tuned. */
export const ALLOWANCE = {
  /** A target that would take more labels in all than this is out of reach. */
  labels: 2000,
  /** Once a certificate is in hand, a better operating point is sought only up to so many labels in all. */
  labelsOncePassed: 400,
  /** Both grow to this multiple of what a flawless rule takes, for a target that is very strict. */
  timesLeastCost: 6,
};
