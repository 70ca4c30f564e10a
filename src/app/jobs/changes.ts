import type { Dataset } from '../../data/dataset/dataset.ts';
import { evenRows } from '../../data/dataset/even-rows.ts';
import { predictPool } from '../../data/dataset/pool-predictions.ts';
import { diffRules, Moves, type RuleDiff, speltAs } from '../../rule/diff.ts';
import { encoderOf, inputOf } from '../../rule/kinds.ts';
import type { Rule } from '../../rule/rule.ts';

/** How a new rule differs from the one that it replaces. Undefined if that read other columns. */
export function changesOn(dataset: Dataset, old: Rule | undefined, next: Rule): RuleDiff | undefined {
  if (old === undefined || JSON.stringify(inputOf(old)) !== JSON.stringify(inputOf(next))) return undefined;
  // The run may lack the vectors that an old model reads.
  if (encoderOf(old) && JSON.stringify(encoderOf(old)) !== JSON.stringify(encoderOf(next))) return undefined;
  if (encoderOf(next) && dataset.vectors?.hash() === undefined && evenRows(dataset).length < dataset.rowCount)
    return undefined;
  const [before, after] = [speltAs(old, next), next].map((rule) => predictPool(rule, dataset).classOf);
  const moves = new Moves();
  for (let row = 0; row < dataset.rowCount; row++) moves.add(before(row), after(row));
  return { ...diffRules(old, next), ...moves.result() };
}
