import type { TokenPool } from '../../../dataset/token-pool.ts';
import { IntList } from '../../../math/int-list.ts';
import { firstAtLeast } from '../../../math/order.ts';
import { PairTable } from '../../../math/pair-table.ts';
import { multiplySparse, type SparseRows, SparseRowsBuilder, transpose } from '../../../math/sparse.ts';
import { numberColumns } from '../../../rule/rule.ts';
import { BREAK } from '../../../rule/vocabulary.ts';
import { NUMBERS, SAMPLE } from '../../settings.ts';

/**
 * A bounded sample of the pool's groups, called *nodes*, and the tokens that they share.
 * Tokens are numbered by first appearance in group order, so nothing depends on the order of the file.
 */
export interface Graph {
  readonly pool: TokenPool;
  /** The group of each node, ascending. */
  readonly groups: Int32Array;
  /** How many rows of the sample each node stands for. */
  readonly weights: Float64Array;
  /** The share of the pool's rows that the sample stands for. */
  readonly rate: number;
  /** A token is a pair of terms, the second being BREAK unless it is a phrase. */
  readonly tokens: PairTable;
  readonly tokensOfNode: SparseRows;
  readonly nodesOfToken: SparseRows;
  /** How many nodes hold each token. */
  readonly degrees: Float64Array;
  /** What each token counts for. */
  readonly values: Float64Array;
}

export function buildGraph(pool: TokenPool): Graph {
  const { groups, weights, rate } = sampleGroups(pool);
  const seen = new PairTable();
  const nodeCounts = new IntList();
  const lastNode = new IntList();
  const held = new SparseRowsBuilder();
  groups.forEach((group, node) => {
    forEachToken(pool, group, (first, second) => {
      const token = seen.add(first, second);
      if (token === lastNode.length) {
        lastNode.push(node);
        nodeCounts.push(0);
      } else if (lastNode.items[token] === node) return;
      lastNode.items[token] = node;
      nodeCounts.items[token]++;
      held.add(token);
    });
    held.endRow();
  });

  const { starts, columns } = held.build(seen.size);
  const tokens = new PairTable();
  const kept = new SparseRowsBuilder();
  for (let node = 0; node < groups.length; node++) {
    for (let at = starts[node]; at < starts[node + 1]; at++) {
      const token = columns[at];
      const second = seen.seconds.items[token];
      const count = nodeCounts.items[token];
      const recurs = second === BREAK ? count > 1 || weights[node] > 1 : count >= SAMPLE.phraseRows;
      if (recurs) kept.add(tokens.add(seen.firsts.items[token], second));
    }
    kept.endRow();
  }
  const tokensOfNode = kept.build(tokens.size);
  const nodesOfToken = transpose(tokensOfNode);
  const degrees = multiplySparse(nodesOfToken, new Float64Array(groups.length).fill(1), 1);
  const values = degrees.map((_, token) => {
    const [first, second] = [tokens.firsts.items[token], tokens.seconds.items[token]];
    const isNumber = pool.vocabulary.digitsTerm(first) !== BREAK || pool.vocabulary.digitsTerm(second) !== BREAK;
    return SAMPLE.echoValue ** (Number(second !== BREAK) + Number(isNumber));
  });
  return { pool, groups, weights, rate, tokens, tokensOfNode, nodesOfToken, degrees, values };
}

/** Undefined if the group is outside the sample. */
export function nodeOf({ groups }: Graph, group: number): number | undefined {
  const node = firstAtLeast(groups, group);
  return groups[node] === group ? node : undefined;
}

/** Visits the words, values, number shapes and phrases of a group, repeats included. */
export function forEachToken(pool: TokenPool, group: number, visit: (first: number, second: number) => void): void {
  const terms = pool.termsOf(group);
  for (let at = 0; at < terms.length - 1; at++) {
    const term = terms[at];
    if (term === BREAK) continue;
    const digits = pool.vocabulary.digitsTerm(term);
    if (digits !== BREAK) visit(digits, BREAK);
    visit(term, BREAK);
    if (terms[at + 1] !== BREAK) visit(term, terms[at + 1]);
  }
}

/** Takes groups with a chance in proportion to their size, so a text that fills much of the table is never missed. */
function sampleGroups(pool: TokenPool): Pick<Graph, 'groups' | 'weights' | 'rate'> {
  const rowCost = SAMPLE.rowCost + NUMBERS.cost * numberColumns(pool.input).length;
  for (let rate = 1; ; rate *= 0.8) {
    const groups = new IntList();
    let cost = 0;
    for (let group = 0; group < pool.groupCount && cost <= SAMPLE.terms; group++) {
      // Groups are in an order as good as random, so a group's place serves as its lottery ticket.
      if (group >= pool.sizeOf(group) * rate * pool.groupCount) continue;
      groups.push(group);
      cost += Math.min(pool.termsOf(group).length + rowCost, SAMPLE.terms / SAMPLE.fewestRows);
    }
    if (cost > SAMPLE.terms) continue;
    const weights = Float64Array.from(groups.view(), (group) => Math.max(1, pool.sizeOf(group) * rate));
    return { groups: groups.view(), weights, rate };
  }
}
