import { BagHasher, Hasher, hexOf, scramble } from '../../base/math/hash.ts';
import { IntList } from '../../base/math/int-list.ts';
import { orderByKey } from '../../base/math/order.ts';
import { RowHasher } from '../journal/row-hash.ts';

/**
 * Identical rows are numbered in order of this key, and then of the file. It comes from the answer column, the one cell
 * in which they can differ, so that re-sorting the file never gives a number to a row with another answer.
 */
export function twinKey(answerCell: string): number {
  return new Hasher().text(answerCell).high >>> 1;
}

/** The identity of every row: a hash of its cells, and its number among the rows with that hash. */
export class RowIdentities {
  readonly highs = new IntList();
  readonly lows = new IntList();
  private readonly twinKeys = new IntList();
  private readonly hasher: RowHasher;
  /** Whether a column stands in for a person. */
  hasAnswers = false;
  private wholeHash: string | undefined;
  private numbering: { readonly copies: Int32Array; readonly hasTwins: Uint8Array } | undefined;

  constructor(
    tableColumns: readonly string[],
    readonly columns: readonly string[],
  ) {
    this.hasher = new RowHasher(tableColumns, columns);
  }

  get copies(): Int32Array {
    return this.numbered().copies;
  }

  add(cells: readonly string[], key: number | undefined): void {
    const { high, low } = this.hasher.hash(cells);
    this.highs.push(high);
    this.lows.push(low);
    this.twinKeys.push(key ?? 0);
    this.hasAnswers = key !== undefined;
  }

  /** Once every row has been added. */
  tableHash(): string {
    this.wholeHash ??= this.hashAll();
    return this.wholeHash;
  }

  private hashAll(): string {
    const bag = new BagHasher();
    for (let row = 0; row < this.highs.length; row++) bag.add(this.highs.items[row], this.lows.items[row]);
    return bag.hex;
  }

  /** A hash of every row's cell in the answer column, whatever the order of the rows. */
  answersHash(): string {
    const bag = new BagHasher();
    for (let row = 0; row < this.highs.length; row++)
      bag.add(scramble(this.highs.items[row] ^ this.twinKeys.items[row]), this.twinKeys.items[row]);
    return bag.hex;
  }

  /** Whether another row has the same cells. */
  hasTwin(row: number): boolean {
    return this.numbered().hasTwins[row] === 1;
  }

  idOf(row: number): string {
    return `${hexOf(this.highs.items[row], this.lows.items[row])}-${this.numbering?.copies[row] ?? this.copyOf(row)}`;
  }

  /** As `copies[row]`. One search is far quicker than numbering every row of a large table. */
  private copyOf(row: number): number {
    const [highs, lows, keys] = [this.highs.view(), this.lows.items, this.twinKeys.items];
    let copy = 0;
    for (let other = highs.indexOf(highs[row]); other >= 0; other = highs.indexOf(highs[row], other + 1)) {
      if (lows[other] === lows[row] && (keys[other] - keys[row] || other - row) <= 0) copy++;
    }
    return copy;
  }

  private numbered(): NonNullable<RowIdentities['numbering']> {
    if (this.numbering) return this.numbering;
    const [highs, lows, keys] = [this.highs.view(), this.lows.view(), this.twinKeys.items];
    const order = orderByKey(highs, lows);
    const [copies, hasTwins] = [new Int32Array(order.length), new Uint8Array(order.length)];
    for (let start = 0, end = 1; start < order.length; start = end++) {
      while (highs[order[end]] === highs[order[start]] && lows[order[end]] === lows[order[start]]) end++;
      if (end > start + 1) order.subarray(start, end).sort((left, right) => keys[left] - keys[right] || left - right);
      for (let at = start; at < end; at++) {
        copies[order[at]] = 1 + at - start;
        hasTwins[order[at]] = Number(end > start + 1);
      }
    }
    this.numbering = { copies, hasTwins };
    return this.numbering;
  }
}
