import type { TokenPool } from '../../../dataset/token-pool.ts';
import { IntList } from '../../../math/int-list.ts';
import { firstAtLeast } from '../../../math/order.ts';
import { PairTable } from '../../../math/pair-table.ts';
import { multiplySparse, type SparseRows, sparseRows, transpose } from '../../../math/sparse.ts';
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
  const held = Array.from(groups, (group) => tokensOfGroup(pool, group, (first, second) => seen.add(first, second)));
  const nodeCounts = new Int32Array(seen.size);
  for (const ofNode of held) for (const token of ofNode) nodeCounts[token]++;

  const [firsts, seconds] = [seen.firsts.items, seen.seconds.items];
  const recurs = (token: number, node: number): boolean =>
    seconds[token] === BREAK ? nodeCounts[token] > 1 || weights[node] > 1 : nodeCounts[token] >= SAMPLE.phraseRows;
  const tokens = new PairTable();
  const kept = held.map((ofNode, node) =>
    ofNode.filter((token) => recurs(token, node)).map((token) => tokens.add(firsts[token], seconds[token])),
  );
  const tokensOfNode = sparseRows(kept, tokens.size);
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

/** The words, values, number shapes and phrases of a group, each once, less those to which `numberOf` gives no number. */
export function tokensOfGroup(
  pool: TokenPool,
  group: number,
  numberOf: (first: number, second: number) => number | undefined,
): number[] {
  const terms = pool.termsOf(group);
  const tokens = new Set<number | undefined>();
  for (let at = 0; at < terms.length - 1; at++) {
    const term = terms[at];
    if (term === BREAK) continue;
    const digits = pool.vocabulary.digitsTerm(term);
    if (digits !== BREAK) tokens.add(numberOf(digits, BREAK));
    tokens.add(numberOf(term, BREAK));
    if (terms[at + 1] !== BREAK) tokens.add(numberOf(term, terms[at + 1]));
  }
  return [...tokens].filter((token) => token !== undefined);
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
