// Alpha spending: all attempts on the same rows share one allowance of δ, which is called their account.

import type { Dataset } from '../../data/dataset/dataset.ts';
import { overlaps } from '../../data/dataset/sketch.ts';
import type { AnswerLog } from '../../data/journal/answer-log.ts';
import type { AttemptRecord } from '../../data/journal/record.ts';
import type { Certificate, SpentAttempts, Target } from '../../rule/certificate.ts';
import { classKey } from '../../rule/class-spelling.ts';
import type { About } from '../claims/claim.ts';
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

const keyOf = ({ metric, class: positive = '' }: Target): string => `${metric} ${classKey(positive)}`;

/**
 * The accounts that an attempt pays from: one for each metric, under any spelling of its class. Claims about a labelled
 * table, the classes' shares and a comparison have their own, and guesses are audited as a rule is.
 */
export function accountsOf(about: About, targets: readonly Target[]): string[] {
  const owner = about === 'guesses' ? 'rule' : about;
  return targets.length > 0 ? targets.map((target) => `${owner} ${keyOf(target)}`) : [owner];
}

/** The attempts that some certificates of one rule have spent, their own included. */
export function spentIn(...certificates: (Certificate | undefined)[]): SpentAttempts[] {
  const all = certificates.flatMap((certificate) => {
    const { spent = [], claims = [], inputsHash = '', attempt: attempts = 0 } = certificate ?? {};
    return [...spent, ...claims.map(({ metric, class: name }) => ({ metric, class: name, inputsHash, attempts }))];
  });
  const ascending = all.sort((left, right) => left.attempts - right.attempts);
  return [...new Map(ascending.map((one) => [`${keyOf(one)} ${one.inputsHash}`, one])).values()];
}

/** A certificate that is to replace another carries on what that one had spent at other metrics, or on other tables. */
export function withSpentAttempts(certificate: Certificate, replaced: Certificate | undefined): Certificate {
  const isOwn = (one: SpentAttempts): boolean =>
    one.inputsHash === certificate.inputsHash &&
    one.attempts === certificate.attempt &&
    certificate.claims.some((claim) => keyOf(claim) === keyOf(one));
  const spent = spentIn(replaced, certificate).filter((one) => !isOwn(one));
  return { ...certificate, ...(spent.length > 0 && { spent }) };
}
