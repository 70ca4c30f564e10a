import type { Dataset } from '../../data/dataset/dataset.ts';
import { evenRows } from '../../data/dataset/even-rows.ts';
import { predictPool } from '../../data/dataset/pool-predictions.ts';
import { summariseDiff } from '../../rule/describe-diff.ts';
import { diffRules, speltAs } from '../../rule/diff.ts';
import { encoderOf, inputOf } from '../../rule/kinds.ts';
import type { Rule } from '../../rule/rule.ts';

/** How a new rule differs from the one that it replaces. Undefined if that read other columns. */
export function changesOn(
  dataset: Dataset,
  old: Rule | undefined,
  next: Rule,
): { changedRows: number; summary: string } | undefined {
  if (old === undefined || JSON.stringify(inputOf(old)) !== JSON.stringify(inputOf(next))) return undefined;
  // The run may lack the vectors that an old model reads.
  if (encoderOf(old) && JSON.stringify(encoderOf(old)) !== JSON.stringify(encoderOf(next))) return undefined;
  if (encoderOf(next) && dataset.vectors?.hash() === undefined && evenRows(dataset).length < dataset.rowCount)
    return undefined;
  const [before, after] = [speltAs(old, next), next].map((rule) => predictPool(rule, dataset).classOf);
  const moves = new Map<string, { from: string | undefined; to: string | undefined; rows: number }>();
  let changedRows = 0;
  for (let row = 0; row < dataset.rowCount; row++) {
    const [from, to] = [before(row), after(row)];
    if (from === to) continue;
    const key = JSON.stringify([from, to]);
    moves.set(key, { from, to, rows: (moves.get(key)?.rows ?? 0) + 1 });
    changedRows++;
  }
  const changes = [...moves.values()].sort((left, right) => right.rows - left.rows);
  return {
    changedRows,
    summary: summariseDiff({ ...diffRules(old, next), rows: dataset.rowCount, changedRows, changes }),
  };
}
