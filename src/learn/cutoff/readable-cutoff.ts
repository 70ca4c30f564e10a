import { storedAsFloat } from '../../rule/cutoff/band.ts';

/**
 * A finite cut-off that `lower` is under and `upper` is at or over: the shortest decimal in the middle half of their
 * gap, or `upper` itself where the gap is too narrow to have a middle. Needs `lower < upper`.
 */
export function readableCutoff(lower: number, upper: number): number {
  if (lower === -Infinity && upper === Infinity) return 0;
  // An endless gap has no middle, so one of about the finite score's own size stands in for it.
  const from = lower === -Infinity ? Math.max(-Number.MAX_VALUE, upper - Math.max(1, Math.abs(upper))) : lower;
  const to = upper === Infinity ? Math.min(Number.MAX_VALUE, lower + Math.max(1, Math.abs(lower))) : upper;
  // Divided first, because the width itself can overflow.
  const quarter = to / 4 - from / 4;
  const middle = from + 2 * quarter;
  // A float32 that stands for the cut-off counts as at it, so `lower` must not be that one.
  const fits = (cutoff: number): boolean =>
    cutoff > lower && storedAsFloat(cutoff) !== lower && cutoff >= from + quarter && cutoff <= to - quarter;
  if (fits(0)) return 0;
  for (let digits = 1; digits <= 17; digits++) {
    const rounded = Number(middle.toPrecision(digits));
    if (fits(rounded)) return rounded + 0;
  }
  return to;
}
