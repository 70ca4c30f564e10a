import { BagHasher, Hasher } from '../../base/math/hash.ts';
import { IntList } from '../../base/math/int-list.ts';
import { orderByKey } from '../../base/math/order.ts';
import { PairTable } from '../../base/math/pair-table.ts';
import { columnsOf, type SparseRows, transpose } from '../../base/math/sparse.ts';
import { readNumbers } from '../../rule/cells.ts';
import { numberColumns, type TokenInput } from '../../rule/rule.ts';
import { Vocabulary } from '../../rule/vocabulary.ts';
import { NumberRows } from './number-rows.ts';

/**
 * The rows of a table as sequences of terms, and numbers. Rows that are equal in both form a *group*, which is stored once.
 * Groups are numbered by a hash of their content: the order is as good as random, and the same for a re-sorted file.
 * Term numbers do depend on the order of the rows, so no result may.
 */
export class TokenPool {
  readonly kind = 'tokens';
  /** The rows of each group. */
  private readonly members: SparseRows;

  constructor(
    readonly vocabulary: Vocabulary,
    readonly groupOfRow: Int32Array,
    /** Half of each group's hash. */
    readonly groupHashes: Int32Array,
    private readonly terms: Int32Array,
    private readonly termStarts: Int32Array,
    private readonly termEnds: Int32Array,
    private readonly numbers: NumberRows,
    private readonly numberRowOfGroup: Int32Array,
  ) {
    const starts = new Int32Array(this.rowCount + 1).map((_, row) => row);
    this.members = transpose({ rowCount: this.rowCount, columnCount: this.groupCount, starts, columns: groupOfRow });
  }

  get input(): TokenInput {
    return this.vocabulary.input;
  }

  get rowCount(): number {
    return this.groupOfRow.length;
  }

  get groupCount(): number {
    return this.termStarts.length;
  }

  get usableCount(): number {
    return this.rowCount;
  }

  groupOf(row: number): number {
    return this.groupOfRow[row];
  }

  hashOfInput(row: number): number {
    return this.groupHashes[this.groupOfRow[row]];
  }

  forEachInput(visit: (hash: number, rows: number) => void): void {
    for (let group = 0; group < this.groupCount; group++) visit(this.groupHashes[group], this.sizeOf(group));
  }

  /** In order, repeats included, with a BREAK after each cell. */
  termsOf(group: number): Int32Array {
    return this.terms.subarray(this.termStarts[group], this.termEnds[group]);
  }

  /** One for each number column, NaN if it is missing. */
  numbersOf(group: number): Float64Array {
    return this.numbers.at(this.numberRowOfGroup[group]);
  }

  /** In file order, so pick among them at random. */
  rowsOf(group: number): Int32Array {
    return columnsOf(this.members, group);
  }

  /** The row at a position in the list of all rows, group by group. */
  rowAt(position: number): number {
    return this.members.columns[position];
  }

  sizeOf(group: number): number {
    return this.members.starts[group + 1] - this.members.starts[group];
  }
}

export class TokenPoolBuilder {
  /** Of the rows so far. */
  readonly inputs = new BagHasher();
  private readonly vocabulary: Vocabulary;
  private readonly hasher = new Hasher();
  private readonly contents = new PairTable();
  private readonly contentOfRow = new IntList();
  private readonly terms = new IntList();
  private readonly bounds = new IntList();
  private readonly numbers: NumberRows;
  private readonly rowNumbers: Float64Array;
  private readonly rowBits: DataView;

  constructor(input: TokenInput) {
    this.vocabulary = new Vocabulary(input);
    this.bounds.push(0);
    this.numbers = new NumberRows(numberColumns(input).length);
    this.rowNumbers = new Float64Array(this.numbers.width);
    this.rowBits = new DataView(this.rowNumbers.buffer);
  }

  add(cells: readonly string[]): void {
    const { terms, hasher, contents, vocabulary } = this;
    const start = terms.length;
    readNumbers(cells, numberColumns(vocabulary.input), this.rowNumbers);
    vocabulary.encode(cells, terms);
    hasher.reset();
    for (let at = start; at < terms.length; at++) vocabulary.hashInto(hasher, terms.items[at]);
    for (let at = 0; at < this.rowBits.byteLength; at += 4) hasher.word(this.rowBits.getInt32(at, true));
    const { high, low } = hasher;
    const known = contents.size;
    this.inputs.add(high, low);
    this.contentOfRow.push(contents.add(high, low));
    if (contents.size === known) {
      terms.length = start;
      return;
    }
    this.bounds.push(terms.length);
    this.numbers.add(this.rowNumbers);
  }

  build(): TokenPool {
    const contentOfGroup = orderByKey(this.contents.firsts.view(), this.contents.seconds.view());
    const groupOfContent = new Int32Array(contentOfGroup.length);
    contentOfGroup.forEach((content, group) => {
      groupOfContent[content] = group;
    });
    const bounds = this.bounds.items;
    return new TokenPool(
      this.vocabulary,
      this.contentOfRow.view().map((content) => groupOfContent[content]),
      contentOfGroup.map((content) => this.contents.firsts.items[content]),
      this.terms.view(),
      contentOfGroup.map((content) => bounds[content]),
      contentOfGroup.map((content) => bounds[content + 1]),
      this.numbers,
      contentOfGroup,
    );
  }
}
