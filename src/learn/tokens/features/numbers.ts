import { sum } from '../../../base/math/dense.ts';
import { sortedNumbers } from '../../../data/dataset/number-places.ts';
import type { TokenPool } from '../../../data/dataset/token-pool.ts';
import { ENTRIES, standardise } from '../../../rule/model/numbers.ts';
import type { NumberScale } from '../../../rule/rule.ts';

/** So many quantiles give a number's rank to within half a percent. */
const QUANTILES = 200;

/** What the unlabeled rows show of the number columns. */
export class NumberColumns {
  readonly scales: readonly Omit<NumberScale, 'weight'>[];
  /** The entries of a row. */
  readonly width: number;

  constructor(private readonly pool: TokenPool) {
    this.scales = sortedNumbers(pool).map(scaleOf);
    this.width = this.scales.length * ENTRIES;
  }

  /** The standardised entries of some groups. The rows after those lie at the mean. */
  entriesOf(groups: ArrayLike<number>, rowCount: number): Float64Array {
    const entries = new Float64Array(rowCount * this.width);
    for (let row = 0; row < groups.length && this.width > 0; row++)
      standardise(this.scales, this.pool.numbersOf(groups[row]), entries, row * this.width);
    return entries;
  }
}

/** The mean and spread leave out a thousandth at each end, which may be codes for "unknown". */
function scaleOf(sorted: Float64Array): Omit<NumberScale, 'weight'> {
  const finite = sorted.filter(Number.isFinite);
  const tail = Math.floor(finite.length / 1000);
  const usual = finite.subarray(tail, finite.length - tail);
  const mean = sum(usual.map((number) => number / usual.length));
  const spread = Math.min(Number.MAX_VALUE, Math.sqrt(sum(usual.map((number) => (number - mean) ** 2 / usual.length))));
  const length = Math.min(QUANTILES, finite.length);
  return {
    mean,
    spread,
    quantiles: Array.from({ length }, (_, at) => finite[Math.floor(((at + 0.5) * finite.length) / length)]),
  };
}
