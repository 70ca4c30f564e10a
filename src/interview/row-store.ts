const ROWS_PER_BLOCK = 256;

/** Holds a table's cells as blocks of JSON, in a fraction of the memory that a string for each cell takes. */
export class RowStore {
  private readonly blocks: string[] = [];
  private open: (readonly string[])[] = [];

  add(cells: readonly string[]): void {
    this.open.push(cells);
    if (this.open.length < ROWS_PER_BLOCK) return;
    this.blocks.push(JSON.stringify(this.open));
    this.open = [];
  }

  cellsOf(row: number): readonly string[] {
    const block = this.blocks[Math.floor(row / ROWS_PER_BLOCK)];
    return (block === undefined ? this.open : JSON.parse(block))[row % ROWS_PER_BLOCK];
  }
}
