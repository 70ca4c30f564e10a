const ROWS_PER_BLOCK = 256;

/** A list of texts, which need not be in memory. */
export interface Blocks {
  readonly length: number;
  push(block: string): unknown;
  at(index: number): string | undefined;
}

/** Holds a table's cells as blocks of JSON, in a fraction of the memory that a string for each cell takes. */
export class RowStore {
  /** The block that was read last, since rows are often read in order. */
  private parsed: { readonly index: number; readonly rows: readonly string[][] } | undefined;
  private open: (readonly string[])[] = [];

  constructor(private readonly blocks: Blocks = [] as string[]) {}

  add(cells: readonly string[]): void {
    this.open.push(cells);
    if (this.open.length < ROWS_PER_BLOCK) return;
    this.blocks.push(JSON.stringify(this.open));
    this.open = [];
  }

  cellsOf(row: number): readonly string[] {
    const index = Math.floor(row / ROWS_PER_BLOCK);
    if (index === this.blocks.length) return this.open[row % ROWS_PER_BLOCK];
    if (this.parsed?.index !== index) this.parsed = { index, rows: JSON.parse(this.blocks.at(index) as string) };
    return this.parsed.rows[row % ROWS_PER_BLOCK];
  }
}
