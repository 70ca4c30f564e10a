import type { TokenPool } from '../../dataset/token-pool.ts';
import { BrokenAssumption } from '../../learner/paper-method.ts';
import { IntList } from '../../math/int-list.ts';
import { type Random, randomIndex } from '../../math/random.ts';
import { type ScoredToken, type TokenRule, tokenRule } from '../../rule/rule.ts';
import { BREAK } from '../../rule/vocabulary.ts';
import { type Hypothesis, type Sign, tokensWhere } from './hypothesis.ts';
import { RowGraph } from './row-graph.ts';

/**
 * A pool as a graph of its words and category values; a phrase would join nothing that its words do not.
 * Without noise equal rows have one label, so a group is one row of the graph. With noise each row is a separate vote.
 */
export class PoolGraph {
  readonly graph: RowGraph;
  private readonly terms = new IntList();
  /** The graph's row for each row of the pool. */
  readonly nodes: Int32Array;
  private readonly poolRows = new IntList();

  constructor(
    private readonly pool: TokenPool,
    private readonly mergeEqualRows: boolean,
  ) {
    const [starts, tokens] = [new IntList(), new IntList()];
    const tokenOfTerm = new Int32Array(pool.vocabulary.size);
    const lastNode = new Int32Array(pool.vocabulary.size);
    this.nodes = mergeEqualRows ? pool.groupOfRow : new Int32Array(pool.rowCount);
    const addNode = (terms: Int32Array): void => {
      starts.push(tokens.length);
      for (let at = 0; at < terms.length; at++) {
        const term = terms[at];
        if (term === BREAK || lastNode[term] === starts.length) continue;
        if (lastNode[term] === 0) {
          tokenOfTerm[term] = this.terms.length;
          this.terms.push(term);
        }
        lastNode[term] = starts.length;
        tokens.push(tokenOfTerm[term]);
      }
    };
    for (let group = 0; group < pool.groupCount; group++) {
      const before = tokens.length;
      if (mergeEqualRows) addNode(pool.termsOf(group));
      else {
        for (const row of pool.rowsOf(group)) {
          this.nodes[row] = this.poolRows.length;
          this.poolRows.push(row);
          addNode(pool.termsOf(group));
        }
      }
      if (tokens.length === before) {
        throw new BrokenAssumption('every row must hold a token, but these hold none', Array.from(pool.rowsOf(group)));
      }
    }
    starts.push(tokens.length);
    this.graph = new RowGraph(starts.view(), tokens.view(), this.terms.length);
  }

  /** A row of the pool that the graph's row stands for. */
  poolRowOf(node: number, random: Random): number {
    if (!this.mergeEqualRows) return this.poolRows.items[node];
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
        .map((token) => ({ ...pool.vocabulary.token(this.terms.items[token]), points: strengthOf(token) }));
    if (negative === positive) return tokenRule(pool.input, 'strongest', [{ name: negative, start: 0, tokens: [] }]);
    return tokenRule(pool.input, 'strongest', [
      { name: negative, start: 0, tokens: tokensWith(-1) },
      { name: positive, start: 0, tokens: tokensWith(1) },
    ]);
  }
}
