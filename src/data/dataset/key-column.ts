import { Hasher } from '../../base/math/hash.ts';
import { PairTable } from '../../base/math/pair-table.ts';
import { InputError, option } from '../../base/messages.ts';
import { quoted } from '../../base/wording.ts';

/** Holds a column of keys to its promise: that each row has one, and no two the same. */
export class KeyColumn {
  private readonly hasher = new Hasher();
  private readonly seen = new PairTable();

  constructor(
    readonly name: string,
    private readonly position: number,
  ) {}

  add(cells: readonly string[]): void {
    const [key, row] = [cells[this.position].trim(), this.seen.size];
    const remedy = (): string => `Give each row a key of its own, or name another column with ${option('id')}.`;
    if (key === '') throw new InputError(`The key in the column ${quoted(this.name)} is blank. ${remedy()}`);
    const { high, low } = this.hasher.reset().text(key);
    const first = this.seen.add(high, low);
    if (first < row)
      throw new InputError(
        `The key ${quoted(key)} in the column ${quoted(this.name)} is also that of row ${first + 1}. ${remedy()}`,
      );
  }
}
