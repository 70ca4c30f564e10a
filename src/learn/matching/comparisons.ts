// Scores pairs of groups, and remembers the features of those that are scored again and again.

import { PairTable } from '../../base/math/pair-table.ts';
import type { PairFeatures } from './pair-features.ts';

const MOST_BYTES = 2 ** 26;

export type Score = (one: number, other: number) => number;

export class Comparisons {
  readonly count: number;
  private readonly known = new PairTable();
  /** Its first place is for a pair that is not remembered. */
  private bytes: Uint8ClampedArray;

  constructor(private readonly features: PairFeatures) {
    this.count = features.count;
    this.bytes = new Uint8ClampedArray(1024 * this.count);
  }

  /** The features of a pair, from 0 to 1. */
  of(one: number, other: number): Float64Array {
    const start = this.startOf(one, other);
    const values = new Float64Array(this.count);
    for (let at = 0; at < values.length; at++) values[at] = this.bytes[start + at] / 255;
    return values;
  }

  scorer(weights: Float64Array): Score {
    return (one, other) => {
      const start = this.startOf(one, other);
      const { bytes, count } = this;
      let total = 0;
      for (let at = 0; at < count; at++) total += weights[at] * bytes[start + at];
      return total / 255;
    };
  }

  private startOf(one: number, other: number): number {
    const { known, count } = this;
    const first = Math.min(one, other);
    const second = Math.max(one, other);
    const found = known.find(first, second);
    if (found !== undefined) return (found + 1) * count;
    const start = known.size * count < MOST_BYTES ? (known.add(first, second) + 1) * count : 0;
    if (start === this.bytes.length) {
      const larger = new Uint8ClampedArray(2 * start);
      larger.set(this.bytes);
      this.bytes = larger;
    }
    this.features.write(first, second, this.bytes, start);
    return start;
  }
}
