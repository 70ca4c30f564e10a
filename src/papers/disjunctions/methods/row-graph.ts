import { columnsOf, type SparseRows, sparseRows, transpose } from '../../../base/math/sparse.ts';
import { UnionFind } from '../../../base/math/union-find.ts';

/**
 * The commonality graph of Balcan, Berlind, Ehrlich and Liang (2013), in which tokens that share a row are adjacent.
 * It is stored as rows and tokens that list each other, never as edges, so a row of j tokens costs j and not j².
 */
export class RowGraph {
  /** 1 for a token that was removed as a non-indicator. */
  readonly dead: Uint8Array;
  /** 1 for a row that gives no adjacency. */
  readonly setAside: Uint8Array;
  readonly rowCount: number;
  readonly tokenCount: number;
  private readonly holders: SparseRows;

  /** `links` has a row's tokens as its columns, each once. */
  constructor(readonly links: SparseRows) {
    this.rowCount = links.rowCount;
    this.tokenCount = links.columnCount;
    this.dead = new Uint8Array(this.tokenCount);
    this.setAside = new Uint8Array(this.rowCount);
    this.holders = transpose(links);
  }

  static of(rows: readonly (readonly number[])[], tokenCount: number): RowGraph {
    const distinct = rows.map((tokens) => new Set(tokens));
    return new RowGraph(sparseRows(distinct, tokenCount));
  }

  tokensOf(row: number): Int32Array {
    return columnsOf(this.links, row);
  }

  firstLiveToken(row: number): number | undefined {
    const { starts, columns } = this.links;
    for (let at = starts[row]; at < starts[row + 1]; at++) if (this.dead[columns[at]] === 0) return columns[at];
    return undefined;
  }

  /** Ascending, and with the rows that are set aside. */
  rowsOf(token: number): Int32Array {
    return columnsOf(this.holders, token);
  }

  /** Removes tokens as non-indicators. Returns a row that this leaves with no live token, if there is one. */
  kill(tokens: readonly number[]): number | undefined {
    for (const token of tokens) this.dead[token] = 1;
    for (const token of tokens) {
      for (const row of this.rowsOf(token)) if (this.firstLiveToken(row) === undefined) return row;
    }
    return undefined;
  }

  /** Makes every token live and every row count again. */
  reset(): this {
    this.dead.fill(0);
    this.setAside.fill(0);
    return this;
  }

  /**
   * For each token, the least token of its component. Dead tokens, and those that `isApart` names, stand alone.
   * It is found afresh in one pass over the rows, since union-find cannot undo a merge when a token dies.
   */
  components(isApart: ArrayLike<number> = this.dead): Int32Array {
    const [{ starts, columns: tokens }, { setAside }] = [this.links, this];
    const sets = new UnionFind(this.tokenCount);
    for (let row = 0; row < setAside.length; row++) {
      if (setAside[row] === 1) continue;
      let joined: number | undefined;
      for (let at = starts[row]; at < starts[row + 1]; at++) {
        if (isApart[tokens[at]] === 0) joined = sets.join(joined ?? tokens[at], tokens[at]);
      }
    }
    return sets.roots();
  }
}
