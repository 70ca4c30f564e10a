// Every metric as a share that is to be high: the false-positive rate becomes the recall of the other classes,
// and F1 becomes the share of true positives among the rows that are positive or are called so, which is F1/(2 − F1).

import type { Claim, Target } from '../../rule/certificate.ts';
import type { Score } from './betting.ts';
import { isRowMean, rowScoreRange, seenBy } from './tag-scores.ts';

/** Gives 1 − x without the rounding error of binary floating point. */
export function complement(share: number): number {
  return Number((1 - share).toFixed(15));
}

function asShare(target: Target, value: number): number {
  const { metric } = target;
  if (isRowMean(target)) return value;
  return metric === 'false-positive-rate' ? complement(value) : metric === 'f1' ? value / (2 - value) : value;
}

/** The value of a metric that has this share. */
export function fromShare(target: Target, share: number): number {
  const { metric } = target;
  if (metric === 'f1' && !isRowMean(target)) return Number(((2 * share) / (1 + share)).toFixed(12));
  return metric === 'false-positive-rate' ? complement(share) : share;
}

/** Whether a row is among those that are drawn. This never depends on its label, so their number is known. */
export function isInFrame(target: Target, prediction: string | undefined): boolean {
  if (target.metric !== 'precision') return true;
  return isRowMean(target) ? rowScoreRange(target, prediction)[1] === 1 : seenBy(target, prediction) === target.class;
}

function scoreOf({ metric, class: positive }: Target, prediction: string | undefined, label: string): Score {
  if (metric === 'accuracy' || metric === 'precision') return Number(prediction === label);
  if (metric === 'f1' ? label !== positive && prediction !== positive : (label === positive) !== (metric === 'recall'))
    return 'neutral';
  return Number((prediction === positive) === (label === positive));
}

/** The worst and the best that a row can count as. They differ only for a skip, which may hide any label. */
export function scoreRange(
  target: Target,
  predicted: string | undefined,
  answered: string | undefined,
): [worst: Score, best: Score] {
  if (isRowMean(target)) return rowScoreRange(target, predicted, answered);
  const [prediction, label] = [seenBy(target, predicted), seenBy(target, answered)];
  if (label !== undefined) return [scoreOf(target, prediction, label), scoreOf(target, prediction, label)];
  if (target.metric === 'accuracy' || target.metric === 'precision') return [0, Number(prediction !== undefined)];
  if (target.metric === 'f1') return [0, prediction === target.class ? 1 : 'neutral'];
  const canMiss = (prediction === target.class) !== (target.metric === 'recall');
  return canMiss ? [0, 'neutral'] : ['neutral', 1];
}

/** The share that a target asks for, which is to be high whatever the metric. */
export function levelOf(target: Target): number {
  return asShare(target, target.target ?? 0);
}

/** Turns bounds on the share back into bounds on the metric. They are rounded outward, unless they are the target itself. */
export function claimBetween(target: Target, low: number, high: number, share?: number): Claim {
  const [lower, upper] = [fromShare(target, low), fromShare(target, high)].sort((left, right) => left - right);
  const rounded = lower === target.target ? lower : Math.floor(10_000 * lower + 1e-7) / 10_000;
  return {
    ...target,
    ...(share !== undefined && { estimate: Number(fromShare(target, share).toFixed(4)) }),
    lower: rounded,
    upper: upper === target.target ? upper : Math.ceil(10_000 * upper - 1e-7) / 10_000 + 0,
  };
}

export function positiveOf(targets: readonly Target[]): string | undefined {
  return targets.find((target) => target.class !== undefined)?.class;
}

export function withRenamedClasses<Of extends Target>(targets: readonly Of[], nameOf: (name: string) => string): Of[] {
  return targets.map((target) => (target.class === undefined ? target : { ...target, class: nameOf(target.class) }));
}

export const isAccuracyAlone = (targets: readonly Target[]): boolean =>
  targets.every(({ metric }) => metric === 'accuracy');
