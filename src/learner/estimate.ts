/** How good a result is believed to be on the table's rows. It is no certificate. */
export interface Estimate {
  readonly accuracy: number;
  /** A range that is meant to hold the true accuracy nine times in ten. */
  readonly lower: number;
  readonly upper: number;
  /** The share of the commonest class, which is the accuracy of always naming it. */
  readonly commonestShare: number;
  /** Whether as many labels again are likely to make it clearly better. */
  readonly gainsFromLabels: boolean;
  /** For a token rule: the estimate for the model that it was made from. */
  readonly modelAccuracy?: number;
}

export const thousandths = (share: number): number => Math.round(1000 * share) / 1000;
