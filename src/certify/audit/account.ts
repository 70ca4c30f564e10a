// This is alpha spending: all attempts on the same rows share one allowance of δ, which is called their account.

import type { Dataset } from '../../data/dataset/dataset.ts';
import { overlaps } from '../../data/dataset/sketch.ts';
import type { AnswerLog } from '../../data/journal/answer-log.ts';
import type { AttemptRecord } from '../../data/journal/record.ts';
import type { Target } from '../../rule/certificate.ts';
import { classKey } from '../../rule/class-spelling.ts';
import type { Goal } from './attempt-register.ts';
import { holdsMostRowsOf } from './subject.ts';

const FIRST_SHARE = 0.9;

/** The δ of attempt number 1, 2, 3, … is 90%, 5%, 1.7%, … of the whole, and these sum to it. */
export function attemptDelta(number: number, confidence: number): number {
  return (1 - confidence) * (number === 1 ? FIRST_SHARE : (1 - FIRST_SHARE) / (number * (number - 1)));
}

/**
 * Whether an attempt was about this table's rows. Dropping or adding a few rows must not open a new account, so an
 * overlap that chance cannot explain is enough.
 */
export function isAboutSameRows({ id, inputsHash, sketch }: AttemptRecord, dataset: Dataset, log: AnswerLog): boolean {
  // With no input to tell tables apart by, all that one journal serves count as one.
  if (inputsHash === dataset.inputsHash || !log.holdsCells) return true;
  return (sketch !== undefined && overlaps(sketch, dataset)) || holdsMostRowsOf(id, dataset, log);
}

/**
 * Whether two attempts pay from one account, if they are about the same rows: they share a metric, under any spelling of its
 * class. Claims about a labelled table, a rule, the classes' shares and a comparison have an account each.
 */
export function shareAccount(one: Pick<Goal, 'aims' | 'isTable' | 'measures'>, other: Goal): boolean {
  const keyOf = ({ metric, class: positive = '' }: Target): string => `${metric} ${classKey(positive)}`;
  return (
    one.isTable === other.isTable &&
    one.measures === other.measures &&
    one.aims.some((target) => other.aims.map(keyOf).includes(keyOf(target)))
  );
}
