import { IntList } from '../../../base/math/int-list.ts';
import { type Random, randomIndex } from '../../../base/math/random.ts';
import type { TokenPool } from '../../../data/dataset/token-pool.ts';
import { type ScoredToken, type TokenRule, tokenRule } from '../../../rule/rule.ts';
import { BREAK } from '../../../rule/vocabulary.ts';
import { BrokenAssumption } from '../../paper-method.ts';
import { type Hypothesis, type Sign, tokensWhere } from './hypothesis.ts';
import { RowGraph } from './row-graph.ts';

/**
 * Some of a pool's groups as a graph of their words and category values; a phrase would join nothing that its words do not.
 * Tokens are numbered in the order of the groups, so nothing depends on the order of the file.
 */
export class TermGraph {
  readonly graph: RowGraph;
  /** The term of each token. */
  readonly terms: Int32Array;
  /** 1 plus the token of each term; 0 if it has none. */
  protected readonly places: Int32Array;

  /** Each of `groups` becomes a row of the graph, until it has `linkBudget` links. */
  constructor(
    readonly pool: TokenPool,
    groups: Iterable<number>,
    linkBudget: number = Infinity,
  ) {
    const [starts, tokens, terms] = [new IntList(), new IntList(), new IntList()];
    const lastHolder = new Int32Array(pool.vocabulary.size);
    this.places = new Int32Array(pool.vocabulary.size);
    starts.push(0);
    for (const group of groups) {
      for (const term of pool.termsOf(group)) {
        if (term === BREAK || lastHolder[term] === starts.length) continue;
        lastHolder[term] = starts.length;
        if (this.places[term] === 0) terms.push(term);
        this.places[term] ||= terms.length;
        tokens.push(this.places[term] - 1);
      }
      starts.push(tokens.length);
      if (tokens.length >= linkBudget) break;
    }
    this.terms = terms.view();
    const size = { rowCount: starts.length - 1, columnCount: terms.length };
    this.graph = new RowGraph({ ...size, starts: starts.view(), columns: tokens.view() });
  }
}

/** Without noise equal rows have one label, so a group is one row of the graph. With noise each row is a separate vote. */
export class PoolGraph extends TermGraph {
  /** The graph's row for each row of the pool. */
  readonly nodes: Int32Array;

  constructor(
    pool: TokenPool,
    private readonly mergeEqualRows: boolean,
  ) {
    super(pool, mergeEqualRows ? pool.groupHashes.keys() : pool.groupOfRow.toSorted());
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
