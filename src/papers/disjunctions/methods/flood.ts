import type { RowGraph } from './row-graph.ts';

/** A breadth-first search over live tokens from many sources. It opens each row once, so it is linear in the table. */
export class Flood {
  /** For each token, 1 plus its distance from a source; 0 if it was not reached. */
  readonly depths: Int32Array;
  /** For each reached token, its nearest source; the one listed first, among equally near ones. */
  readonly sources: Int32Array;
  /** The reached tokens, nearest first. */
  readonly reached: Int32Array;
  private readonly parents: Int32Array;
  private readonly parentRows: Int32Array;

  /** A token for which `isWall` holds is reached but not passed through, unless it is a source. */
  constructor(graph: RowGraph, sources: Iterable<number>, isWall: (token: number) => boolean = () => false) {
    const [{ starts, columns: tokens }, { dead, tokenCount }] = [graph.links, graph];
    this.depths = new Int32Array(tokenCount);
    this.sources = new Int32Array(tokenCount);
    this.parents = new Int32Array(tokenCount);
    this.parentRows = new Int32Array(tokenCount);
    const { depths } = this;
    const queue = new Int32Array(tokenCount);
    const isOpened = graph.setAside.slice();
    let length = 0;
    for (const source of sources) {
      if (dead[source] === 1 || depths[source] > 0) continue;
      depths[source] = 1;
      this.sources[source] = source;
      queue[length++] = source;
    }
    for (let head = 0; head < length; head++) {
      const token = queue[head];
      if (depths[token] > 1 && isWall(token)) continue;
      const rows = graph.rowsOf(token);
      for (let held = 0; held < rows.length; held++) {
        const row = rows[held];
        if (isOpened[row] === 1) continue;
        isOpened[row] = 1;
        for (let at = starts[row]; at < starts[row + 1]; at++) {
          const next = tokens[at];
          if (dead[next] === 1 || depths[next] > 0) continue;
          depths[next] = depths[token] + 1;
          this.sources[next] = this.sources[token];
          this.parents[next] = token;
          this.parentRows[next] = row;
          queue[length++] = next;
        }
      }
    }
    this.reached = queue.subarray(0, length);
  }

  /** A shortest path from a source to a reached token. `rows[i]` holds `tokens[i]` and `tokens[i + 1]`. */
  pathTo(end: number): { tokens: number[]; rows: number[] } {
    const tokens = [end];
    const rows: number[] = [];
    for (let token = end; this.depths[token] > 1; token = this.parents[token]) {
      tokens.push(this.parents[token]);
      rows.push(this.parentRows[token]);
    }
    return { tokens: tokens.reverse(), rows: rows.reverse() };
  }
}
