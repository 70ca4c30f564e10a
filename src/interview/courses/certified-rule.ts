// What a run that certifies a rule gives and says.

import { option } from '../../base/messages.ts';
import { counted, wholeNumber } from '../../base/wording.ts';
import type { Attempt } from '../../certify/audit/attempt.ts';
import { consistencyWarnings, labelWarnings } from '../../certify/audit/findings.ts';
import { positiveOf } from '../../certify/audit/metrics.ts';
import { searchAllowance } from '../../certify/planning/decide.ts';
import { ALLOWANCE } from '../../certify/planning/settings.ts';
import { labelled } from '../../learn/learner.ts';
import { describeTargets, WITHDRAWN } from '../../rule/describe-certificate.ts';
import { hashOfRule } from '../../rule/kinds.ts';
import type { Status } from '../agenda.ts';
import { resultOf, resultOfAnswers } from '../learned-result.ts';
import type { Planner, Product } from '../planner.ts';
import type { Result } from '../result.ts';
import { auditProgress } from './audit-progress.ts';
import { believedTradeOff, searchProgress } from './search-progress.ts';

const NO_GUARANTEE = 'This is the best rule so far, and it has no guarantee.';

export const CERTIFIED_RULE: Product<Result> = {
  progress(planner, budget) {
    const { certification } = planner;
    const { running, learning } = certification;
    const { sentence, fewestLabels } = certification.leastCost(running?.state.record.delta);
    const spare = Math.min(searchAllowance(planner.fundsOf(budget)), learning.dataset.rowCount) - learning.spent;
    const frozenAfter = running && learning.entries.filter(({ at }) => at < running.state.at).length;
    const progress = !running
      ? {
          drawn: 0,
          ifStopped: 'Stopping now saves the best rule so far, with no certificate.',
          outlook: learningOutlook(planner, describeTargets(certification.goal.targets), fewestLabels),
        }
      : running.isMet && running.state.record.claim.kind !== 'rule'
        ? searchProgress(running, planner.reviews.at(frozenAfter ?? 0)?.ofRule, spare)
        : auditProgress(running);
    return { cost: `${sentence} Learning comes on top.`, fewestLabels, ...progress };
  },
  outcome(planner, status) {
    const { running } = planner.certification;
    return running?.isMet && running.isClosed ? certified(planner, running) : uncertified(planner, status);
  },
};

function certified({ certification, reviews }: Planner, attempt: Attempt): Result {
  const { learning, goal } = certification;
  const rule = certification.ruleOf(attempt);
  const { byClass, certificate: plain } = certification.findingsOf(attempt);
  const { keeps } = attempt.sequence.chosen.predictions;
  const before = learning.knowledge(learning.log.entries.filter(({ at }) => at < attempt.state.at)).evidence;
  const taught = labelled(before.answers).filter(
    ({ row }) => goal.abstain && learning.log.isInTable(row) && keeps(row),
  ).length;
  const certificate = { ...plain, ruleHash: hashOfRule(rule), ...(taught > 0 && { taught }) };
  const later = `This certifies the rows of this table. For rows that come later, audit a fresh sample of them with ${option('population')} and ${option('abstain')}.`;
  const warnings = [...labelWarnings(attempt), ...consistencyWarnings(certificate), ...(taught > 0 ? [later] : [])];
  const result = resultOf(learning, { rule: { ...rule, certificate }, warnings }, 'target-met');
  const called = result.coverage.classes.find(({ name }) => name === positiveOf(goal.targets));
  const beliefs = called && reviews.at(learning.entries.length)?.ofRule;
  return {
    ...result,
    certificate,
    byClass,
    believed: beliefs && believedTradeOff(called, beliefs),
    ...(attempt.nextDraws(1).length > 0 && { offer: { labels: ALLOWANCE.labelsOncePassed } }),
  };
}

function uncertified({ certification }: Planner, { stopReason }: Status): Result {
  const { learning, register, goal, latest } = certification;
  const result = resultOfAnswers(learning, stopReason);
  const why =
    stopReason === 'out-of-reach'
      ? `No rule was certified: on the answers so far, ${describeTargets(goal.targets)} is out of reach. Lower the target or, to try on regardless, give ${option('more')}.`
      : `No rule was certified for ${describeTargets(goal.targets)}${latest ? `, after ${counted(latest.state.record.number, 'attempt')}` : ''}.`;
  return {
    ...result,
    certificate: register.blankCertificate(goal, result.rule),
    warnings: [...result.warnings, ...(register.withdrawn().length > 0 ? [WITHDRAWN] : []), `${why} ${NO_GUARANTEE}`],
  };
}

function learningOutlook({ lastForecast, reviews }: Planner, targets: string, fewestLabels: number): string {
  if (lastForecast === undefined)
    return `Certifying ${targets} takes an audit of at least ${counted(fewestLabels, 'answer')}, after some learning. A closer forecast follows after ${counted(reviews.first, 'answer')}.`;
  const total = Number((lastForecast.answers + lastForecast.labels).toPrecision(2));
  return Number.isFinite(total)
    ? `About ${wholeNumber(total)} answers in all should certify ${targets}.`
    : `On the answers so far, ${targets} looks out of reach.`;
}
