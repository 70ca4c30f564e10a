// All records, with equal ones stored once. Groups are numbered by their content, so the order of the rows changes nothing.

import { Hasher } from '../../base/math/hash.ts';
import { orderByKey } from '../../base/math/order.ts';
import { PairTable } from '../../base/math/pair-table.ts';
import { columnsOf, type SparseRows, transpose } from '../../base/math/sparse.ts';
import { wholeNumber } from '../../base/wording.ts';
import { type Neighbour, NeighbourIndex } from './neighbour-index.ts';
import { normalised } from './normalise.ts';
import { RecordTerms } from './record-terms.ts';
import type { Records } from './records.ts';

type OnProgress = (sentence: string) => void;

/** Gives a function to call at each step of a long stage, which reports now and then. */
export function progressOf(onProgress: OnProgress | undefined, stage: string, total: number): (done: number) => void {
  return (done) => {
    if (done % 8192 === 8191) onProgress?.(`${stage}: ${wholeNumber(done + 1)} of ${wholeNumber(total)}.`);
  };
}

export class RecordPool {
  readonly groupOfRow: Int32Array;
  readonly groupCount: number;
  /** The left table's groups come first. With one table they are all the groups. */
  readonly leftGroupCount: number;
  readonly terms: RecordTerms;
  /** Each left group that has an equal on the right, with that equal. */
  readonly twins: (readonly [number, number])[] = [];
  private readonly members: SparseRows;
  private readonly indexes: NeighbourIndex[] = [];

  constructor(
    readonly records: Records,
    private readonly onProgress?: OnProgress,
  ) {
    const { rowCount, width, leftCount = rowCount } = records;
    const { contents, contentOfRow, cells } = readContents(
      records,
      progressOf(onProgress, 'Reading records', rowCount),
    );
    const order = orderByKey(contents.firsts.view(), contents.seconds.view());
    const texts: string[] = [];
    this.groupOfRow = new Int32Array(rowCount);
    let groupCount = 0;
    const numberGroups = (from: number, to: number): Int32Array => {
      const groups = new Int32Array(contents.size).fill(-1);
      for (let row = from; row < to; row++) groups[contentOfRow[row]] = 0;
      for (const content of order) {
        if (groups[content] < 0) continue;
        groups[content] = groupCount++;
        for (let column = 0; column < width; column++) texts.push(cells[content * width + column]);
      }
      for (let row = from; row < to; row++) this.groupOfRow[row] = groups[contentOfRow[row]];
      return groups;
    };
    const left = numberGroups(0, leftCount);
    this.leftGroupCount = groupCount;
    const right = numberGroups(leftCount, rowCount);
    this.groupCount = groupCount;
    const starts = new Int32Array(rowCount + 1).map((_, row) => row);
    this.members = transpose({ rowCount, columnCount: groupCount, starts, columns: this.groupOfRow });
    this.terms = new RecordTerms(texts, width, groupCount, progressOf(onProgress, 'Counting words', groupCount));
    for (const content of order) {
      const [one, other] = [left[content], right[content]];
      if (one >= 0 && other >= 0 && !this.isBlankGroup(one)) this.twins.push([one, other]);
    }
  }

  get isTwoTables(): boolean {
    return this.records.leftCount !== undefined;
  }

  rowsOf(group: number): Int32Array {
    return columnsOf(this.members, group);
  }

  sizeOf(group: number): number {
    return this.members.starts[group + 1] - this.members.starts[group];
  }

  isBlank(row: number): boolean {
    return this.isBlankGroup(this.groupOfRow[row]);
  }

  isBlankGroup(group: number): boolean {
    const { starts, width } = this.terms;
    return starts[2 * group * width] === starts[2 * (group + 1) * width];
  }

  /** The plain TF-IDF similarity of two rows, from 0 to 1. */
  similarity(one: number, other: number): number {
    return Math.min(1, this.terms.similarity(this.groupOfRow[one], this.groupOfRow[other]));
  }

  /** The first rows of up to `count` other groups that the row could match, nearest first. Each shares a term with it. */
  nearest(row: number, count: number): number[] {
    const found = this.neighboursOf(this.groupOfRow[row], 3 * count + 50);
    return found.slice(0, count).map(({ group }) => this.rowsOf(group)[0]);
  }

  /** The end of a list is rough, so ask for more than is needed. */
  neighboursOf(group: number, count: number): Neighbour[] {
    const { leftGroupCount, groupCount } = this;
    const side = Number(this.isTwoTables && group < leftGroupCount);
    const [from, to] = side === 0 ? [0, leftGroupCount] : [leftGroupCount, groupCount];
    this.indexes[side] ??= new NeighbourIndex(
      this.terms,
      from,
      to,
      progressOf(this.onProgress, 'Indexing', groupCount),
    );
    return this.indexes[side].search(group, count);
  }
}

/** Numbers the distinct records of both tables by a hash of their normalised cells, and keeps those cells. */
function readContents(records: Records, onRow: (row: number) => void) {
  const { rowCount, width } = records;
  const mostLetters = Math.max(60, Math.min(400, Math.floor(3000 / width)));
  const [contents, hasher, contentOfRow] = [new PairTable(), new Hasher(), new Int32Array(rowCount)];
  const cells: string[] = [];
  // Most cells repeat, and one copy of each saves both time and memory.
  const known = new Map<string, string>();
  for (let row = 0; row < rowCount; row++) {
    onRow(row);
    hasher.reset();
    const texts = records.cellsOf(row).map((cell) => {
      let text = known.get(cell);
      if (text === undefined) {
        text = normalised(cell, mostLetters);
        if (cell.length < 40 && known.size < 2 ** 18) known.set(cell, text);
      }
      hasher.text(text);
      return text;
    });
    contentOfRow[row] = contents.add(hasher.high, hasher.low);
    if (cells.length < contents.size * width) cells.push(...texts);
  }
  return { contents, contentOfRow, cells };
}
