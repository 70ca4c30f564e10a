import { InputError, option } from '../../base/messages.ts';
import { counted, percent, wholeNumber } from '../../base/wording.ts';
import type { Target } from '../../rule/certificate.ts';
import { describeTargets, exactPercent } from '../../rule/describe-certificate.ts';
import { fewestDraws } from '../audit/betting.ts';
import { levelOf } from '../audit/metrics.ts';
import { isRowMean } from '../audit/tag-scores.ts';
import { BOLD_BETS } from './bets.ts';

/** What certifying some targets costs. */
export interface Cost {
  /** The labels that it takes if the rule gets every one right. No audit takes fewer. */
  readonly fewestLabels: number;
  readonly sentence: string;
}

export interface CostFacts {
  readonly confidence: number;
  readonly delta: number;
  /** The rows that are drawn from for a target; Infinity if unknown. */
  rowsFor(target: Target): number;
  /** The share of rows that is thought to be positive. */
  readonly prevalence?: number;
}

export function leastCostOf(targets: readonly Target[], { confidence, delta, rowsFor, prevalence }: CostFacts): Cost {
  const costs = targets.map((one) => fewestDraws(levelOf(one), { delta, bets: BOLD_BETS, rows: rowsFor(one) }));
  const fewestLabels = Math.max(...costs);
  const notes = targets.flatMap((one, at) => {
    if (isRowMean(one)) return [];
    if (one.metric === 'precision' && prevalence === undefined)
      return ['(A rule that calls very few rows positive can take fewer.)'];
    if (one.metric === 'accuracy' || one.metric === 'precision') return [];
    const kind = one.metric === 'false-positive-rate' ? 'negative' : 'positive';
    const share = prevalence ? (kind === 'positive' ? prevalence : 1 - prevalence) : 0;
    if (share === 0) return [`Only ${kind} rows count for that, so a rare class takes many times more.`];
    const draws = Math.ceil(1 / (share / costs[at] + 1 / rowsFor(one)));
    if (targets.length > 1 && draws <= fewestLabels) return [];
    return [
      `Only ${kind} rows count for that: if ${percent(share)} are, it takes about ${wholeNumber(Math.max(costs[at], draws))}.`,
    ];
  });
  const least = `Certifying ${describeTargets(targets)} with ${exactPercent(confidence)} confidence takes at least ${counted(fewestLabels, 'label')}`;
  return { fewestLabels, sentence: [`${least}, and more for each mistake that they find.`, ...notes].join(' ') };
}

export function refuseBudget(budget: number, { sentence, fewestLabels }: Cost): never {
  throw new InputError(
    `${sentence} A budget of ${budget} cannot reach it: raise ${option('budget')} to ${fewestLabels} or more, or lower the target.`,
  );
}
