// Chooses what to audit, from a learner's beliefs. A poor choice costs labels or recall, and never validity.
import type { Expectation, OperatingPoint, Outlook } from '../learner/outlook.ts';
import type { Aim } from '../rule/certificate.ts';
import type { Rule } from '../rule/rule.ts';
import { drawsToGain } from './betting.ts';
import { asShare } from './metrics.ts';

export interface Candidates {
  readonly rule: Rule;
  /** The operating points to walk through, safest first. None if the rule is audited as it is. */
  readonly settings?: readonly number[];
  /** About how many labels the first candidate will take, if it makes this multiple of its expected errors. */
  costWith(errorFactor: number): number;
}

/** What a mixture of bets loses against the best single one. */
export const MIXTURE_NATS = 1;
/**
 * One early failure ends the walk, so for precision it starts with at most half of the positive rows. The very top of a
 * score is often odd, so it starts with no fewer than a fifth.
 */
const OPENING_SHARES = { least: 0.2, most: 0.5 };
/** The walk may start wherever the expected errors are within this share of those allowed, or near the least there is. */
const SAFE_STRAIN = { precision: 0.85, other: 0.1, nearLeast: 1.25 };
/** It ends where the opposite metric has come this near to its best. */
const ENOUGH = 0.999;
/** It leaves out points that are expected to fall this far short of a target. */
const HOPELESS_SHORTFALL = 0.3;

/** The share that is expected for a metric, the rows that are drawn from, and how many of them count. */
export function prospectOf(
  { metric }: Aim,
  { correct, predictedPositive, truePositive }: Expectation,
  { rows, positives }: Outlook,
): [share: number, frame: number, counting: number] {
  if (metric === 'accuracy') return [correct / rows, rows, rows];
  if (metric === 'precision') return [truePositive / predictedPositive, predictedPositive, predictedPositive];
  if (metric === 'recall') return [truePositive / positives, rows, positives];
  return [1 - (predictedPositive - truePositive) / (rows - positives), rows, rows - positives];
}

const targetOf = (aim: Aim): number => asShare(aim, aim.target ?? 0);

/** About how many labels it takes to certify one point, if it makes `errorFactor` times its expected errors. */
export function auditCost(
  outlook: Outlook,
  point: Expectation,
  aims: readonly Aim[],
  delta: number,
  errorFactor: number,
): number {
  const costs = aims.map((aim) => {
    const [share, frame, counting] = prospectOf(aim, point, outlook);
    const draws =
      (drawsToGain(MIXTURE_NATS - Math.log(delta), 1 - errorFactor * (1 - share), targetOf(aim)) * frame) / counting;
    return Number.isFinite(draws) ? draws / (1 + draws / frame) : Infinity;
  });
  return Math.max(...costs);
}

export function chooseCandidates(outlook: Outlook, aims: readonly Aim[], delta: number): Candidates {
  const costOf =
    (point: Expectation) =>
    (errorFactor: number): number =>
      auditCost(outlook, point, aims, delta, errorFactor);
  /** The expected errors as a multiple of those allowed, for the tightest target. */
  const strainOf = (point: Expectation): number =>
    Math.max(...aims.map((aim) => (1 - prospectOf(aim, point, outlook)[0]) / (1 - targetOf(aim))));

  const wants = (metric: Aim['metric']): boolean => aims.some((aim) => aim.metric === metric);
  const wantsFew = wants('precision') || wants('false-positive-rate');
  const { rule, expected, adjustable, positives } = outlook;
  if (outlook.points.length === 0 || !(wantsFew || wants('recall'))) return { rule, costWith: costOf(expected) };

  // From the safest point for the targets to the best for the opposite metric.
  const points = wantsFew ? outlook.points : outlook.points.toReversed();
  const isWalk = wantsFew !== wants('recall') && !wants('accuracy');
  const isCautious = ({ predictedPositive: rows }: OperatingPoint): boolean =>
    rows >= OPENING_SHARES.least * positives && rows <= OPENING_SHARES.most * positives;
  const cautious = wants('precision') && isWalk ? points.filter(isCautious) : [];
  const openings = cautious.length > 0 ? cautious : points;
  const leastStrain = Math.min(...openings.map(strainOf));
  const safe = isWalk
    ? Math.max(SAFE_STRAIN.nearLeast * leastStrain, SAFE_STRAIN[wants('precision') ? 'precision' : 'other'])
    : leastStrain;
  const first = openings.findLast((point) => strainOf(point) <= safe) ?? openings[0];
  if (wantsFew && wants('recall')) return { rule: adjustable, settings: [first.setting], costWith: costOf(first) };

  const opposite = (point: OperatingPoint): number =>
    point.truePositive / (wantsFew ? positives : point.predictedPositive);
  const rest = points
    .slice(points.indexOf(first))
    .filter(
      (point) =>
        point === first ||
        aims.every((aim) => prospectOf(aim, point, outlook)[0] >= targetOf(aim) - HOPELESS_SHORTFALL),
    );
  const best = Math.max(...rest.map(opposite));
  const walk = rest.slice(0, 1 + rest.findIndex((point) => !(opposite(point) < ENOUGH * best)));
  return { rule: adjustable, settings: walk.map(({ setting }) => setting), costWith: costOf(first) };
}
