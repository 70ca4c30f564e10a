// Every tuned number for guesses. They affect what is learned and asked, and never whether a certificate is true.

/** The priors for the log odds that a row's leading guess is right. */
export const TRUST = {
  /** Before any answer, four guesses in five are taken to be right. */
  base: { mean: 1.4, spread: 1.5 },
  /** For the log odds of a confidence's rank. Low is taken to mean wrong, until the answers say otherwise. */
  confidence: { mean: 0.8, spread: 0.4 },
  bend: { mean: 0, spread: 0.5 },
  /** For each other guesser that agrees. */
  agreement: { mean: 1, spread: 1 },
  /** For the guessed class, and for a missing confidence. */
  other: { mean: 0, spread: 0.7 },
  /** For the log odds that a learner gives the guessed class. */
  learner: { mean: 0.8, spread: 0.3 },
};

export const GUESSES = {
  /** In nats: how much likelier it is that guesses say something than that they say nothing. */
  credit: 2,
  /** The confusions that are imagined for each class, in proportion to the classes' sizes. */
  imaginedConfusions: 3,
  /** A cut-off learns from so many guesses, until it has so many answers. Those place it better than any guess can. */
  forCutoff: 200,
  cutoffAnswers: 20,
};

export const CORRECTIONS = {
  /** The prior log odds that given labels are corrections, if all differ from the guesses and if most do. */
  allDiffer: 2,
  mostDiffer: 0,
  /** How far wrong guesses may lie above the rest in suspicion, in standard deviations. */
  shifts: [0.35, 0.6, 1.2],
  /** For each class, the rows that are imagined to be guessed as the table's are. */
  evenness: 2,
  /** The answers that settle how good the guesses are, and the most that are read, which bounds the time. */
  enoughAnswers: 20,
  mostAnswers: 100,
};
