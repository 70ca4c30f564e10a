// What a run has earned once one of its candidates has passed, and what testing the later ones is likely to add.

import { counted, percent } from '../../base/wording.ts';
import type { Attempt } from '../../certify/audit/attempt.ts';
import { levelOf, positiveOf } from '../../certify/audit/metrics.ts';
import { expectedShare } from '../../certify/planning/sequences.ts';
import { PLANNING } from '../../certify/planning/settings.ts';
import { evenRows } from '../../data/dataset/even-rows.ts';
import type { Beliefs, ExpectedCounts } from '../../learn/beliefs.ts';
import type { Target } from '../../rule/certificate.ts';
import type { ClassCoverage } from '../../rule/coverage.ts';
import { describeTargets } from '../../rule/describe-certificate.ts';
import type { Result } from '../result.ts';
import type { auditProgress } from './audit-progress.ts';

/** What the learner believes of the positive class, for a rule that calls so many rows positive. */
export function believedTradeOff(
  { name, rows: called }: Pick<ClassCoverage, 'name' | 'rows'>,
  beliefs: Beliefs,
): NonNullable<Result['believed']> {
  const distance = ({ predictedPositive }: ExpectedCounts): number => Math.abs(predictedPositive - called);
  const point = beliefs.operatingPoints.reduce(
    (best, other) => (distance(other) < distance(best) ? other : best),
    beliefs.expected,
  );
  const [recall, precision] = (['recall', 'precision'] as const).map(
    (metric) => expectedShare({ metric }, point, beliefs)[0],
  );
  return { class: name, recall: beliefs.medianRecall?.(called) ?? recall, precision };
}

/** The best bet gains the Kullback–Leibler divergence of the true share from the target, for each draw that counts. */
function drawsToPass(target: Target, point: ExpectedCounts, beliefs: Beliefs, delta: number): number {
  const [level, [believed, frame, counting]] = [levelOf(target), expectedShare(target, point, beliefs)];
  const share = Math.min(believed, 1 - 1e-9);
  const gain = share * Math.log(share / level) + (1 - share) * Math.log((1 - share) / (1 - level));
  return share > level ? (frame / counting) * (-Math.log(delta) / gain) : Infinity;
}

/** `beliefs` are those at the freeze, so they give no answer away. `spare` is how many more answers the run may ask for. */
export function searchProgress(
  attempt: Attempt,
  beliefs: Beliefs | undefined,
  spare: number,
): ReturnType<typeof auditProgress> {
  const [{ chosen, record }, drawn] = [attempt.sequence, attempt.ownEntries.length];
  const [{ targets, claim, delta }, { coverage, keeps }] = [record, chosen.predictions];
  const certifies = `Stopping now certifies ${describeTargets(targets)}`;
  const called = coverage.classes.find(({ name }) => name === positiveOf(targets));
  const upTo = `Up to ${counted(Math.max(0, spare), 'more answer')}`;
  if (called === undefined || beliefs === undefined) {
    const sample = evenRows(attempt.dataset);
    const ifStopped = `${certifies}, for a rule that labels ${percent(sample.filter(keeps).length / sample.length)} of the rows.`;
    return { drawn, likelyMore: Math.max(0, spare), ifStopped, outlook: `${upTo} may let it label more of them.` };
  }
  const other = targets.some(({ metric }) => metric === 'recall') ? 'precision' : 'recall';
  const levelAt = (rows: number): number => Math.round(100 * believedTradeOff({ ...called, rows }, beliefs)[other]);
  const drawsFor = (point: ExpectedCounts): number =>
    Math.max(...targets.map((target) => drawsToPass(target, point, beliefs, delta)));
  const points = new Map(beliefs.operatingPoints.map((point) => [point.setting, point]));
  // Each candidate is better than the one before it, so only the last that is affordable needs a closer look.
  const furthest = (claim.kind === 'operating-point' ? claim.points : [])
    .flatMap((setting) => points.get(setting) ?? [])
    .findLast((point) => drawsFor(point) <= drawn + spare);
  const level = furthest ? levelAt(furthest.predictedPositive) : 0;
  const best = furthest && level > levelAt(called.rows) ? { level, draws: drawsFor(furthest) } : undefined;
  const likelyMore = best ? Math.min(spare, Math.max(PLANNING.checkEvery, Math.round(best.draws - drawn))) : 0;
  return {
    drawn,
    likelyMore,
    ifStopped: `${certifies}, for a rule that calls ${counted(called.rows, 'row')} positive. Its ${other} is about ${levelAt(called.rows)}%, which is not certified.`,
    outlook: best
      ? `About ${counted(likelyMore, 'more answer')} could raise its ${other} to about ${best.level}%.`
      : `More answers are unlikely to raise its ${other}.`,
  };
}
