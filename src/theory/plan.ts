import { checkPaperOptions, checkShare, checkWholeNumber, PAPER_DEFAULTS } from '../api/options.ts';
import { DEFAULT_CONFIDENCE, type TargetOptions, targetsFrom } from '../api/targets.ts';
import { attemptDelta } from '../audit/account.ts';
import { type Cost, costOf } from '../audit/cost.ts';
import { InputError } from '../common/input-error.ts';
import { option } from '../common/option-names.ts';
import { disjunctionRequirements } from './disjunctions/bounds.ts';
import type { Requirement } from './requirement.ts';
import { thresholdRequirements } from './thresholds/formulas.ts';

export interface PlanOptions extends TargetOptions {
  /** The share of rows that are positive, on which the cost of recall depends. */
  readonly prevalence?: number;
  /** ε. Default: 0.05. */
  readonly epsilon?: number;
  /** δ. Default: 0.05. */
  readonly delta?: number;
  /** The rows of the table. Default: 100,000 for the theorems, and very many for a target. */
  readonly rows?: number;
  /** n. Default: 10,000. */
  readonly tokens?: number;
  /** k. Default: 0. */
  readonly nonIndicators?: number;
  /** T. Default: 2. */
  readonly components?: number;
  /** ε0. Default: ε. */
  readonly rarestShare?: number;
  /** ln|C(ε)|. Default: T·ln 2, its least value. */
  readonly logHypotheses?: number;
  /** α. Adds the noise-tolerant methods. */
  readonly noise?: number;
}

export interface Plan {
  /** The options, with the defaults filled in. */
  readonly given: PlanOptions;
  /** What a first audit of the targets costs, if there are any. */
  readonly audit?: Cost;
  readonly thresholds: readonly Requirement[];
  readonly disjunctions: readonly Requirement[];
}

function auditCost(options: PlanOptions): Cost | undefined {
  const { confidence = DEFAULT_CONFIDENCE, rows = Infinity, prevalence, positive = 'positive' } = options;
  checkShare('prevalence', prevalence);
  const aims = targetsFrom({ ...options, positive });
  if (aims.length === 0) return undefined;
  return costOf(aims, { confidence, delta: attemptDelta(1, confidence), rowsFor: () => rows, prevalence });
}

/** The labelled and unlabeled rows that each theorem asks for, and the labels that a target does. */
export function plan(options: PlanOptions = {}): Plan {
  const { epsilon = PAPER_DEFAULTS.epsilon, delta = PAPER_DEFAULTS.delta, rows = 100_000, tokens = 10_000 } = options;
  const { nonIndicators = 0, components = 2, rarestShare = epsilon, logHypotheses, noise } = options;
  checkPaperOptions(options);
  checkWholeNumber('rows', rows, 1);
  checkWholeNumber('tokens', tokens, 1);
  checkWholeNumber('components', components, 1);
  if (nonIndicators + components > tokens)
    throw new InputError(
      `${option('nonIndicators')} and ${option('components')} add up to more than ${option('tokens')}. Raise ${option('tokens')}.`,
    );
  if (logHypotheses !== undefined && !(logHypotheses >= 0))
    throw new InputError(`${option('logHypotheses')} must be at least 0.`);
  const given = { epsilon, delta, rows, tokens, nonIndicators, components, rarestShare, logHypotheses, noise };
  return {
    given,
    audit: auditCost(options),
    thresholds: thresholdRequirements(epsilon, rows),
    disjunctions: disjunctionRequirements(given),
  };
}
