// Whether a target is worth pursuing, from a learner's beliefs. A wrong judgement loses a certificate and never makes one.
import type { Expectation, Outlook } from '../learner/outlook.ts';
import type { Aim } from '../rule/certificate.ts';
import { auditCost, prospectOf } from './choose-candidates.ts';
import { asShare } from './metrics.ts';

/** How far below its estimate an error rate is taken to be, in standard errors of its logarithm. */
const OPTIMISM = 1.5;
/** A point that calls fewer of the positive rows than this is too little known to be offered. */
const LEAST_RECALL = 0.05;

export interface Prospects {
  readonly outlook: Outlook;
  readonly aims: readonly Aim[];
  readonly delta: number;
}

function pointsOf({ outlook, aims }: Prospects): Expectation[] {
  if (aims.every(({ metric }) => metric === 'accuracy')) return [outlook.expected];
  return [
    outlook.expected,
    ...outlook.points.filter((point) => point.truePositive >= LEAST_RECALL * outlook.positives),
  ];
}

/**
 * Whether no rule on offer could be certified with `spare` labels, even on a hopeful view of beliefs that rest on
 * `labels`. More learning is expected to leave `gain` times the errors.
 */
export function isOutOfReach(prospects: Prospects, labels: number, gain: number, spare: number): boolean {
  const { outlook, aims, delta } = prospects;
  return pointsOf(prospects).every((point) => {
    const errorRate = Math.max(...aims.map((aim) => 1 - prospectOf(aim, point, outlook)[0]));
    const hope = gain * Math.exp(-OPTIMISM / Math.sqrt(labels * errorRate));
    return !(auditCost(outlook, point, aims, delta, hope) <= spare);
  });
}

/** The strictest targets, in whole percents, that `spare` labels are expected to certify, and what they would take. */
export function reachableAims(prospects: Prospects, spare: number): { aims: Aim[]; cost: number } | undefined {
  const { outlook, delta } = prospects;
  const points = pointsOf(prospects);
  for (let percent = 99; percent > 0; percent--) {
    const aims = prospects.aims.map((aim) => ({
      ...aim,
      target: asShare(aim, Math.min(percent / 100, asShare(aim, aim.target ?? 0))),
    }));
    const cost = Math.min(...points.map((point) => auditCost(outlook, point, aims, delta, 1)));
    if (cost <= spare) return { aims, cost };
  }
  return undefined;
}
