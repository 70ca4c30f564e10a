import { InputError, option } from '../base/messages.ts';
import { attemptDelta } from '../certify/audit/account.ts';
import { type Cost, leastCostOf } from '../certify/planning/least-cost.ts';
import { disjunctionRequirements } from '../papers/disjunctions/bounds.ts';
import type { Requirement } from '../papers/requirement.ts';
import { thresholdRequirements } from '../papers/thresholds/formulas.ts';
import type { OptionsOf, Schema } from './option-schema.ts';
import { DEFAULT_CONFIDENCE, PAPER_DEFAULTS, PLAN } from './options.ts';
import { targetsFrom } from './targets.ts';

export interface PlanOptions extends OptionsOf<typeof PLAN> {}

export interface Plan {
  /** The options, with the defaults filled in. */
  readonly given: PlanOptions;
  /** What a first audit of the targets costs, if there are any. */
  readonly audit?: Cost;
  readonly thresholds: readonly Requirement[];
  readonly disjunctions: readonly Requirement[];
}

function firstAuditCost(options: PlanOptions): Cost | undefined {
  const { confidence = DEFAULT_CONFIDENCE, rows = Infinity, prevalence, positive } = options;
  // The cost is the same for any class, so none need be named.
  const targets = targetsFrom({ ...options, positive: positive ?? 'any' }).map((one) => ({
    ...one,
    class: one.class && positive,
  }));
  if (targets.length === 0) return undefined;
  return leastCostOf(targets, { confidence, delta: attemptDelta(1, confidence), rowsFor: () => rows, prevalence });
}

/** The labelled and unlabeled rows that each theorem asks for, and the labels that a target does. */
export function plan(options: PlanOptions = {}): Plan {
  const { epsilon = PAPER_DEFAULTS.epsilon, delta = PAPER_DEFAULTS.delta, rows = 100_000, tokens = 10_000 } = options;
  const { nonIndicators = 0, components = 2, rarestShare = epsilon, logHypotheses, noise } = options;
  for (const [name, value] of Object.entries(options))
    if (value !== undefined) (PLAN as Schema)[name]?.check(name, value);
  if (nonIndicators + components > tokens)
    throw new InputError(
      `${option('nonIndicators')} and ${option('components')} add up to more than ${option('tokens')}. Raise ${option('tokens')}.`,
    );
  const given = { epsilon, delta, rows, tokens, nonIndicators, components, rarestShare, logHypotheses, noise };
  return {
    given,
    audit: firstAuditCost(options),
    thresholds: thresholdRequirements(epsilon, rows),
    disjunctions: disjunctionRequirements(given),
  };
}
