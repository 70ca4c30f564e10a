import type { Dataset } from '../../data/dataset/dataset.ts';
import { evenRows } from '../../data/dataset/even-rows.ts';
import type { Beliefs } from '../../learn/beliefs.ts';
import type { Target } from '../../rule/certificate.ts';
import { fromShare, levelOf } from '../audit/metrics.ts';
import { forecastOf } from './forecast.ts';
import { operatingPointSequence } from './sequences.ts';
import { ALLOWANCE, PLANNING } from './settings.ts';

/** What a run that has stopped could still buy. */
export interface Offer {
  /** About how many more labels to allow. */
  readonly labels: number;
  /** The lower targets that those could certify. There are none if they would improve a rule that is already certified. */
  readonly targets?: readonly Target[];
}

/** An offer allows this multiple of its forecast, so that an unlucky draw does not break it. */
const LEEWAY = 2;

function lowered(target: Target, percent: number): number {
  if (target.metric === 'f1') return Math.min(percent / 100, target.target ?? 0);
  return fromShare(target, Math.min(percent / 100, levelOf(target)));
}

/** The strictest targets, in whole percents, that are cheap to certify and that always naming one class would not meet. */
export function lowerTargets(
  beliefs: Beliefs,
  wanted: readonly Target[],
  dataset: Dataset,
  delta: number,
): Offer | undefined {
  const sample = evenRows(dataset);
  const totals = new Float64Array(beliefs.classes.length);
  for (const chances of sample.map(beliefs.chancesOf))
    for (let at = 0; at < totals.length; at++) totals[at] += chances[at];
  const prevalence = beliefs.positives / beliefs.rows;
  const trivial = { accuracy: Math.max(...totals) / sample.length, precision: prevalence, f1: prevalence };
  for (let percent = 99; percent >= 50; percent--) {
    const targets = wanted.map((one) => ({ ...one, target: lowered(one, percent) }));
    if (targets.some((one) => levelOf(one) <= (Reflect.get(trivial, one.metric) ?? 0))) return undefined;
    const { profiles } = operatingPointSequence(beliefs, targets);
    const { drawsNow } = forecastOf(profiles, { delta, labels: undefined, errorFactor: PLANNING.offerErrorFactor });
    if (drawsNow <= ALLOWANCE.labelsOncePassed) return { targets, labels: 50 * Math.ceil((LEEWAY * drawsNow) / 50) };
  }
  return undefined;
}
