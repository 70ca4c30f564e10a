// What a person may be told of a run with a target. Every figure of a cost comes from one range.

import { counted, wholeNumber } from '../../base/wording.ts';
import type { Attempt } from '../../certify/audit/attempt.ts';
import type { CostRange } from '../../certify/planning/range.ts';
import { PLANNING } from '../../certify/planning/settings.ts';
import { describeTargets } from '../../rule/describe-certificate.ts';
import type { Budget, TargetProgress } from '../agenda.ts';
import type { Certification } from '../certification.ts';

type Forecast = Pick<TargetProgress, 'likelyMore' | 'likelyMoreRange'>;

export type Stage = Forecast & Pick<TargetProgress, 'drawn' | 'ifStopped' | 'outlook' | 'mostMore' | 'setback'>;

export function forecastFrom(range: CostRange | undefined, asked: number): Forecast {
  return range ? { likelyMore: range.likely - asked, likelyMoreRange: [range.least - asked, range.most - asked] } : {};
}

export function describeAnswers(least: number, most: number, noun: string = 'answer'): string {
  return least < most ? `${wholeNumber(least)} to ${counted(most, noun)}` : counted(most, noun);
}

/** What to tell a person whose run ended short of its target, if it can go on. */
export function howToGoOn({ stopReason, likelyMoreRange }: Forecast & { stopReason: string }): string | undefined {
  const how = { budget: 'The budget is spent. Raise it', stopped: 'Run the same command' }[stopReason];
  const ahead = likelyMoreRange && `, which is likely to take ${describeAnswers(...likelyMoreRange, 'more answer')}`;
  return how && `${how} to go on${ahead ?? ''}.`;
}

export function likelyCost(job: string, { least, most }: CostRange): string {
  return `${job} is likely to take ${describeAnswers(least, most)} in all.`;
}

/** It says no more of the draws than the lack of a range does. */
function withoutForecast(targets: string, drawn: number): string {
  const { checkEvery } = PLANNING;
  return drawn < checkEvery
    ? `The first forecast for certifying ${targets} is made after ${checkEvery} answers.`
    : `The forecast for certifying ${targets} is too unsure to show, as is usual early on or near the target. It is made again every ${checkEvery} answers.`;
}

export function auditProgress(attempt: Attempt, range: CostRange | undefined, asked: number): Stage {
  const [drawn, targets] = [attempt.ownEntries.length, describeTargets(attempt.state.record.targets)];
  if (attempt.isMet)
    return { drawn, likelyMore: 0, likelyMoreRange: [0, 0], ifStopped: `Stopping now certifies ${targets}.` };
  return {
    drawn,
    ...forecastFrom(range, asked),
    ifStopped: 'Stopping now gives no certificate. The audit can go on later.',
    outlook: range ? likelyCost(`Certifying ${targets}`, range) : withoutForecast(targets, drawn),
  };
}

/** The attempt is closed, so that the news of its failure gives no prediction away. */
export function setbackOf(certification: Certification, { left }: Budget): string | undefined {
  const { latest, holdsAnswers } = certification;
  if (!latest?.state.isAbandoned) return undefined;
  const next = holdsAnswers
    ? 'The likeliest mistakes are asked next, and then a new audit begins.'
    : left < certification.leastCost().fewestLabels
      ? 'The budget leaves too little for another, so the rest goes on learning.'
      : 'Learning goes on from its answers, and a new audit begins if the target is still in reach.';
  return `Audit ${latest.state.record.number} found too many mistakes, and was given up after ${counted(latest.ownEntries.length, 'answer')}. ${next}`;
}

export function restartOf({ state: { record } }: Attempt): string {
  return `An answer changed after the last audit had ended, so audit ${record.number} has begun, with a new draw. All audits of these rows share one chance of error, so this one is stricter and takes more answers. A row that has an answer is not asked again.`;
}

export function describeAuditProgress({ drawn, ifStopped, outlook = '' }: TargetProgress): string {
  return `${counted(drawn, 'row')} drawn. ${ifStopped} ${outlook}`.trim();
}
