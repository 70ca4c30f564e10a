// The library's entry points for a rule that is already in use.

import { locating } from '../common/messages.ts';
import { type CheckResult, ShiftWatch } from '../drift/shift-watch.ts';
import { diffRules, RowComparison, type RuleDiff } from '../rule/diff.ts';
import { inputCellsIn } from '../rule/predict.ts';
import type { Rule } from '../rule/rule.ts';
import { parseRule } from '../rule/rule-json.ts';

function visit(rows: Iterable<object>, work: (row: object) => void): void {
  let count = 0;
  const place = (): string => `Row ${count}`;
  locating(place, () => {
    for (const row of rows) {
      count++;
      work(row);
    }
  });
}

/** Whether some rows have moved from the table that a rule was learned on. It needs no labels. */
export function check(rule: Rule, rows: Iterable<object>): CheckResult {
  const checked = parseRule(rule);
  const watch = new ShiftWatch(checked);
  visit(rows, (row) => watch.add(inputCellsIn(checked, row)));
  return watch.result();
}

/** What differs between two rules and, given rows, which predictions change. */
export function diff(old: Rule, next: Rule, rows?: Iterable<object>): RuleDiff {
  const rules = [parseRule(old), parseRule(next)] as const;
  if (rows === undefined) return diffRules(...rules);
  const comparison = new RowComparison(...rules);
  visit(rows, (row) => comparison.add(rules.map((rule) => inputCellsIn(rule, row))));
  return comparison.result();
}
