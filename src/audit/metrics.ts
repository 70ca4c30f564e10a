// Every metric as a share that is to be high: the false-positive rate becomes the recall of the other classes.
import type { Claim, Target } from '../rule/certificate.ts';
import type { Outcome } from './betting.ts';

/** 1 − x without a binary tail. */
export function complement(share: number): number {
  return Number((1 - share).toFixed(15));
}

/** The share that a target asks for. It also turns a share back into the metric. */
export function asShare({ metric }: Target, value: number): number {
  return metric === 'false-positive-rate' ? complement(value) : value;
}

/** Whether a row is among those that are drawn. This never depends on its label, so their number is known. */
export function isInFrame({ metric, class: positive }: Target, prediction: string | undefined): boolean {
  return metric !== 'precision' || prediction === positive;
}

export function outcomeOf({ metric, class: positive }: Target, prediction: string | undefined, label: string): Outcome {
  if (metric === 'accuracy' || metric === 'precision') return prediction === label ? 'hit' : 'miss';
  if ((label === positive) !== (metric === 'recall')) return 'neutral';
  return (prediction === positive) === (label === positive) ? 'hit' : 'miss';
}

/** The worst and the best that a row can count as. They differ only for a skip, which may hide any label. */
export function outcomeRange(
  target: Target,
  prediction: string | undefined,
  label: string | undefined,
): [worst: Outcome, best: Outcome] {
  if (label !== undefined) {
    const outcome = outcomeOf(target, prediction, label);
    return [outcome, outcome];
  }
  if (target.metric === 'accuracy' || target.metric === 'precision')
    return ['miss', prediction === undefined ? 'miss' : 'hit'];
  const canMiss = (prediction === target.class) !== (target.metric === 'recall');
  return canMiss ? ['miss', 'neutral'] : ['neutral', 'hit'];
}

export function mirrored(outcome: Outcome): Outcome {
  return outcome === 'hit' ? 'miss' : outcome === 'miss' ? 'hit' : outcome;
}

export function isWorse(outcome: Outcome, than: Outcome): boolean {
  return outcome !== than && (outcome === 'miss' || than === 'hit');
}

/** The share that a target asks for, which is to be high whatever the metric. */
export function levelOf(target: Target): number {
  return asShare(target, target.target ?? 0);
}

/** Turns bounds on the share back into bounds on the metric. */
export function claimBetween(target: Target, low: number, high: number): Claim {
  const bounds = [asShare(target, low), asShare(target, high)];
  return { ...target, lower: Math.min(...bounds), upper: Math.max(...bounds) };
}

export function positiveOf(targets: readonly Target[]): string | undefined {
  return targets.find((target) => target.class !== undefined)?.class;
}

export function withRenamedClasses<Of extends Target>(targets: readonly Of[], nameOf: (name: string) => string): Of[] {
  return targets.map((target) => (target.class === undefined ? target : { ...target, class: nameOf(target.class) }));
}
