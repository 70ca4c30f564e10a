// What a person may be told while an attempt is open.

import { counted } from '../../base/wording.ts';
import type { Attempt } from '../../certify/audit/attempt.ts';
import { drawsToGo } from '../../certify/planning/cost.ts';
import { PLANNING } from '../../certify/planning/settings.ts';
import { describeTargets } from '../../rule/describe-certificate.ts';
import type { TargetProgress } from '../agenda.ts';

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

export function auditProgress(
  attempt: Attempt,
): Pick<TargetProgress, 'drawn' | 'likelyMore' | 'ifStopped' | 'outlook'> {
  const [drawn, { targets }] = [attempt.ownEntries.length, attempt.state.record];
  if (attempt.isMet) return { drawn, likelyMore: 0, ifStopped: `Stopping now certifies ${describeTargets(targets)}.` };
  const likelyMore = likelyDraws(attempt);
  return {
    drawn,
    likelyMore,
    ifStopped: 'Stopping now gives no certificate. The audit can go on later.',
    outlook:
      likelyMore === undefined
        ? `On the answers so far, this audit is unlikely to certify ${describeTargets(targets)}.`
        : `About ${counted(likelyMore, 'more answer')} should certify ${describeTargets(targets)}.`,
  };
}

export function describeAuditProgress({ drawn, ifStopped, outlook = '' }: TargetProgress): string {
  return `${counted(drawn, 'row')} drawn. ${ifStopped} ${outlook}`.trim();
}
