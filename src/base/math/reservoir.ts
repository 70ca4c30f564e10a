import { type Random, randomIndex } from './random.ts';

/** Vitter's Algorithm R: every item so far is equally likely to be held. */
export class Reservoir<Item> {
  readonly kept: Item[] = [];
  private seen = 0;

  constructor(
    private readonly size: number,
    private readonly random: Random,
  ) {}

  /** The item is made only if it is kept. */
  offer(keep: () => Item): void {
    const slot = ++this.seen <= this.size ? this.seen - 1 : randomIndex(this.random, this.seen);
    if (slot < this.size) this.kept[slot] = keep();
  }
}
