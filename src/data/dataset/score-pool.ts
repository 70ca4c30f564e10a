import { BagHasher, Hasher } from '../../base/math/hash.ts';
import { countAtMost, firstAtLeast } from '../../base/math/order.ts';
import { readScore } from '../../rule/cells.ts';
import { columnRoles } from '../../rule/rule.ts';
import { Vocabulary } from '../../rule/vocabulary.ts';

const NO_TERMS = new Int32Array();

/** The scores of a table, by row and in ascending order. A row with no score has no rank and is never asked. */
export class ScorePool {
  readonly kind = 'cutoff';
  /** Ascending, ties included. The two ends may be infinite. */
  readonly sorted: Float64Array;
  readonly vocabulary: Vocabulary;
  private readonly oneScore = new Float64Array(1);
  private rowsByRank: Int32Array | undefined;

  /** `scores` holds NaN for a row with no score. */
  constructor(
    readonly column: string,
    readonly scores: Float64Array,
  ) {
    this.vocabulary = new Vocabulary(columnRoles({ score: column }));
    const sorted = scores.slice().sort();
    let scored = sorted.length;
    while (scored > 0 && Number.isNaN(sorted[scored - 1])) scored--;
    this.sorted = sorted.subarray(0, scored);
  }

  get rowCount(): number {
    return this.scores.length;
  }

  get groupCount(): number {
    return this.scores.length;
  }

  /** How many rows have an input. */
  get usableCount(): number {
    return this.sorted.length;
  }

  /** A score takes no more room than a reference to it, so each row is a group of its own. */
  readonly groupOf = (row: number): number => row;
  readonly sizeOf = (_group: number): number => 1;
  readonly rowsOf = (group: number): number[] => [group];
  readonly termsOf = (_group: number): Int32Array => NO_TERMS;

  /** The result is overwritten by the next call. */
  numbersOf(group: number): Float64Array {
    this.oneScore[0] = this.scores[group];
    return this.oneScore;
  }

  hashOfInput(row: number): number | undefined {
    return Number.isNaN(this.scores[row]) ? undefined : hashOfScore(this.scores[row]).high;
  }

  /** Visits each different input, with the number of rows that hold it. */
  forEachInput(visit: (hash: number, rows: number) => void): void {
    const { sorted } = this;
    for (let start = 0, end = 0; start < sorted.length; start = end) {
      while (end < sorted.length && sorted[end] === sorted[start]) end++;
      visit(hashOfScore(sorted[start]).high, end - start);
    }
  }

  /** How many rows score less, which is also the rank of the first row with this score. */
  countBelow(score: number): number {
    return firstAtLeast(this.sorted, score);
  }

  countAtMost(score: number): number {
    return countAtMost(this.sorted, score);
  }

  /** The row whose score is `sorted[rank]`. Ties are in file order, so pick among them at random. */
  rowAt(rank: number): number {
    this.rowsByRank ??= this.rankRows();
    return this.rowsByRank[rank];
  }

  private rankRows(): Int32Array {
    const rows = new Int32Array(this.sorted.length);
    const tiesPlaced = new Int32Array(this.sorted.length);
    this.scores.forEach((score, row) => {
      if (Number.isNaN(score)) return;
      const first = this.countBelow(score);
      rows[first + tiesPlaced[first]++] = row;
    });
    return rows;
  }
}

const hasher = new Hasher();
const bits = new DataView(new ArrayBuffer(8));

/** The result is overwritten by the next call. */
function hashOfScore(score: number): Hasher {
  bits.setFloat64(0, score);
  return hasher.reset().word(bits.getInt32(0)).word(bits.getInt32(4));
}

export class ScorePoolBuilder {
  /** Of the rows so far. */
  readonly inputs = new BagHasher();
  private scores = new Float64Array(1024);
  private rowCount = 0;

  constructor(private readonly column: string) {}

  add([cell]: readonly string[]): void {
    if (this.rowCount === this.scores.length) {
      const larger = new Float64Array(this.rowCount * 2);
      larger.set(this.scores);
      this.scores = larger;
    }
    const score = readScore(cell, this.column);
    // Adding 0 turns −0 into 0, which would otherwise sort apart from it.
    this.scores[this.rowCount++] = (score ?? Number.NaN) + 0;
    if (score === undefined) return;
    const { high, low } = hashOfScore(score + 0);
    this.inputs.add(high, low);
  }

  build(): ScorePool {
    return new ScorePool(this.column, this.scores.subarray(0, this.rowCount));
  }
}
