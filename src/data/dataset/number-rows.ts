/** Rows in a chunk. Chunks are never copied, so a large table is not held twice while it grows. */
const CHUNK_ROWS = 4096;

/** Rows of so many numbers each, with NaN for a missing one. */
export class NumberRows {
  private readonly chunks: Float64Array[] = [];
  private count = 0;

  constructor(readonly width: number) {}

  add(numbers: Float64Array): void {
    if (this.count % CHUNK_ROWS === 0) this.chunks.push(new Float64Array(CHUNK_ROWS * this.width));
    this.chunks[this.chunks.length - 1].set(numbers, (this.count++ % CHUNK_ROWS) * this.width);
  }

  at(row: number): Float64Array {
    if (this.width === 0) return this.chunks[0];
    const start = (row % CHUNK_ROWS) * this.width;
    return this.chunks[Math.floor(row / CHUNK_ROWS)].subarray(start, start + this.width);
  }
}
