import { argMax, sum } from '../../../base/math/dense.ts';
import { countAtMost, firstAtLeast } from '../../../base/math/order.ts';
import { type NumberToken, numberColumns } from '../../../rule/rule.ts';
import { readableCutoff } from '../../cutoff/readable-cutoff.ts';
import type { Graph } from '../features/graph.ts';
import { NUMBERS } from '../settings.ts';

/** The tokens on numbers that a rule may choose from. */
export class Thresholds {
  /** For each column: `missing`, and then `atLeast` and `below` for each cut. */
  readonly tokens: NumberToken[] = [];
  private readonly cuts: readonly number[][];

  /** `beliefs` holds each node's chance of each class. Half the cuts go where the rows are, and half where the doubt is. */
  constructor(graph: Graph, beliefs: Float64Array) {
    const { pool, groups, weights } = graph;
    const width = beliefs.length / groups.length;
    const doubts = weights.map((weight, node) => {
      const chances = beliefs.subarray(node * width, (node + 1) * width);
      return weight * (1 - chances[argMax(chances)]) ** 2;
    });
    const [allRows, allDoubt] = [sum(weights), sum(doubts) || 1];
    const masses = weights.map((weight, node) => weight / allRows + doubts[node] / allDoubt);
    this.cuts = numberColumns(pool.input).map((column, at) => {
      const cuts = cutsAmong(
        Float64Array.from(groups, (group) => pool.numbersOf(group)[at]),
        masses,
      );
      this.tokens.push(
        { column, missing: true },
        ...cuts.flatMap((cut) => [
          { column, atLeast: cut },
          { column, below: cut },
        ]),
      );
      return cuts;
    });
  }

  /** The indices of the tokens that a row's numbers hold, counted from `first`. */
  heldBy(numbers: Float64Array, first: number): number[] {
    const held: number[] = [];
    let token = first;
    this.cuts.forEach((cuts, column) => {
      const number = numbers[column];
      if (Number.isNaN(number)) held.push(token);
      else for (let at = 0; at < cuts.length; at++) held.push(token + 1 + 2 * at + Number(number < cuts[at]));
      token += 1 + 2 * cuts.length;
    });
    return held;
  }
}

/** A cut is the shortest decimal between two weighted quantiles of the numbers that differ. */
function cutsAmong(numbers: Float64Array, masses: Float64Array): number[] {
  const order = Int32Array.from(numbers.keys())
    .filter((node) => !Number.isNaN(numbers[node]))
    .sort((left, right) => numbers[left] - numbers[right] || left - right);
  const step = order.reduce((total, node) => total + masses[node], 0) / (NUMBERS.cuts + 1);
  const marks = new Set<number>();
  let ahead = step / 2;
  for (const node of order) {
    ahead -= masses[node];
    if (ahead > 0) continue;
    marks.add(numbers[node]);
    ahead = (ahead % step) + step;
  }
  // A value that few rows differ from, such as 0, still gets a cut on each side.
  if (order.length > 0) marks.add(numbers[order[0]]).add(numbers[order[order.length - 1]]);
  const sorted = [...marks].sort((left, right) => left - right);
  const ascending = Float64Array.from(order, (node) => numbers[node]);
  const cuts = sorted.slice(1).map((upper, at) => {
    const [from, to] = [countAtMost(ascending, sorted[at]), firstAtLeast(ascending, upper)];
    // The distance is measured by rank, since an outlier would otherwise draw the cut out to where no rows are.
    const reach = (to - from) >> 2;
    const above = ascending[to - reach];
    // Equal numbers, or two roundings of one fraction, leave no room for a short decimal, so the cut goes below them all.
    const clearlyLess = firstAtLeast(ascending, above - Math.abs(above) * 1e-12);
    return readableCutoff(ascending[Math.min(from + reach, clearlyLess || from) - 1], above);
  });
  return [...new Set(cuts)];
}
