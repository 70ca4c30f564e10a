import { sum } from '../../base/math/dense.ts';
import { sigmoid } from '../../base/math/logistic.ts';
import { evenRows } from '../../data/dataset/even-rows.ts';
import type { TokenPool } from '../../data/dataset/token-pool.ts';
import type { Vectors } from '../../data/dataset/vectors.ts';
import { encoderOf, kindOf } from '../../rule/kinds.ts';
import type { Model, TokenRule } from '../../rule/rule.ts';
import type { Beliefs, OperatingPoint } from '../beliefs.ts';
import { TAGS } from './settings.ts';

/** What may be added to the starts, in a rule's points. */
const SHIFTS = Array.from({ length: 25 }, (_, step) => step - 12);

/** The counts are of the positive tag. Without one they are of all tags, scaled so that a row counts about once. */
export function tagBeliefs(
  pool: TokenPool,
  vectors: Vectors | undefined,
  model: Model,
  rule: TokenRule | Model,
  positive: string | undefined,
): Beliefs {
  const [pointsOf, logitsOf] = [rule, model].map((one) => {
    const scorer = kindOf(one).scorer(one, pool.vocabulary);
    return (row: number): Float64Array => {
      const group = pool.groupOf(row);
      scorer.score(pool.termsOf(group), pool.numbersOf(group), undefined, encoderOf(one) && vectors?.ofRow(row));
      return (scorer.totals as Float64Array).slice();
    };
  });
  const classes = model.classes.map(({ name }) => name);
  const chancesOf = (row: number): Float64Array =>
    logitsOf(row).map((total, k) => sigmoid(total - model.classes[k].start));
  const sample = Array.from(evenRows({ pool, rowCount: pool.rowCount }), (row) => ({
    points: pointsOf(row),
    chances: chancesOf(row),
  }));
  const counted = [...classes.keys()].filter((k) => (positive ?? classes[k]) === classes[k]);
  const present = sum(sample.map(({ chances }) => sum(counted.map((k) => chances[k]))));
  const scale = pool.rowCount / Math.max(sample.length, present);
  function pointAt(setting: number): OperatingPoint {
    let [correct, called, found] = [0, 0, 0];
    for (const { points, chances } of sample) {
      let exact = 1;
      for (let k = 0; k < classes.length; k++) {
        const counts = positive === undefined || k === counted[0];
        const isCalled = points[k] + (counts ? setting : 0) > 0;
        exact *= isCalled ? chances[k] : 1 - chances[k];
        called += Number(isCalled && counts);
        found += isCalled && counts ? chances[k] : 0;
      }
      correct += exact;
    }
    return {
      setting,
      correct: (correct * pool.rowCount) / sample.length,
      predictedPositive: scale * called,
      truePositive: scale * found,
    };
  }
  const points = SHIFTS.map((shift) => pointAt(rule.kind === 'model' ? shift / TAGS.pointsPerLogit : shift));
  const operatingPoints = points.filter(
    ({ predictedPositive }, at) =>
      predictedPositive > (points[at - 1]?.predictedPositive ?? 0) &&
      predictedPositive < scale * sample.length * counted.length,
  );
  return {
    rule,
    adjustable: rule,
    expected: pointAt(0),
    rows: pool.rowCount,
    positives: scale * present,
    operatingPoints,
    classes,
    chancesOf,
  };
}
