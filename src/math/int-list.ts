/** A growable list of 32-bit integers. */
export class IntList {
  /** The backing store, for hot loops. It is longer than the list, and is replaced when the list grows. */
  items = new Int32Array(64);
  length = 0;

  push(value: number): void {
    if (this.length === this.items.length) {
      const larger = new Int32Array(this.length * 2);
      larger.set(this.items);
      this.items = larger;
    }
    this.items[this.length++] = value;
  }

  /** The current items, sharing memory with the list. */
  view(): Int32Array {
    return this.items.subarray(0, this.length);
  }
}
