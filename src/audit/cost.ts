import { counted, listed, percent, wholeNumber } from '../common/wording.ts';
import type { Aim } from '../rule/certificate.ts';
import { describeTarget, exactPercent } from '../rule/describe-certificate.ts';
import { BOLD_BETS, fewestDraws } from './betting.ts';
import { asShare } from './metrics.ts';

/** What certifying some targets costs. */
export interface Cost {
  /** The labels that it takes if the rule gets every one right. No audit takes fewer. */
  readonly fewestLabels: number;
  readonly sentence: string;
}

export interface CostFacts {
  readonly confidence: number;
  readonly delta: number;
  /** The rows that are drawn from for an aim; Infinity if unknown. */
  rowsFor(aim: Aim): number;
  /** The share of rows that is thought to be positive. */
  readonly prevalence?: number;
}

export function costOf(aims: readonly Aim[], { confidence, delta, rowsFor, prevalence }: CostFacts): Cost {
  const costs = aims.map((aim) =>
    fewestDraws(asShare(aim, aim.target ?? 0), { delta, bets: BOLD_BETS, rows: rowsFor(aim) }),
  );
  const fewestLabels = Math.max(...costs);
  const targets = listed(aims.map((aim) => describeTarget(aim)));
  const notes = aims.flatMap((aim, at) => {
    if (aim.metric === 'precision' && prevalence === undefined)
      return ['(A rule that calls fewer rows than that positive can have them all checked.)'];
    if (aim.metric !== 'recall' && aim.metric !== 'false-positive-rate') return [];
    const kind = aim.metric === 'recall' ? 'positive' : 'negative';
    const share = prevalence ? (kind === 'positive' ? prevalence : 1 - prevalence) : 0;
    if (share === 0) return [`Only ${kind} rows count for that, so a rare class takes many times more.`];
    const draws = Math.ceil(1 / (share / costs[at] + 1 / rowsFor(aim)));
    return [
      `Only ${kind} rows count for that: if ${percent(share)} are, it takes about ${wholeNumber(Math.max(costs[at], draws))}.`,
    ];
  });
  const least = `Certifying ${targets} with ${exactPercent(confidence)} confidence takes at least ${counted(fewestLabels, 'label')}`;
  return { fewestLabels, sentence: [`${least}, and more for each mistake that the rule makes.`, ...notes].join(' ') };
}
