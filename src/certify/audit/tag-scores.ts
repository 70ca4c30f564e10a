// How a set of tags scores. A target for one tag sees only whether that tag is there. Any other is a mean over the rows
// of each row's own figure, and a row for which that figure is 0 of 0 does not count.

import type { Target } from '../../rule/certificate.ts';
import { TAG_SETS } from '../../rule/label-scheme.ts';
import { NO_TAG } from '../../rule/tags/tag-cells.ts';
import type { Score } from './betting.ts';

export const isRowMean = ({ tags, metric, class: tag }: Target): boolean =>
  tags === true && tag === undefined && metric !== 'accuracy';

/** A label as a target about one class sees it. */
export function seenBy<Label extends string | undefined>({ tags, class: tag }: Target, label: Label): Label | string {
  if (!tags || tag === undefined || label === undefined) return label;
  return TAG_SETS.partsOf(label).includes(tag) ? tag : NO_TAG;
}

/** A row's figure, from its count of predicted tags, of true ones, and of those that are both. */
export function rowFigure({ metric }: Target, called: number, actual: number, both: number): Score {
  const whole = metric === 'precision' ? called : metric === 'recall' ? actual : (called + actual) / 2;
  return whole === 0 ? 'neutral' : both / whole;
}

/** The worst and the best that a row can count as. A skip may hide any set. */
export function rowScoreRange(
  target: Target,
  prediction: string = NO_TAG,
  label?: string,
): [worst: Score, best: Score] {
  const called = TAG_SETS.partsOf(prediction);
  if (label === undefined) return [0, called.length > 0 ? 1 : 'neutral'];
  const actual = TAG_SETS.partsOf(label);
  const score = rowFigure(target, called.length, actual.length, called.filter((tag) => actual.includes(tag)).length);
  return [score, score];
}
