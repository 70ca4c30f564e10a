import { IntList } from '../../../base/math/int-list.ts';
import { memoised } from '../../../base/math/memoised.ts';
import { firstAtLeast } from '../../../base/math/order.ts';
import { PairTable } from '../../../base/math/pair-table.ts';
import { columnsOf, type SparseRows, sparseRows, transpose } from '../../../base/math/sparse.ts';
import type { TokenPool } from '../../../data/dataset/token-pool.ts';
import { forEachPiece, PIECE, valueOfToken } from '../../../rule/model/words.ts';
import { type ModelFeatures, numberColumns, type TermToken } from '../../../rule/rule.ts';
import { BREAK, type WordReader } from '../../../rule/vocabulary.ts';
import { NUMBERS, SAMPLE } from '../settings.ts';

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
  /** A token is a pair of terms, the second being BREAK unless it is a phrase or a piece of a word. */
  readonly tokens: PairTable;
  readonly tokensOfNode: SparseRows;
  /** How many nodes hold each token. */
  readonly degrees: Float64Array;
  /** What each token counts for. */
  readonly values: Float64Array;
  /** The same rows without the pieces of words, which come last among the tokens. */
  readonly wordsOfNode: SparseRows;
  /** Set for a table of names or codes, whose rows have little in common but their letters. */
  readonly readsLetters: boolean;
  /** The tokens that link rows into clusters. In prose those are the words, since pieces would group rows for having rare ones. */
  readonly linksOfNode: SparseRows;
  readonly nodesOfLink: SparseRows;
}

const NAME = { mostWords: 4, uniqueShare: 0.3 };

/** The graph depends on the pool alone, so learners share it. */
export const graphOf: (pool: TokenPool) => Graph = memoised(buildGraph);

export function buildGraph(pool: TokenPool): Graph {
  const { groups, weights, rate } = sampleGroups(pool);
  const seen = new PairTable();
  const held = Array.from(groups, (group) => tokensOfGroup(pool, group, (first, second) => seen.add(first, second)));
  const [firsts, seconds] = [seen.firsts.items, seen.seconds.items];
  const tokens = new PairTable();
  const words = recurring(held, (token, count, node) =>
    seconds[token] === BREAK ? count > 1 || weights[node] > 1 : count >= SAMPLE.leastRows,
  ).map((ofNode) => ofNode.map((token) => tokens.add(firsts[token], seconds[token])));
  const wordsOfNode = sparseRows(words, tokens.size);

  const readsLetters = areNames(pool, groups, tokens);
  const seenPieces = new PairTable();
  const spelt = Array.from(groups, (group) =>
    piecesOfGroup({ pool, tokens, readsLetters }, group, (hash) => seenPieces.add(hash, PIECE)),
  );
  const pieces = recurring(spelt, (_, count) => count >= SAMPLE.leastRows);
  const all = words.map((ofNode, node) => [
    ...ofNode,
    ...pieces[node].map((piece) => tokens.add(seenPieces.firsts.items[piece], PIECE)),
  ]);
  const tokensOfNode = sparseRows(all, tokens.size);
  const degrees = new Float64Array(tokens.size);
  for (const token of tokensOfNode.columns) degrees[token]++;
  const values = degrees.map((_, token) =>
    valueOfToken(pool.vocabulary, tokens.firsts.items[token], tokens.seconds.items[token]),
  );
  const linksOfNode = readsLetters ? tokensOfNode : wordsOfNode;
  return {
    pool,
    groups,
    weights,
    rate,
    tokens,
    tokensOfNode,
    degrees,
    values,
    wordsOfNode,
    readsLetters,
    linksOfNode,
    nodesOfLink: transpose(linksOfNode),
  };
}

