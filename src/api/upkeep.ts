// The library's entry points for a rule that is already in use.

import { locating } from '../base/messages.ts';
import { type CheckResult, ShiftWatch } from '../data/drift/shift-watch.ts';
import { diffRules, RowComparison, type RuleDiff } from '../rule/diff.ts';
import type { Rule } from '../rule/rule.ts';
import { parseRule } from '../rule/rule-json.ts';
import type { Embed } from './encoding.ts';
import { inputCellsIn, vectorReader } from './predict.ts';
import { type RowVector, refuseWithoutEncoder, rowEncoder } from './row-vectors.ts';

function visit(rows: Iterable<object>, work: (row: object, index: number) => void): void {
  let count = 0;
  const place = (): string => `Row ${count}`;
  locating(place, () => {
    for (const row of rows) work(row, count++);
  });
}

/** Whether some rows have moved from the table that a rule was learned on. It needs no labels. The words in `ignore` raise no alarm. */
export function check(
  rule: Rule,
  rows: Iterable<object>,
  options: { readonly ignore?: readonly string[] } = {},
): CheckResult {
  const checked = parseRule(rule);
  const watch = new ShiftWatch(checked);
  visit(rows, (row) => watch.add(inputCellsIn(checked, row)));
  return watch.result(options.ignore);
}

/** With `embed`, which a model that was learned with an encoder needs, it has to wait for the vectors. */
export function diff(
  old: Rule,
  next: Rule,
  rows: Iterable<object>,
  options: { readonly embed: Embed },
): Promise<RuleDiff>;
/** What differs between two rules and, given rows, which predictions change. */
export function diff(old: Rule, next: Rule, rows?: Iterable<object>): RuleDiff;
export function diff(
  old: Rule,
  next: Rule,
  rows?: Iterable<object>,
  options?: { readonly embed: Embed },
): RuleDiff | Promise<RuleDiff> {
  const rules = [parseRule(old), parseRule(next)] as const;
  if (rows === undefined) return diffRules(...rules);
  if (!options?.embed) {
    for (const rule of rules) refuseWithoutEncoder(rule);
    return compareRows(rules, rows, []).diff;
  }
  return compareEncoded(rules, [...rows], options).then(({ diff }) => diff);
}

interface Compared {
  readonly diff: RuleDiff;
  /** Each row's class under the old rule, and under the new. */
  readonly predictions: (string | undefined)[][];
}

function compareRows(
  rules: readonly [Rule, Rule],
  rows: Iterable<object>,
  encoded: (RowVector[] | undefined)[],
  abstain?: boolean,
): Compared {
  const [comparison, readers] = [new RowComparison(...rules, abstain), rules.map(vectorReader)];
  const predictions: Compared['predictions'] = [[], []];
  visit(rows, (row, index) => {
    const cells = rules.map((rule) => inputCellsIn(rule, row));
    const vectors = readers.map((read, side) => encoded[side]?.[index] ?? read(row));
    for (const [side, name] of comparison.add(cells, vectors).entries()) predictions[side].push(name);
  });
  return { diff: comparison.result(), predictions };
}

export async function compareEncoded(
  rules: readonly [Rule, Rule],
  rows: readonly object[],
  { embed, abstain }: { readonly embed?: Embed; readonly abstain?: boolean },
): Promise<Compared> {
  const encode = async (rule: Rule): Promise<RowVector[] | undefined> =>
    (await rowEncoder(rule, embed))?.(rows.map((row) => inputCellsIn(rule, row)));
  return compareRows(rules, rows, await Promise.all(rules.map(encode)), abstain);
}
