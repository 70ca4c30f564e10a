/** How good a result is believed to be on the table's rows. It is no certificate. */
export interface Estimate {
  readonly accuracy: number;
  /** A range that is meant to hold the true accuracy at least four times in five. */
  readonly lower: number;
  readonly upper: number;
  /** The share of the commonest class, which is the accuracy of always naming it. */
  readonly commonestShare: number;
  /** Whether as many labels again are likely to make it clearly better. */
  readonly gainsFromLabels: boolean;
}

/** With fewer labels, no estimate is made. */
export const FEWEST_LABELS = 10;

export const thousandths = (share: number): number => Math.round(1000 * share) / 1000;

/** The variance of an estimate's error on the arcsine scale, as it was measured: this much over the labels, and a floor. */
const VARIANCE = { perLabel: 0.5, least: 0.0004 };
const DEVIATIONS = 1.65;

/** On the arcsine scale, the error of a share is about the same whatever the share. */
export function withRange(accuracy: number, labels: number): Pick<Estimate, 'accuracy' | 'lower' | 'upper'> {
  const angle = Math.asin(Math.sqrt(Math.min(1, accuracy)));
  const reach = DEVIATIONS * Math.sqrt(VARIANCE.perLabel / labels + VARIANCE.least);
  const shareAt = (at: number): number => thousandths(Math.sin(Math.max(0, Math.min(Math.PI / 2, at))) ** 2);
  return { accuracy: shareAt(angle), lower: shareAt(angle - reach), upper: shareAt(angle + reach) };
}
