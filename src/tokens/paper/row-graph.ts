import { IntList } from '../../math/int-list.ts';
import { UnionFind } from '../../math/union-find.ts';

/**
 * The commonality graph of Balcan, Berlind, Ehrlich and Liang (2013), in which tokens that share a row are adjacent.
 * It is stored as rows and tokens that list each other, never as edges, so a row of j tokens costs j and not j².
 */
export class RowGraph {
  /** 1 for a token that was removed as a non-indicator. */
  readonly dead: Uint8Array;
  /** 1 for a row that gives no adjacency. */
  readonly setAside: Uint8Array;
  private readonly holderStarts: Int32Array;
  private readonly holders: Int32Array;

  /** Row r holds `tokens[starts[r]]` up to `tokens[starts[r + 1]]`, each once. */
  constructor(
    readonly starts: Int32Array,
    readonly tokens: Int32Array,
    readonly tokenCount: number,
  ) {
    this.dead = new Uint8Array(tokenCount);
    this.setAside = new Uint8Array(this.rowCount);
    this.holderStarts = new Int32Array(tokenCount + 1);
    for (let at = 0; at < tokens.length; at++) this.holderStarts[tokens[at] + 1]++;
    for (let token = 0; token < tokenCount; token++) this.holderStarts[token + 1] += this.holderStarts[token];
    this.holders = new Int32Array(tokens.length);
    const filled = this.holderStarts.slice();
    for (let row = 0; row < this.rowCount; row++) {
      for (let at = starts[row]; at < starts[row + 1]; at++) this.holders[filled[tokens[at]]++] = row;
    }
  }

  static of(rows: readonly (readonly number[])[], tokenCount: number): RowGraph {
    const [starts, tokens] = [new IntList(), new IntList()];
    starts.push(0);
    for (const row of rows) {
      for (const token of new Set(row)) tokens.push(token);
      starts.push(tokens.length);
    }
    return new RowGraph(starts.view(), tokens.view(), tokenCount);
  }

  get rowCount(): number {
    return this.starts.length - 1;
  }

  tokensOf(row: number): Int32Array {
    return this.tokens.subarray(this.starts[row], this.starts[row + 1]);
  }

  liveTokensOf(row: number): number[] {
    return Array.from(this.tokensOf(row)).filter((token) => this.dead[token] === 0);
  }

  firstLiveToken(row: number): number | undefined {
    for (let at = this.starts[row]; at < this.starts[row + 1]; at++) {
      if (this.dead[this.tokens[at]] === 0) return this.tokens[at];
    }
    return undefined;
  }

  /** Ascending, and with the rows that are set aside. */
  rowsOf(token: number): Int32Array {
    return this.holders.subarray(this.holderStarts[token], this.holderStarts[token + 1]);
  }

  /** A row that holds one of these tokens and has no live token left. */
  emptiedRow(tokens: Iterable<number>): number | undefined {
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
    const { starts, tokens, setAside } = this;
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
