// Claims about a rule: as it is, at the best of some operating points, or with the narrowest of some bands.

import { predictPool } from '../../data/dataset/pool-predictions.ts';
import { classesOf, hashOfRule, kindOf, withBand } from '../../rule/kinds.ts';
import type { Rule } from '../../rule/rule.ts';
import { positiveOf } from '../audit/metrics.ts';
import { type ClaimSetting, type ClaimVariant, candidateOf, type ReadyClaim } from './claim.ts';

function sequenceOf(
  rule: Rule,
  steps: readonly number[] | undefined,
  ruleAt: (step: number) => Rule,
  setting: ClaimSetting,
): ReadyClaim {
  const candidates = (steps ?? [0]).map((step) => () => {
    const adjusted = ruleAt(step);
    return { rule: adjusted, ...candidateOf(predictPool(adjusted, setting.dataset), setting) };
  });
  return { about: 'rule', rule, classes: classesOf(rule), key: [hashOfRule(rule), steps], candidates };
}

export const ruleClaim: ClaimVariant<'rule'> = ({ rule }, setting) => sequenceOf(rule, undefined, () => rule, setting);

export const operatingPointClaim: ClaimVariant<'operating-point'> = ({ rule, points }, setting) =>
  sequenceOf(
    rule,
    points,
    (point) => kindOf(rule).withOperatingPoint(rule, positiveOf(setting.targets), point),
    setting,
  );

export const bandClaim: ClaimVariant<'band'> = ({ rule, bands }, setting) =>
  sequenceOf(rule, bands, (margin) => withBand(rule, margin), setting);
