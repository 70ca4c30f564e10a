import type { AttemptRecord } from '../learner/journal-record.ts';
import type { Aim } from '../rule/certificate.ts';

const FIRST_SHARE = 0.9;

/** The δ of attempt number 1, 2, 3, …: 90%, 5%, 1.7%, … of the whole, which sum to it. */
export function attemptDelta(number: number, confidence: number): number {
  return (1 - confidence) * (number === 1 ? FIRST_SHARE : (1 - FIRST_SHARE) / (number * (number - 1)));
}

/** Every earlier attempt on the same inputs that shared a metric with this one counts, however it ended. */
export function nextAttemptNumber(earlier: readonly AttemptRecord[], inputsHash: string, aims: readonly Aim[]): number {
  const isShared = (aim: Aim): boolean =>
    aims.some(({ metric, class: positive }) => aim.metric === metric && aim.class === positive);
  return 1 + earlier.filter((attempt) => attempt.inputsHash === inputsHash && attempt.aims.some(isShared)).length;
}
