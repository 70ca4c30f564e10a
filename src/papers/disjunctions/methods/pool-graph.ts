import { IntList } from '../../../base/math/int-list.ts';
import { type Random, randomIndex } from '../../../base/math/random.ts';
import type { SparseRows } from '../../../base/math/sparse.ts';
import type { TokenPool } from '../../../data/dataset/token-pool.ts';
import { type ScoredToken, type TokenRule, tokenRule } from '../../../rule/rule.ts';
import { BREAK } from '../../../rule/vocabulary.ts';
import { BrokenAssumption } from '../../paper-method.ts';
import { type Hypothesis, type Sign, tokensWhere } from './hypothesis.ts';
import { RowGraph } from './row-graph.ts';

/**
 * A pool as a graph of its words and category values; a phrase would join nothing that its words do not.
 * Without noise equal rows have one label, so a group is one row of the graph. With noise each row is a separate vote.
 */
export class PoolGraph {
  readonly graph: RowGraph;
  /** The graph's row for each row of the pool. */
  readonly nodes: Int32Array;
  /** The term of each token. */
  private readonly terms: Int32Array;

  constructor(
    private readonly pool: TokenPool,
    private readonly mergeEqualRows: boolean,
  ) {
    const { links, terms } = linksOf(pool, mergeEqualRows ? pool.groupHashes.keys() : pool.groupOfRow.toSorted());
    this.graph = new RowGraph(links);
    this.terms = terms;
    this.nodes = mergeEqualRows ? pool.groupOfRow : new Int32Array(pool.rowCount);
    if (!mergeEqualRows) for (let node = 0; node < pool.rowCount; node++) this.nodes[pool.rowAt(node)] = node;
    for (let node = 0; node < this.graph.rowCount; node++) {
      if (this.graph.firstLiveToken(node) !== undefined) continue;
      const rows = pool.rowsOf(mergeEqualRows ? node : pool.groupOfRow[pool.rowAt(node)]);
      throw new BrokenAssumption('every row must hold a token, but these hold none', Array.from(rows));
    }
  }

  /** A row of the pool that the graph's row stands for. */
  poolRowOf(node: number, random: Random): number {
    if (!this.mergeEqualRows) return this.pool.rowAt(node);
    const rows = this.pool.rowsOf(node);
    return rows[randomIndex(random, rows.length)];
  }

  /** Draws the graph's rows as often as the pool holds them, in a way that does not depend on the file's order. */
  drawNode(random: Random): number {
    return this.nodes[this.pool.rowAt(randomIndex(random, this.pool.rowCount))];
  }

  /** The negative class comes first, so it wins ties and is the fallback. */
  ruleFrom({ signs, strengthOf }: Hypothesis, [negative, positive]: readonly [string, string]): TokenRule {
    const { pool, graph } = this;
    const tokensWith = (wanted: Sign): ScoredToken[] =>
      tokensWhere(signs, (sign) => sign === wanted)
        .sort((a, b) => strengthOf(b) - strengthOf(a) || graph.rowsOf(b).length - graph.rowsOf(a).length)
        .map((token) => ({ ...pool.vocabulary.token(this.terms[token]), points: strengthOf(token) }));
    if (negative === positive) return tokenRule(pool.input, 'strongest', [{ name: negative, start: 0, tokens: [] }]);
    return tokenRule(pool.input, 'strongest', [
      { name: negative, start: 0, tokens: tokensWith(-1) },
      { name: positive, start: 0, tokens: tokensWith(1) },
    ]);
  }
}

/** Tokens are numbered in the order of the groups, so nothing depends on the order of the file. */
function linksOf(pool: TokenPool, groups: Iterable<number>): { links: SparseRows; terms: Int32Array } {
  const [starts, tokens, terms] = [new IntList(), new IntList(), new IntList()];
  const lastHolder = new Int32Array(pool.vocabulary.size);
  const tokenOfTerm = new Int32Array(pool.vocabulary.size);
  starts.push(0);
  for (const group of groups) {
    for (const term of pool.termsOf(group)) {
      if (term === BREAK || lastHolder[term] === starts.length) continue;
      if (lastHolder[term] === 0) {
        tokenOfTerm[term] = terms.length;
        terms.push(term);
      }
      lastHolder[term] = starts.length;
      tokens.push(tokenOfTerm[term]);
    }
    starts.push(tokens.length);
  }
  const size = { rowCount: starts.length - 1, columnCount: terms.length };
  return { links: { ...size, starts: starts.view(), columns: tokens.view() }, terms: terms.view() };
}
