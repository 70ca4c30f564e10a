// The kinds of claim. Each builds its own candidates and tests from what an attempt froze.

import type { Dataset } from '../../data/dataset/dataset.ts';
import { type PoolPredictions, predictPool } from '../../data/dataset/pool-predictions.ts';
import type { AttemptRecord } from '../../data/journal/record.ts';
import type { ClaimKind, Target } from '../../rule/certificate.ts';
import { classesOf, kindOf, withBand } from '../../rule/kinds.ts';
import type { Rule } from '../../rule/rule.ts';
import type { TestDesign } from './betting.ts';
import { type Frame, MetricTest } from './metric-test.ts';
import { positiveOf } from './metrics.ts';
import { TableTest } from './table-test.ts';

/** What a test needs, whatever its kind. */
export interface TestSetup {
  readonly target: Target;
  readonly frame: Frame;
  readonly predictionOf: (row: number) => string | undefined;
  readonly design: TestDesign;
}

interface ClaimVariant {
  /** The candidate for one of the record's `settings`. */
  candidate(record: AttemptRecord, setting: number): Rule;
  /** The classes and margins that are frozen. The audit sees nothing else of a rule. */
  predict(rule: Rule, targets: readonly Target[], dataset: Dataset): PoolPredictions;
  /** Whether the source's answers are part of what is certified, so that the rows which it has answered are not drawn. */
  readonly holdsAnswers: boolean;
  test(setup: TestSetup, record: AttemptRecord, settled: readonly number[]): MetricTest;
}

const RULE_CLAIM: ClaimVariant = {
  candidate: ({ rule }) => rule,
  predict: (rule, _, dataset) => predictPool(rule, dataset),
  holdsAnswers: false,
  // A sequence is never tested for the verdict "missed", since two early mistakes could end one that had the budget to
  // recover. Otherwise any one target can give that verdict, so δ is split among the targets.
  test: (setup, { settings = [], aims }) =>
    new MetricTest(setup, settings.length < 2 ? setup.design.delta / aims.length : 0),
};

export const CLAIMS: Record<ClaimKind, ClaimVariant> = {
  rule: RULE_CLAIM,
  'operating-point': {
    ...RULE_CLAIM,
    candidate: ({ rule, aims }, point) => kindOf(rule).withOperatingPoint(rule, positiveOf(aims), point),
  },
  band: { ...RULE_CLAIM, candidate: ({ rule }, margin) => withBand(rule, margin) },
  table: {
    ...RULE_CLAIM,
    predict: tablePredictions,
    holdsAnswers: true,
    // Which target is false can change as rows are corrected, so δ is split among the targets by Bonferroni's rule.
    test: ({ design, ...setup }, { aims }, settled) =>
      new TableTest({ ...setup, design: { ...design, delta: design.delta / aims.length } }, settled),
  },
  shares: { ...RULE_CLAIM, holdsAnswers: true },
  gain: RULE_CLAIM,
};

export function claimKindOf({ isTable, settings, abstain, measures }: AttemptRecord): ClaimKind {
  if (measures) return measures;
  return isTable ? 'table' : settings === undefined ? 'rule' : abstain ? 'band' : 'operating-point';
}

export function isScreening(targets: readonly Target[]): boolean {
  return targets.length === 1 && targets[0].metric === 'recall';
}

/**
 * These are a labelled table's predictions for the rows that the source has not answered. Calling them all positive
 * would meet any target for recall. So where recall is the only target, no row is called positive, and the rows that
 * the rule would call positive get a margin of 0.
 */
function tablePredictions(rule: Rule, targets: readonly Target[], dataset: Dataset): PoolPredictions {
  const plain = predictPool(rule, dataset);
  if (!isScreening(targets)) return plain;
  const positive = positiveOf(targets) as string;
  const hasOther = classesOf(rule).some((name) => name !== positive);
  return {
    ...plain,
    classOf: hasOther ? predictPool(kindOf(rule).withoutClass(rule, positive), dataset).classOf : () => undefined,
    marginOf: (row) => (plain.classOf(row) === positive ? 0 : plain.marginOf(row)),
  };
}
