import { classKey } from '../journal/class-names.ts';
import type { AttemptRecord } from '../journal/record.ts';
import type { Aim } from '../rule/certificate.ts';

const FIRST_SHARE = 0.9;

/** The δ of attempt number 1, 2, 3, …: 90%, 5%, 1.7%, … of the whole, which sum to it. */
export function attemptDelta(number: number, confidence: number): number {
  return (1 - confidence) * (number === 1 ? FIRST_SHARE : (1 - FIRST_SHARE) / (number * (number - 1)));
}

/** The same for every spelling of the class, so that a change of spelling cannot open a new account. */
export function measureKey({ metric, class: positive = '' }: Aim): string {
  return `${metric} ${classKey(positive)}`;
}

/**
 * Every earlier attempt that shared a metric with this one counts, however it ended, if it was about the same rows. All
 * samples of a population are about the same rows, so a sample that has grown gets no fresh δ. Claims about
 * a labelled table and about a rule have an account each.
 */
export function nextAttemptNumber(
  earlier: readonly AttemptRecord[],
  next: Pick<AttemptRecord, 'inputsHash' | 'aims' | 'scope' | 'isTable'>,
): number {
  const measures = next.aims.map(measureKey);
  const isAboutSameRows = ({ inputsHash, scope }: AttemptRecord): boolean =>
    inputsHash === next.inputsHash || (scope === 'population' && next.scope === 'population');
  return (
    1 +
    earlier.filter(
      (attempt) =>
        attempt.isTable === next.isTable &&
        isAboutSameRows(attempt) &&
        attempt.aims.some((aim) => measures.includes(measureKey(aim))),
    ).length
  );
}
