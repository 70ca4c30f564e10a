import type { TokenPool } from '../dataset/token-pool.ts';
import type { Beliefs, OperatingPoint } from '../learner/beliefs.ts';
import { softmaxRows } from '../math/dense.ts';
import type { TokenRule } from '../rule/rule.ts';
import { TokenMatcher } from '../rule/tokens/token-matcher.ts';
import { RULE } from './settings.ts';

type Sums = { -readonly [Field in keyof Beliefs['expected']]: number };
const emptySums = (): Sums => ({ correct: 0, predictedPositive: 0, truePositive: 0 });

/**
 * A rule is too sure of itself while it is still changing. So the belief in a row's class is the mean of its chances and
 * those of `earlier`, the rule from half the answers: how far the two differ tracks the error on real tables.
 */
export function tokenBeliefs(
  pool: TokenPool,
  rule: TokenRule,
  earlier: TokenRule,
  positive: string | undefined,
): Beliefs {
  const [matcher, earlierMatcher] = [rule, earlier].map((one) => new TokenMatcher(one, pool.vocabulary));
  const names = rule.classes.map(({ name }) => name);
  const earlierIndex = names.map((name) => earlier.classes.findIndex((one) => one.name === name));
  const chancesBy = ({ totals }: TokenMatcher): Float64Array =>
    softmaxRows(
      totals.map((total) => total * RULE.logitsPerPoint),
      totals.length,
    );
  /** It leaves the group matched in `matcher`. */
  function judge(group: number): { winner: number; chances: Float64Array } {
    const winner = matcher.match(pool.termsOf(group), pool.numbersOf(group));
    earlierMatcher.match(pool.termsOf(group), pool.numbersOf(group));
    const before = chancesBy(earlierMatcher);
    return { winner, chances: chancesBy(matcher).map((now, index) => (now + (before[earlierIndex[index]] ?? 0)) / 2) };
  }
  const focus = positive === undefined ? undefined : names.indexOf(positive);
  const groups = Math.min(pool.groupCount, RULE.rows);
  let sampledRows = 0;
  for (let group = 0; group < groups; group++) sampledRows += pool.sizeOf(group);

  const expected = emptySums();
  const withoutPositives = emptySums();
  /** What changes when the positive class's head start reaches each value. */
  const gains = new Map<number, Sums>();
  let positives = 0;
  for (let group = 0; group < groups; group++) {
    const rows = (pool.sizeOf(group) * pool.rowCount) / sampledRows;
    const { winner, chances } = judge(group);
    const rowsOfClass = (index: number): number => rows * chances[index];
    expected.correct += rowsOfClass(winner);
    if (focus === undefined) continue;
    const { totals } = matcher;
    const rival = totals.reduce(
      (best, total, index) => (index !== focus && total > totals[best] ? index : best),
      focus === 0 ? 1 : 0,
    );
    const needed = rule.classes[focus].start + totals[rival] - totals[focus] + (rival < focus ? 1 : 0);
    const gain = gains.get(needed) ?? emptySums();
    gains.set(needed, gain);
    for (const sums of winner === focus ? [gain, expected] : [gain]) {
      sums.predictedPositive += rows;
      sums.truePositive += rowsOfClass(focus);
    }
    gain.correct += rowsOfClass(focus) - rowsOfClass(rival);
    withoutPositives.correct += rowsOfClass(rival);
    positives += rowsOfClass(focus);
  }

  const operatingPoints: OperatingPoint[] = [];
  for (const [setting, gain] of [...gains].sort(([a], [b]) => a - b).slice(0, -1)) {
    const last = operatingPoints.at(-1) ?? withoutPositives;
    operatingPoints.push({
      setting,
      correct: last.correct + gain.correct,
      predictedPositive: last.predictedPositive + gain.predictedPositive,
      truePositive: last.truePositive + gain.truePositive,
    });
  }
  const chancesOf = (row: number): Float64Array => judge(pool.groupOfRow[row]).chances;
  return {
    rule,
    expected,
    rows: pool.rowCount,
    positives,
    adjustable: rule,
    operatingPoints,
    classes: names,
    chancesOf,
  };
}
