// What a person may be told while an attempt is open.

import type { Attempt } from '../../audit/attempt.ts';
import { counted, listed, wholeNumber } from '../../common/wording.ts';
import { describeTarget } from '../../rule/describe-certificate.ts';
import type { TargetProgress } from './agenda.ts';

export const WITHDRAWN =
  'An answer was corrected against the rule, so its certificate is withdrawn. Undo the correction to restore it.';

/** A forecast that moved with each answer would tell whether that one agreed with the rule. */
const FORECAST_EVERY = 20;
/** In standard errors, since an early mistake or two should not read as a lost cause. */
const FORECAST_OPTIMISM = 0.5;

const forecasts = new WeakMap<Attempt, { readonly at: number; readonly more: number }>();

export function auditProgress(
  attempt: Attempt,
  budgetLeft: number,
): Pick<TargetProgress, 'drawn' | 'likelyMore' | 'ifStopped'> {
  const { sequence, asked: drawn } = attempt;
  let forecast = forecasts.get(attempt);
  if (forecast === undefined || drawn >= forecast.at + Math.min(FORECAST_EVERY, forecast.more)) {
    forecast = { at: drawn, more: Math.max(FORECAST_EVERY / 2, sequence.drawsToGo(FORECAST_OPTIMISM)) };
    forecasts.set(attempt, forecast);
  }
  const { aims } = sequence.record;
  if (!attempt.isMet) {
    const more = Math.ceil(forecast.at + forecast.more - drawn);
    const likelyMore = Number.isFinite(more) ? more : undefined;
    return { drawn, likelyMore, ifStopped: 'Stopping now gives no certificate. The audit can go on later.' };
  }
  const { coverage } = sequence.chosen.predictions;
  const called = coverage.classes.find(({ name }) => aims.some((aim) => aim.class === name));
  const reach = called
    ? `, for a rule that calls ${counted(called.rows, 'row')} positive. More answers may improve on that`
    : '';
  return {
    drawn,
    likelyMore: Number.isFinite(budgetLeft) ? budgetLeft : 0,
    ifStopped: `Stopping now certifies ${listed(aims.map((aim) => describeTarget(aim)))}${reach}.`,
  };
}

export function describeAuditProgress({ drawn, likelyMore, ifStopped }: TargetProgress): string {
  const ahead =
    likelyMore === undefined
      ? ', and it looks unlikely to pass'
      : likelyMore > 0
        ? `, and about ${wholeNumber(likelyMore)} more are likely`
        : '';
  return `${counted(drawn, 'row')} drawn${ahead}. ${ifStopped}`;
}
