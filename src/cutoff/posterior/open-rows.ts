import { type Random, randomIndex } from '../../math/random.ts';
import type { ScorePool } from '../score-pool.ts';
import { tiesAt } from './scales.ts';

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
      const goDown = above === size || (below >= 0 && rank - below <= above - rank);
      const candidate = goDown ? below : above;
      const { start, end } = tiesAt(this.pool, candidate);
      if ((this.takenByScore.get(this.pool.sorted[candidate]) ?? 0) < end - start) return candidate;
      if (goDown) below = start - 1;
      else above = end;
    }
  }

  /** Closes and returns a random open row with the score at `rank`. Needs one. */
  take(rank: number, random: Random): number {
    const { start, end } = tiesAt(this.pool, rank);
    for (;;) {
      const row = this.pool.rowAt(start + randomIndex(random, end - start));
      if (this.taken.has(row)) continue;
      this.close(row);
      return row;
    }
  }
}
