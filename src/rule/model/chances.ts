import { argMax, softmaxRows } from '../../base/math/dense.ts';
import { logitOf } from '../../base/math/logistic.ts';

/** At this factor on the points, the classes keep their order and little else. */
const LEAST_SCALE = 0.01;
const MOST_STEPS = 50;

/**
 * A chance for each class, in the order of their points. The points are scaled until the leading class has the chance
 * `leading`, or as near to it as that order allows.
 */
export function chancesWithLead(totals: Float64Array, leading: number): Float64Array {
  const lead = argMax(totals);
  const gaps = totals.filter((_, k) => k !== lead).map((total) => total - totals[lead]);
  const [nearest, wanted] = [Math.max(...gaps), logitOf(leading)];
  let scale = LEAST_SCALE;
  // The leader's log odds are concave in the scale, so Newton's steps approach it from below. In a tie they have no slope.
  for (let step = 0; step < MOST_STEPS && nearest < 0; step++) {
    let [mass, moment] = [0, 0];
    for (const gap of gaps) {
      const weight = Math.exp(scale * (gap - nearest));
      [mass, moment] = [mass + weight, moment - weight * gap];
    }
    const lacking = wanted + scale * nearest + Math.log(mass);
    if (!(lacking > 1e-9)) break;
    scale += (lacking * mass) / moment;
  }
  return softmaxRows(
    totals.map((total) => scale * total),
    totals.length,
  );
}
