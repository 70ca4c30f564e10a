// What a run that certifies a rule gives and says.

import { option } from '../../base/messages.ts';
import { counted, percent } from '../../base/wording.ts';
import type { Attempt } from '../../certify/audit/attempt.ts';
import { classFindings, consistencyWarnings, labelWarnings, majorityWarnings } from '../../certify/audit/findings.ts';
import { positiveOf } from '../../certify/audit/metrics.ts';
import { searchAllowance } from '../../certify/planning/decide.ts';
import { ALLOWANCE } from '../../certify/planning/settings.ts';
import { evenRows } from '../../data/dataset/even-rows.ts';
import { type Learned, labelled } from '../../learn/learner.ts';
import { describeTargets, WITHDRAWN } from '../../rule/describe-certificate.ts';
import { hashOfRule } from '../../rule/kinds.ts';
import type { Status } from '../agenda.ts';
import { resultOf, resultOfAnswers } from '../learned-result.ts';
import type { Planner, Product } from '../planner.ts';
import type { Result } from '../result.ts';
import { auditProgress, forecastFrom, likelyCost, type Stage, setbackOf } from './audit-progress.ts';

const NO_GUARANTEE = 'This is the best rule so far, and it has no guarantee.';

export const CERTIFIED_RULE: Product<Result> = {
  progress(planner, budget) {
    const { certification } = planner;
    const { running, learning } = certification;
    const { sentence, fewestLabels } = certification.leastCost(running?.state.record.delta);
    const spare = Math.min(searchAllowance(planner.fundsOf(budget)), learning.dataset.rowCount) - learning.spent;
    const range = running?.isMet ? undefined : planner.costRange(budget);
    const targets = describeTargets(certification.goal.targets);
    const progress: Stage = !running
      ? {
          drawn: 0,
          ...forecastFrom(range, learning.spent),
          setback: setbackOf(certification, budget),
          ifStopped: 'Stopping now saves the best rule so far, with no certificate.',
          outlook: range
            ? likelyCost(`Certifying ${targets}`, range)
            : `Certifying ${targets} takes an audit of at least ${counted(fewestLabels, 'answer')}, after some learning.`,
        }
      : running.isMet && running.state.record.claim.kind !== 'rule'
        ? searchProgress(running, Math.max(0, spare))
        : auditProgress(running, range, learning.spent);
    return { cost: `${sentence} Learning comes on top.`, fewestLabels, ...progress };
  },
  outcome(planner, status) {
    const { running } = planner.certification;
    return running?.isMet && running.isClosed ? certified(planner, running) : uncertified(planner, status);
  },
};

/** What a run has earned once one of its candidates has passed. `spare` is how many more answers it may ask for. */
function searchProgress({ sequence: { chosen, record }, ownEntries, dataset }: Attempt, spare: number): Stage {
  const { coverage, keeps } = chosen.predictions;
  const called = coverage.classes.find(({ name }) => name === positiveOf(record.targets));
  const sample = evenRows(dataset);
  const reach = called
    ? `calls ${counted(called.rows, 'row')} positive`
    : `labels ${percent(sample.filter(keeps).length / sample.length)} of the rows`;
  return {
    drawn: ownEntries.length,
    likelyMore: 0,
    likelyMoreRange: [0, 0],
    mostMore: spare,
    ifStopped: `Stopping now certifies ${describeTargets(record.targets)}, for a rule that ${reach}.`,
    outlook: `Up to ${counted(spare, 'more answer')} may find a better rule that meets the same target.`,
  };
}

function certified({ certification }: Planner, attempt: Attempt): Result {
  const { learning, goal } = certification;
  const rule = certification.ruleOf(attempt);
  const plain = certification.certificateOf(attempt);
  const byClass = classFindings(attempt).map((one) => ({
    ...one,
    name: learning.log.renamed(one.name, attempt.state.at),
  }));
  const { keeps } = attempt.sequence.chosen.predictions;
  const before = learning.knowledge(learning.log.entries.filter(({ at }) => at < attempt.state.at)).evidence;
  const taught = labelled(before.answers).filter(
    ({ row }) => goal.abstain && goal.scope === 'file' && learning.log.isInTable(row) && keeps(row),
  ).length;
  const certificate = { ...plain, ruleHash: hashOfRule(rule), ...(taught > 0 && { taught }) };
  const later = `This certifies the rows of this table. For rows that come later, audit a fresh sample of them with ${option('population')} and ${option('abstain')}.`;
  const warnings = [
    ...labelWarnings(attempt),
    ...majorityWarnings(certificate),
    ...consistencyWarnings(certificate),
    ...(taught > 0 ? [later] : []),
  ];
  // An estimate counts every row, so it would misjudge a rule that leaves some out.
  const estimate: Learned['estimate'] = goal.abstain
    ? undefined
    : (audited) => learning.learned().estimate?.({ ...audited, rule }) ?? {};
  const result = resultOf(learning, { rule: { ...rule, certificate }, warnings, estimate }, 'target-met');
  return {
    ...result,
    certificate,
    byClass,
    ...(attempt.nextDraws(1).length > 0 && { offer: { labels: ALLOWANCE.labelsOncePassed } }),
  };
}

function uncertified({ certification }: Planner, { stopReason }: Status): Result {
  const { learning, register, goal, latest } = certification;
  const result = resultOfAnswers(learning, stopReason);
  const tried = latest ? `, after ${counted(latest.state.record.number, 'attempt')}` : '';
  const why =
    stopReason === 'out-of-reach'
      ? `No rule was certified${tried}: on the answers so far, ${describeTargets(goal.targets)} is out of reach. Lower the target or, to try on regardless, give ${option('more')}.`
      : `No rule was certified for ${describeTargets(goal.targets)}${tried}.`;
  return {
    ...result,
    certificate: register.blankCertificate(goal, result.rule),
    warnings: [...result.warnings, ...(register.withdrawn().length > 0 ? [WITHDRAWN] : []), `${why} ${NO_GUARANTEE}`],
  };
}
