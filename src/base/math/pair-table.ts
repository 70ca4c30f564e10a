import { scramble } from './hash.ts';
import { IntList } from './int-list.ts';

/** Numbers distinct pairs of 32-bit integers 0, 1, 2, … in order of arrival, several times faster than a Map. */
export class PairTable {
  readonly firsts = new IntList();
  readonly seconds = new IntList();
  /** A pair's number plus one; 0 marks a free slot. */
  private slots = new Int32Array(64);

  get size(): number {
    return this.firsts.length;
  }

  find(first: number, second: number): number | undefined {
    const entry = this.slots[this.slotOf(first, second)];
    return entry === 0 ? undefined : entry - 1;
  }

  /** The pair's number, which is new if the pair is. */
  add(first: number, second: number): number {
    const slot = this.slotOf(first, second);
    if (this.slots[slot] !== 0) return this.slots[slot] - 1;
    this.firsts.push(first);
    this.seconds.push(second);
    this.slots[slot] = this.size;
    if (this.size * 2 > this.slots.length) this.grow();
    return this.size - 1;
  }

  private slotOf(first: number, second: number): number {
    const { slots } = this;
    const mask = slots.length - 1;
    let slot = scramble(Math.imul(first, 0x9e3779b1) ^ second) & mask;
    while (slots[slot] !== 0) {
      const pair = slots[slot] - 1;
      if (this.firsts.items[pair] === first && this.seconds.items[pair] === second) break;
      slot = (slot + 1) & mask;
    }
    return slot;
  }

  private grow(): void {
    this.slots = new Int32Array(this.slots.length * 4);
    for (let pair = 0; pair < this.size; pair++) {
      this.slots[this.slotOf(this.firsts.items[pair], this.seconds.items[pair])] = pair + 1;
    }
  }
}
