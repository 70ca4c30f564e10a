import type { Dataset } from '../dataset/dataset.ts';
import { type PoolPredictions, predictPool } from '../dataset/pool-predictions.ts';
import type { Aim } from '../rule/certificate.ts';
import { classesOf } from '../rule/kinds.ts';
import type { Rule } from '../rule/rule.ts';

export function isScreening(aims: readonly Aim[]): boolean {
  return aims.length === 1 && aims[0].metric === 'recall';
}

/**
 * What a labelled table holds in the rows that the source has not answered. Calling them all positive would meet any
 * recall. So where that is the only target, none is, and those that the rule would call positive count as its closest calls.
 */
export function tablePredictions(rule: Rule, aims: readonly Aim[], dataset: Dataset): PoolPredictions {
  const plain = predictPool(rule, dataset);
  if (!isScreening(aims)) return plain;
  const positive = aims[0].class;
  const [other] = classesOf(rule).filter((name) => name !== positive);
  const without: Rule =
    rule.kind === 'cutoff'
      ? { ...rule, above: other, below: other }
      : { ...rule, classes: rule.classes.filter(({ name }) => name !== positive) };
  return {
    ...plain,
    classOf: other === undefined ? () => undefined : predictPool(without, dataset).classOf,
    marginOf: (row) => (plain.classOf(row) === positive ? 0 : plain.marginOf(row)),
  };
}