/** Names are a few words long, and many of those occur only once. */
function areNames(pool: TokenPool, groups: Int32Array, tokens: PairTable): boolean {
  let [words, unique] = [0, 0];
  for (const group of groups) {
    for (const term of pool.termsOf(group)) {
      if (term === BREAK || pool.vocabulary.categoryOf(term) || pool.vocabulary.digitsTerm(term) !== BREAK) continue;
      words++;
      if (tokens.find(term, BREAK) === undefined) unique++;
    }
    if (words > NAME.mostWords * groups.length) return false;
  }
  return unique > NAME.uniqueShare * words;
}

/** The nodes' lists without the items that too few nodes hold. */
function recurring(held: number[][], isEnough: (item: number, count: number, node: number) => boolean): number[][] {
  const counts: number[] = [];
  for (const ofNode of held) for (const item of ofNode) counts[item] = (counts[item] ?? 0) + 1;
  return held.map((ofNode, node) => ofNode.filter((item) => isEnough(item, counts[item], node)));
}

export function linksAmong({ linksOfNode, tokensOfNode }: Graph, rows: SparseRows): SparseRows {
  if (rows === tokensOfNode) return linksOfNode;
  const { columnCount } = linksOfNode;
  const lists = Array.from({ length: rows.rowCount }, (_, row) =>
    columnsOf(rows, row).filter((token) => token < columnCount),
  );
  return sparseRows(lists, columnCount);
}

/** The graph's tokens that a group holds, whether or not the group is in the sample. */
export function graphTokensOf(graph: Graph, group: number): number[] {
  const { pool, tokens, tokensOfNode } = graph;
  const node = nodeOf(graph, group);
  if (node !== undefined) return Array.from(columnsOf(tokensOfNode, node));
  return [
    ...tokensOfGroup(pool, group, (first, second) => tokens.find(first, second)),
    ...piecesOfGroup(graph, group, (hash) => tokens.find(hash, PIECE)),
  ];
}

/** The pieces of the group's words that are too rare to be tokens, each once. */
function piecesOfGroup(
  { pool, tokens, readsLetters }: Pick<Graph, 'pool' | 'tokens' | 'readsLetters'>,
  group: number,
  numberOf: (hash: number) => number | undefined,
): number[] {
  const pieces = new Set<number | undefined>();
  const read: WordReader = (codes, start, end) =>
    forEachPiece(codes, start, end, readsLetters, (hash) => pieces.add(numberOf(hash)));
  for (const term of pool.termsOf(group))
    if (term !== BREAK && pool.vocabulary.digitsTerm(term) === BREAK && tokens.find(term, BREAK) === undefined)
      pool.vocabulary.spellWord(term, read);
  return [...pieces].filter((piece) => piece !== undefined);
}

/** It must be no piece of a word. */
export function tokenOfGraph({ pool, tokens: { firsts, seconds } }: Graph, token: number): TermToken {
  return pool.vocabulary.token(firsts.items[token], seconds.items[token] === BREAK ? undefined : seconds.items[token]);
}

/** The graph's tokens, or some of them, as a model lists them. */
export function listedTokens(
  graph: Graph,
  ascending: Int32Array = Int32Array.from(graph.degrees.keys()),
): Pick<ModelFeatures, 'tokens' | 'pieces'> {
  const firstPiece = firstAtLeast(ascending, graph.wordsOfNode.columnCount);
  const words = Array.from(ascending.subarray(0, firstPiece), (word) => tokenOfGraph(graph, word));
  return {
    tokens: words.map((token) => ('text' in token ? token.text : token)),
    pieces: Array.from(ascending.subarray(firstPiece), (piece) => graph.tokens.firsts.items[piece]),
  };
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
      // Groups are ordered by a hash, so a group's index serves as its random number.
      if (group >= pool.sizeOf(group) * rate * pool.groupCount) continue;
      groups.push(group);
      cost += Math.min(pool.termsOf(group).length + rowCost, SAMPLE.terms / SAMPLE.fewestRows);
    }
    if (cost > SAMPLE.terms) continue;
    const weights = Float64Array.from(groups.view(), (group) => Math.max(1, pool.sizeOf(group) * rate));
    return { groups: groups.view(), weights, rate };
  }
}
