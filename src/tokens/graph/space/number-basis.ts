import { placeAmong, sortedNumbers } from '../../../dataset/number-places.ts';
import type { TokenPool } from '../../../dataset/token-pool.ts';
import { dot, sum } from '../../../math/dense.ts';
import { NUMBERS } from '../../settings.ts';

/** In standard deviations, so that one wild value cannot outweigh the rest. */
const FARTHEST = 5;
/** A column's entries: its value, its rank, whether it is missing, what the other columns say of it, and the waves. */
const [VALUE, RANK, MISSING, FROM_OTHERS, WAVES] = [0, 1, 2, 3, 4];

/** Some neighbouring entries, which the labels weigh as one. */
export interface Block {
  readonly start: number;
  readonly width: number;
  readonly weight: number;
}

/** Numbers as the teacher sees them, scaled by what the unlabeled rows show. Any smooth effect of one column is a sum of its entries. */
export class NumberBasis {
  readonly width: number;
  /** For each column, its straight entries and its waves. */
  readonly blocks: readonly Block[];
  private readonly sorted: readonly Float64Array[];
  private readonly scales: readonly { readonly mean: number; readonly spread: number }[];
  private readonly stride = WAVES + NUMBERS.waves;
  /** Between the columns' ranks, with 0 for those that chance could explain. */
  private readonly correlations: readonly Float64Array[];

  constructor(pool: TokenPool, groups: Int32Array) {
    this.sorted = sortedNumbers(pool);
    this.width = this.sorted.length * this.stride;
    this.scales = this.sorted.map(scaleOf);
    const ranks = this.sorted.map((_, column) => {
      const ofGroups = Float64Array.from(groups, (group) => this.rankOf(pool.numbersOf(group)[column], column));
      const mean = sum(ofGroups) / groups.length;
      const centred = ofGroups.map((rank) => rank - mean);
      const length = Math.sqrt(dot(centred, 0, centred, 0, groups.length)) || 1;
      return centred.map((rank) => rank / length);
    });
    this.correlations = ranks.map((own) =>
      Float64Array.from(ranks, (other) => {
        const correlation = own === other ? 0 : dot(own, 0, other, 0, groups.length);
        return Math.abs(correlation) * Math.sqrt(groups.length) > 3 ? correlation : 0;
      }),
    );
    this.blocks = this.correlations.flatMap((others, column) => {
      const weight = NUMBERS.lone + Math.max(...others.map(Math.abs));
      const start = column * this.stride;
      return [
        { start, width: WAVES, weight },
        { start: start + WAVES, width: NUMBERS.waves, weight: weight * NUMBERS.bending },
      ];
    });
  }

  /** Writes a row's entries from `to` on, where `entries` holds zeros. */
  write(numbers: Float64Array, entries: Float64Array, to: number): void {
    const ranks = numbers.map((number, column) => this.rankOf(number, column));
    for (let column = 0, at = to; column < numbers.length; column++, at += this.stride) {
      const others = this.correlations[column];
      entries[at + FROM_OTHERS] = dot(others, 0, ranks, 0, ranks.length) / (1 + sum(others.map(Math.abs)));
      if (Number.isNaN(numbers[column])) {
        entries[at + MISSING] = 1;
        continue;
      }
      const { mean, spread } = this.scales[column];
      const value = Math.max(-FARTHEST, Math.min(FARTHEST, (numbers[column] - mean) / spread || 0));
      entries[at + VALUE] = value;
      entries[at + RANK] = ranks[column];
      // Ranks alone would squeeze a long tail, where a rare class often lies, into nothing.
      const place = 0.5 + (ranks[column] / Math.sqrt(12) + value / FARTHEST / 2) / 2;
      for (let wave = 0; wave < NUMBERS.waves; wave++)
        entries[at + WAVES + wave] = (4 * Math.cos(Math.PI * (wave + 2) * place)) / (wave + 2);
    }
  }

  /** With mean 0 and variance 1, unless there are ties; 0 for a missing number. */
  private rankOf(number: number, column: number): number {
    return Number.isNaN(number) ? 0 : Math.sqrt(12) * (placeAmong(this.sorted[column], number) - 0.5);
  }
}

/** Of the finite numbers less a thousandth at each end, which may be codes for "unknown". */
function scaleOf(sorted: Float64Array): { mean: number; spread: number } {
  const tail = Math.floor(sorted.length / 1000);
  const finite = sorted.subarray(tail, sorted.length - tail).filter(Number.isFinite);
  const mean = sum(finite.map((number) => number / finite.length));
  return { mean, spread: Math.sqrt(sum(finite.map((number) => (number - mean) ** 2 / finite.length))) };
}
