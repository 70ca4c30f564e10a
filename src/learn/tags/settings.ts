// Every tuned number of the tag learner. docs/how-it-works/token-learner.md explains the method.

/** The prior variances of a tag's weights, in squared logits, and the prior means of those that its name gives. */
export const PRIOR = {
  token: 30,
  position: 4,
  meaning: 10,
  intercept: 3,
  /** For the sum of a row's leads, which the unlabeled rows give. */
  lead: 0.5,
  name: { mean: 20, variance: 200, meaning: 3 },
  /** A few tokens decide most tags. So a token's variance grows with the square of its last weight, and with its lead. */
  growth: { weight: 2, lead: 3 },
};

export const TAGS = {
  /** The spectral coordinates that are kept. */
  width: 32,
  /** How often the fit is repeated with what it says of the unlabeled rows, and the passes of each over the answers. */
  rounds: 2,
  passes: 6,
  /** A token's lead is shrunk as if so many more rows of the usual kind held it. */
  cushion: 10,
  /** The folds that the chances are calibrated on, and the most answers that are held out in all. */
  folds: 4,
  heldOut: 400,
  /** Where a tag's cut lies between the one that suits all the tags (0) and the one that suits it alone (1). */
  ownCut: 0.25,
  /** The least chance for the former. Where no row is likely to have a tag, the best F1 would come from giving many one. */
  leastCut: 0.1,
  /** The most tokens that a rule lists for a tag, unless the user sets a limit, and its points for a logit. */
  tokensPerTag: 25,
  pointsPerLogit: 3,
  /** The stages in which those are chosen, and the least score statistic that earns a place. */
  stages: 5,
  leastGain: 1,
};
