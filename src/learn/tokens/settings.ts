// Every tuned number of the default token learner. docs/benchmarks.md says what each mechanism is worth.

export const SAMPLE = {
  /** The terms in the sample, which bound the time and memory for a table of any size. */
  terms: 400_000,
  /** What a row costs besides its terms, so that short rows are bounded too. */
  rowCost: 6,
  /** It holds so many rows however long they are. */
  fewestRows: 200,
  /** The most rows for work whose time must not grow with them: comparing rows with the answers, placing a hint, and judging labels in folds. */
  standIns: 400,
  /** The rows with no label that an estimate is averaged over. */
  examined: 2000,
  /** The rows that a phrase or a piece of a word needs, since most add nothing to the words. */
  leastRows: 3,
  /** The cushion is added to a token's count of rows, so that a few rare tokens do not pass for a cluster. */
  cushion: 5,
};

export const POSITION = {
  /** The singular vectors that are kept: a few alone, so that coarse structure counts most, and then all. */
  coarse: 8,
  fine: 64,
  /** Rounds of the search for them. With fewer, tables of many small clusters have not settled. */
  rounds: 2,
};

export const VOTES = {
  /** Rounds of EM. More change little. */
  rounds: 8,
  /** Multiplies the votes in each round, or the clusters would blur into one. */
  sharpness: 2,
  /** In tokens. Longer rows vote no more strongly, or their votes would follow the topics whatever the labels say. */
  longestRow: 25,
  /** The weight of a row's nearness to a class's centre, with an encoder. */
  meaning: 2,
};

export const TEACHER = {
  /** Prior variances in logits. The position's is the greatest, since a few labels pin it down sooner. */
  tokenVariance: 30,
  positionVariance: 45,
  interceptVariance: 15,
  /** A rare class's penalty has halved once it has so many labels. */
  caution: 4,
  /** What a guess counts for beside an answer, and how many are learned from. */
  guessWeight: 0.1,
  guesses: 4000,
  /** Passes over the labels, enough for the fit to settle. */
  passes: 15,
  /** A rough fit finds the close calls, or folds a model, as well as a settled one does. */
  roughPasses: 4,
  /** In logits: an example whose step moves it by less has settled, and is visited less often. */
  settled: 0.05,
  /** Rows times classes that one fit may visit, so that many labels or classes stay quick. */
  work: 600_000,
};

export const SLIPS = {
  folds: 8,
  /** Multiplies the variances of the regression that judges, which judges a label better when the other slips bend them less. */
  shrinking: 0.1,
  /** The labels for each class from which its judgement also mends the rule. With fewer, a hard row passes for a slip. */
  trustedFrom: 25,
};

export const RULE = {
  /** Multiplies the teacher's logits, since the rule should copy its decisions more than its doubts. */
  sharpness: 4,
  /** A small table is filled up to about this many rows with copies that lack half their words, so other words must speak. */
  rows: 20_000,
  mostCopies: 8,
  /** Coarse enough that most tokens have a few points. */
  logitsPerPoint: 0.8,
  /**
   * The L2 penalty on a token's points, in nats a row, divided by the token's own evidence. It favours tokens
   * that speak for one class.
   */
  pointPrice: 1e-4,
  /** What a token must gain, as a share of the errors that the teacher expects of itself. Few labels give a short rule. */
  shortPrice: 0.004,
  /** The same for a card or a rule that is audited, where each error costs more, and for a rule that an encoder taught. */
  fullPrice: 0.002,
  finePrice: 1e-4,
  /** What a person will read. A longer rule is cut towards this, until it is expected to err on `tolerance` more of the rows. */
  shortLength: 50,
  tolerance: 0.005,
};

export const QUESTIONS = {
  /** The first so many questions explore, and one in so many after that, since a teacher can be sure of a region that it has wrong. Without a target, those later ones are random rows. */
  exploreEvery: 6,
  /** One in so many looks for a class that is described and has no label. */
  seekEvery: 2,
  /** The rows that are searched for each question, which bound the wait. */
  searched: 1500,
  /** The doubts that are compared with each other to find a typical one. Exploring compares twice as many rows. */
  shortlist: 60,
  /** So many questions are chosen one at a time. After that, each block makes the later questions grow by `blockGrowth`. */
  singly: 200,
  blockGrowth: 1.04,
};

export const NUMBERS = {
  /** What a number costs in the sample, in terms, since each row holds many thresholds on it. */
  cost: 10,
  /** The prior variances in logits, for the linear part and for the Gaussian process. */
  slopeVariance: 1.5,
  kernelVariance: 30,
  /** How fast two rows' likeness falls with their distance in standard deviations. */
  decay: 0.7,
  /** Multiplies the variances of categories in a table of numbers. */
  categoryShare: 0.1,
  /** A question settles a smaller region than the kernel reaches, so their likeness is raised to this power. */
  closenessPower: 3,
  /** In nats: a threshold is priced as if it said this much on its own, since a slanted boundary needs some that say nothing alone. */
  leastEvidence: 1.5,
  /** The thresholds that are tried on a column. */
  cuts: 24,
  /** What a person will read of a rule with no words in it. */
  shortLength: 40,
};

export const MEANING = {
  /** The directions of an encoder's vectors that are kept, and the rows that they are found from. */
  width: 128,
  rows: 3000,
  /** A direction counts for this power of its variance, since the broad ones part classes more often. */
  emphasis: 0.25,
  /** The squared length of a row's vector, beside 1 for the position of its tokens. */
  weight: 2,
  /**
   * Multiplies the penalty on points. What an encoder adds lies in many rare words, which a short rule would
   * drop.
   */
  pointDiscount: 0.3,
};

export const NAMES = {
  /** In logits: what a row gains for lying in the direction of a class's texts, and for each nat of a word that they share. */
  meaning: 4.5,
  word: 0.4,
};

export const MODEL = {
  /** Multiplies the teacher's logits, so that a rare class's close calls are not folded away. */
  sharpness: 2,
  /** The prior variance of its weights on an encoder's vector, and of its intercepts when it is folded. */
  variance: 3,
  /** Its weights on tokens, over all classes. So many take 53 MB, which is well within the limit for a rule's file. */
  mostWeights: 20_000_000,
};

export const HINTS = {
  /** The labels of other classes that overrule a hint, and again for each that agrees. Their square while its class has none. */
  contradictions: 3,
};

export const CLUSTERS = {
  /** As many as a person will read. Several may be given one name. */
  count: 12,
  /** The words that stand for each, and the share of a word's rows that must be in it. */
  words: 6,
  purity: 0.5,
  /** The rows, starts and rounds of k-means. */
  rows: 2000,
  starts: 3,
  rounds: 10,
};
