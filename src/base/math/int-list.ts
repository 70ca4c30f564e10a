/** A growable list of 32-bit integers. */
export class IntList {
  /** The backing store, for hot loops. It is longer than the list, and is replaced when the list grows. */
  items: Int32Array = new Int32Array(64);
  length = 0;

  push(value: number): void {
    if (this.length === this.items.length) this.reserve(1);
    this.items[this.length++] = value;
  }

  /** Makes room for so many more items, so that a hot loop may write to `items` itself. */
  reserve(count: number): Int32Array {
    if (this.length + count > this.items.length) {
      const larger = new Int32Array(Math.max(2 * this.items.length, this.length + count));
      larger.set(this.view());
      this.items = larger;
    }
    return this.items;
  }

  /** The current items, sharing memory with the list. */
  view(): Int32Array {
    return this.items.subarray(0, this.length);
  }
}
