// What a person may be told while an attempt is open.

import type { Attempt } from '../../audit/attempt.ts';
import { positiveOf } from '../../audit/metrics.ts';
import { counted, wholeNumber } from '../../common/wording.ts';
import { drawsToGo } from '../../planning/cost.ts';
import { PLANNING } from '../../planning/settings.ts';
import { describeTargets } from '../../rule/describe-certificate.ts';
import type { TargetProgress } from './agenda.ts';

/** An early mistake or two should not read as a lost cause, so the misses are discounted by this many standard errors. */
const SHOWN_OPTIMISM = 0.5;

const estimates = new WeakMap<Attempt, { readonly at: number; readonly draws: number }>();

/** It rests on the attempt's last check, and so neither gives the latest prediction away nor changes at a restart. */
export function likelyDraws(attempt: Attempt): number | undefined {
  const drawn = attempt.ownEntries.length;
  const at = drawn - (drawn % PLANNING.checkEvery);
  if (estimates.get(attempt)?.at !== at)
    estimates.set(attempt, { at, draws: drawsToGo(attempt.sequenceAfter(at), SHOWN_OPTIMISM) });
  const more = Math.max(1, Math.ceil(at + (estimates.get(attempt)?.draws ?? 0) - drawn));
  return Number.isFinite(more) ? more : undefined;
}

/** `spare` is how many more labels may go on a better candidate. */
export function auditProgress(
  attempt: Attempt,
  spare: number,
): Pick<TargetProgress, 'drawn' | 'likelyMore' | 'ifStopped'> {
  const { record, chosen } = attempt.sequence;
  const drawn = attempt.ownEntries.length;
  if (!attempt.isMet)
    return {
      drawn,
      likelyMore: likelyDraws(attempt),
      ifStopped: 'Stopping now gives no certificate. The audit can go on later.',
    };
  const called = chosen.predictions.coverage.classes.find(({ name }) => name === positiveOf(record.aims));
  const reach = called
    ? `, for a rule that calls ${counted(called.rows, 'row')} positive. More answers may improve on that`
    : '';
  return {
    drawn,
    likelyMore: Math.max(0, spare),
    ifStopped: `Stopping now certifies ${describeTargets(record.aims)}${reach}.`,
  };
}

export function describeAuditProgress({ drawn, likelyMore, ifStopped }: TargetProgress): string {
  const likely = likelyMore ? `, and about ${wholeNumber(likelyMore)} more are likely` : '';
  return `${counted(drawn, 'row')} drawn${likelyMore === undefined ? ', and it looks unlikely to pass' : likely}. ${ifStopped}`;
}
