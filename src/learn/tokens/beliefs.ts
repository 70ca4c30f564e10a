import { softmaxRows } from '../../base/math/dense.ts';
import type { TokenPool } from '../../data/dataset/token-pool.ts';
import type { Vectors } from '../../data/dataset/vectors.ts';
import { encoderOf, kindOf } from '../../rule/kinds.ts';
import type { Model, TokenRule } from '../../rule/rule.ts';
import type { Beliefs, OperatingPoint } from '../beliefs.ts';
import { RULE } from './settings.ts';

/** A rule or a model, and what one of its points is worth. */
export interface Scaled<Of extends TokenRule | Model> {
  readonly rule: Of;
  readonly logitsPerPoint: number;
}

/** The step between the values that are tried for the positive class's intercept. A rule's points are whole numbers. */
const START_STEPS = { tokens: 1, model: 1 / 8 };

type Sums = { -readonly [Field in keyof Beliefs['expected']]: number };
const emptySums = (): Sums => ({ correct: 0, predictedPositive: 0, truePositive: 0 });

/**
 * A rule is overconfident while it is still changing. So a row's class probabilities are averaged with those of
 * `earlier`, which is the rule from half the answers. On real tables, the disagreement of the two rules tracks the
 * error.
 */
export function tokenBeliefs(
  pool: TokenPool,
  vectors: Vectors | undefined,
  now: Scaled<TokenRule | Model>,
  earlier: Scaled<TokenRule | Model>,
  positive: string | undefined,
): Beliefs {
  const { rule } = now;
  const names = rule.classes.map(({ name }) => name);
  const earlierIndex = names.map((name) => earlier.rule.classes.findIndex((one) => one.name === name));
  const [scoreNow, scoreEarlier] = [now, earlier].map(({ rule: one, logitsPerPoint }) => {
    const scorer = kindOf(one).scorer(one, pool.vocabulary);
    const totals = scorer.totals as Float64Array;
    return (row: number) => {
      const group = pool.groupOf(row);
      const winner = scorer.score(
        pool.termsOf(group),
        pool.numbersOf(group),
        undefined,
        encoderOf(one) && vectors?.ofRow(row),
      );
      return {
        winner: winner as number,
        totals,
        chances: softmaxRows(
          totals.map((total) => total * logitsPerPoint),
          totals.length,
        ),
      };
    };
  });
  function judge(row: number): ReturnType<typeof scoreNow> {
    const [scored, before] = [scoreNow(row), scoreEarlier(row).chances];
    return {
      ...scored,
      chances: scored.chances.map((chance, index) => (chance + (before[earlierIndex[index]] ?? 0)) / 2),
    };
  }
  const step = START_STEPS[rule.kind];
  const focus = positive === undefined ? undefined : names.indexOf(positive);
  const groups = Math.min(pool.groupCount, RULE.rows);
  let sampledRows = 0;
  for (let group = 0; group < groups; group++) sampledRows += pool.sizeOf(group);

  const expected = emptySums();
  const withoutPositives = emptySums();
  /** For each value of the positive class's intercept, this holds the change in the expected counts on reaching it. */
  const gains = new Map<number, Sums>();
  let positives = 0;
  for (let group = 0; group < groups; group++) {
    const rows = (pool.sizeOf(group) * pool.rowCount) / sampledRows;
    const { winner, totals, chances } = judge(pool.rowsOf(group)[0]);
    const rowsOfClass = (index: number): number => rows * chances[index];
    expected.correct += rowsOfClass(winner);
    if (focus === undefined) continue;
    const rival = totals.reduce(
      (best, total, index) => (index !== focus && total > totals[best] ? index : best),
      focus === 0 ? 1 : 0,
    );
    const steps = (rule.classes[focus].start + totals[rival] - totals[focus]) / step;
    const needed = step * (rival < focus ? Math.floor(steps) + 1 : Math.ceil(steps) + 0);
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
  const chancesOf = (row: number): Float64Array => judge(row).chances;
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
