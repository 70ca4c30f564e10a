import { Hasher } from '../../base/math/hash.ts';

/** Hashes the named cells of a row, whatever the order of the table's columns. */
export class RowHasher {
  private readonly hasher = new Hasher();
  private readonly positions: readonly number[];

  constructor(tableColumns: readonly string[], identityColumns: readonly string[]) {
    const positions = new Map([...tableColumns.entries()].reverse().map(([position, column]) => [column, position]));
    this.positions = identityColumns.map((column) => positions.get(column) ?? -1);
  }

  /** The result is overwritten by the next call. A column that the table lacks counts as blank. */
  hash(cells: readonly string[]): Hasher {
    this.hasher.reset();
    for (const position of this.positions) this.hasher.text(position < 0 ? '' : cells[position]);
    return this.hasher;
  }
}
