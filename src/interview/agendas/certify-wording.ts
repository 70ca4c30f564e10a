// What a run with a target says of its end, beside the certificate.

import { prospectOf } from '../../audit/choose-candidates.ts';
import { type Prospects, reachableAims } from '../../audit/reach.ts';
import { option } from '../../common/option-names.ts';
import { counted, listed } from '../../common/wording.ts';
import type { Outlook } from '../../learner/outlook.ts';
import type { Aim } from '../../rule/certificate.ts';
import type { ClassCoverage } from '../../rule/coverage.ts';
import { describeTarget } from '../../rule/describe-certificate.ts';
import type { Result } from '../result.ts';

/** The labels that a lower target may take, to be offered instead. */
const OFFER_LABELS = 400;

const NO_GUARANTEE = 'This is the best rule so far, and it has no guarantee.';

const describeAims = (aims: readonly Aim[]): string => listed(aims.map((aim) => describeTarget(aim)));

export function describeFailure(aims: readonly Aim[], attempts: number): string {
  return `No rule was certified for ${describeAims(aims)}, after ${counted(attempts, 'attempt')}. ${NO_GUARANTEE}`;
}

export function describeOutOfReach(prospects: Prospects): string {
  const offer = reachableAims(prospects, OFFER_LABELS);
  const instead = offer
    ? `About ${counted(10 * Math.ceil(offer.cost / 10), 'more label')} could certify ${describeAims(offer.aims)}.`
    : 'No lower target looks affordable either.';
  const verdict = `No rule was certified: on the answers so far, ${describeAims(prospects.aims)} is out of reach.`;
  return `${verdict} ${instead} To try on regardless, give ${option('more')}. ${NO_GUARANTEE}`;
}

/** What the learner believes of the positive class, for a rule that calls so many rows positive. */
export function believedTradeOff({ name, rows: called }: ClassCoverage, beliefs: Outlook): Result['believed'] {
  const distance = ({ predictedPositive }: Outlook['expected']): number => Math.abs(predictedPositive - called);
  const point = beliefs.points.reduce(
    (best, other) => (distance(other) < distance(best) ? other : best),
    beliefs.expected,
  );
  const [recall, precision] = (['recall', 'precision'] as const).map(
    (metric) => prospectOf({ metric }, point, beliefs)[0],
  );
  return { class: name, recall, precision };
}
