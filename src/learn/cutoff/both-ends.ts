// A class that lies at both ends of the scores, as with a signed difference, fits no cut-off.
import type { Observation } from './curve.ts';
import type { OpenRows } from './open-rows.ts';

/** An end is this share of the pool. */
const END_SHARE = 0.05;
/** The labels that a second cut-off must put right, at least, to be believed. */
const FEWEST_SAVED = 4;

/** A rank at an end of the pool that has no label, or whose labels so far go against `expectsYes` there. */
export function uncheckedEnd(
  observations: readonly Observation[],
  open: OpenRows,
  size: number,
  expectsYes: (isTop: boolean) => boolean,
): number | undefined {
  const width = Math.ceil(END_SHARE * size);
  for (const start of [0, size - width]) {
    const inside = observations.filter(({ rank }) => rank >= start && rank < start + width);
    const against = inside.filter(({ yes }) => yes !== expectsYes(start > 0)).length;
    const isUnsettled = inside.length === 0 || (2 * against > inside.length && inside.length <= FEWEST_SAVED);
    const rank = isUnsettled ? open.middleOf(start, start + width) : undefined;
    if (rank !== undefined) return rank;
  }
  return undefined;
}

/** Whether "yes" or "no" lies at both ends, if two cut-offs fit the labels far better than one. They ascend by rank. */
export function classAtBothEnds(observations: readonly Observation[]): 'yes' | 'no' | undefined {
  const [withYes, withNo] = [true, false].map((outer) => {
    // This dynamic programme keeps the fewest errors so far with no cut-off, with one and with two, starting from the
    // class `outer`.
    let [none, one, two] = [0, 0, 0];
    observations.forEach(({ rank, yes }, at) => {
      if (rank !== observations[at - 1]?.rank) [one, two] = [Math.min(none, one), Math.min(none, one, two)];
      const wrong = Number(yes !== outer);
      [none, one, two] = [none + wrong, one + 1 - wrong, two + wrong];
    });
    return { one: Math.min(none, one), two };
  });
  const errors = Math.min(withYes.one, withNo.one);
  // Among noisy labels, a second cut-off saves about the root of the errors by chance.
  if (errors - Math.min(withYes.two, withNo.two) < Math.max(FEWEST_SAVED, 2 * Math.sqrt(errors))) return undefined;
  return withYes.two < withNo.two ? 'yes' : 'no';
}
