import { type Random, randomIndex } from '../../base/math/random.ts';
import type { ScorePool } from '../../data/dataset/score-pool.ts';
import { tiesAt } from './ranks.ts';

/** The rows that may still be asked. */
export class OpenRows {
  private readonly taken = new Set<number>();
  private readonly takenByScore = new Map<number, number>();

  constructor(private readonly pool: ScorePool) {}

  get count(): number {
    return this.pool.sorted.length - this.taken.size;
  }

  close(row: number): void {
    const score = this.pool.scores[row];
    if (Number.isNaN(score)) return;
    this.taken.add(row);
    this.takenByScore.set(score, (this.takenByScore.get(score) ?? 0) + 1);
  }

  /** The closest rank whose score some open row has. Needs an open row. */
  nearest(rank: number): number {
    const size = this.pool.sorted.length;
    let below = rank;
    let above = rank;
    for (;;) {
      const goDown = above === size || (below >= 0 && rank - below < above - rank);
      const candidate = goDown ? below : above;
      const { start, end } = tiesAt(this.pool, candidate);
      if ((this.takenByScore.get(this.pool.sorted[candidate]) ?? 0) < end - start) return candidate;
      below = Math.min(below, start - 1);
      above = Math.max(above, end);
    }
  }

  /** The open rank closest to the middle of those from `start` up to `end`, if one of them is open. */
  middleOf(start: number, end: number): number | undefined {
    if (start >= end || this.count === 0) return undefined;
    const rank = this.nearest((start + end - 1) >>> 1);
    return rank >= start && rank < end ? rank : undefined;
  }

  /** The rank of a random open row. Needs one. */
  drawn(random: Random): number {
    const { sorted } = this.pool;
    for (;;) {
      const rank = randomIndex(random, sorted.length);
      if (rank - tiesAt(this.pool, rank).start >= (this.takenByScore.get(sorted[rank]) ?? 0)) return rank;
    }
  }

  /** Closes and returns a random open row with the score at `rank`. Needs one. */
  take(rank: number, random: Random): number {
    const { scores, sorted } = this.pool;
    const score = sorted[rank];
    const { start, end } = tiesAt(this.pool, rank);
    let toPass = randomIndex(random, end - start - (this.takenByScore.get(score) ?? 0));
    // One pass costs far less than the index behind `rowAt`, which takes seconds to build for a large pool.
    let row = scores.indexOf(score);
    while (this.taken.has(row) || toPass-- > 0) row = scores.indexOf(score, row + 1);
    this.close(row);
    return row;
  }
}
