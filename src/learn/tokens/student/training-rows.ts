import { softmaxRows } from '../../../base/math/dense.ts';
import { scramble } from '../../../base/math/hash.ts';
import { PairTable } from '../../../base/math/pair-table.ts';
import { type SparseRows, sparseRows } from '../../../base/math/sparse.ts';
import { type Token, tokenKey } from '../../../rule/rule.ts';
import type { Pin } from '../../../rule/tokens/edits.ts';
import { BREAK } from '../../../rule/vocabulary.ts';
import { nodeOf, tokensOfGroup } from '../features/graph.ts';
import type { FeatureSpace } from '../features/space.ts';
import { isBanned } from '../hints/hints.ts';
import { RULE } from '../settings.ts';
import type { Teacher } from '../teacher/teacher.ts';
import { pinnedPoints } from './pinned-points.ts';
import { reachOf } from './reach.ts';
import { Thresholds } from './thresholds.ts';

/** What a rule is fitted to: rows of tokens, each with a weight and a wanted chance for each class. */
export interface TrainingRows {
  readonly classes: readonly string[];
  readonly rows: SparseRows;
  /** The first rows, which are the labelled ones. */
  readonly labelledCount: number;
  readonly weights: Float64Array;
  /** The same, with 0 for the copies that lack some words, since no real row is so hard. */
  readonly realWeights: Float64Array;
  readonly targets: Float64Array;
  /** The teacher's own chances, which are less sure than the targets. */
  readonly beliefs: Float64Array;
  /** The columns that hints gave away, each with the index of its class. */
  readonly given: ReadonlyMap<number, number>;
  /** For each row and class, the points that pinned tokens give. */
  readonly pinnedPoints: Float64Array;
  isPinned(column: number): boolean;
  isThreshold(column: number): boolean;
  /** Whether it is a word such as "in" or "for", or a phrase of those, which tells a reader nothing. */
  isFunctionWord(column: number): boolean;
  tokenOf(column: number): Token;
}

/** In any language with spaces, such words are short and common. */
const FUNCTION_WORD = { spelling: /^\p{Ll}{1,3}(?: \p{Ll}{1,3})?$/u, leastShare: 0.03 };

interface TrainingRow {
  readonly group?: number;
  readonly columns: readonly number[];
  readonly weight: number;
  readonly isCopy?: boolean;
  readonly target: Float64Array;
  readonly belief: Float64Array;
}

/**
 * The training rows are the labelled examples, the other nodes with the teacher's soft labels, copies of the nodes
 * with token dropout, and each hinted token alone. No row holds a banned token. A node that is connected to no label
 * holds no token at all, so it only helps to choose the class for rows that match nothing.
 */
export function trainingRowsOf(
  space: FeatureSpace,
  { examples, nodeLogits }: Teacher,
  pins: readonly Pin[],
  sharpness: number,
): TrainingRows {
  const [{ graph }, logits] = [space, nodeLogits()];
  const { pool, tokens } = graph;
  const { classes, hints, banned } = examples;
  const width = classes.length;
  const rowOf = (matrix: Float64Array, row: number): Float64Array => matrix.subarray(row * width, (row + 1) * width);
  const extraTokens = new PairTable();
  const beliefs = softmaxRows(logits.slice(), width);
  const thresholds = new Thresholds(graph, beliefs);
  // The columns are the graph's tokens, the thresholds, and the tokens that only a label or a hint holds.
  const firstExtra = tokens.size + thresholds.tokens.length;
  const columnOf = (first: number, second: number): number =>
    tokens.find(first, second) ?? firstExtra + extraTokens.add(first, second);
  const targets = softmaxRows(
    logits.map((logit) => logit * sharpness),
    width,
  );

  const rows = examples.groups.map((group, example): TrainingRow => {
    const columns = tokensOfGroup(pool, group, (first, second) =>
      isBanned(hints.bans, first, second) ? undefined : columnOf(first, second),
    );
    const [target, node] = [rowOf(examples.shares, example), nodeOf(graph, group)];
    if (node !== undefined) targets.set(target, node * width);
    const weight = Math.max(examples.counts[example], pool.sizeOf(group) * graph.rate);
    return {
      group,
      columns,
      weight,
      target,
      belief: node === undefined ? target : rowOf(beliefs, node),
    };
  });

  const answered = new Set(examples.groups);
  const room = pool.input.text.length > 0 ? Math.floor(RULE.rows / graph.groups.length) : 0;
  const copies = Math.max(1, Math.min(RULE.mostCopies, room));
  const { starts, columns: words } = graph.wordsOfNode;
  const isReached = reachOf(graph, examples);
  for (let node = 0; node < graph.groups.length; node++) {
    const row = {
      group: graph.groups[node],
      weight: graph.weights[node],
      target: rowOf(targets, node),
      belief: rowOf(beliefs, node),
    };
    for (let copy = Number(answered.has(graph.groups[node])); copy < copies; copy++) {
      // A hash decides the dropout, so that a copy stays the same when labels are added.
      const isKept = (token: number): boolean =>
        copy === 0 ||
        pool.vocabulary.categoryOf(tokens.firsts.items[token]) !== undefined ||
        scramble(scramble(node * copies + copy) + token) < 0;
      const columns: number[] = [];
      for (let at = starts[node]; isReached(node) && at < starts[node + 1]; at++)
        if (!banned[words[at]] && isKept(words[at])) columns.push(words[at]);
      rows.push({ ...row, columns, isCopy: copy > 0 });
    }
  }

  const given = new Map<number, number>();
  for (const { first, second, label } of hints.classHints) {
    const target = Float64Array.from(classes, (name) => Number(name === label));
    given.set(columnOf(first, second), classes.indexOf(label));
    rows.push({ columns: [columnOf(first, second)], weight: copies, target, belief: target });
  }

  const isThreshold = (column: number): boolean => column >= tokens.size && column < firstExtra;
  function tokenOf(column: number): Token {
    if (isThreshold(column)) return thresholds.tokens[column - tokens.size];
    const [table, at] = column < tokens.size ? [tokens, column] : [extraTokens, column - firstExtra];
    const second = table.seconds.items[at];
    return pool.vocabulary.token(table.firsts.items[at], second === BREAK ? undefined : second);
  }
  const held = rows.map(({ group, columns }) =>
    group === undefined || thresholds.tokens.length === 0
      ? columns
      : [...columns, ...thresholds.heldBy(pool.numbersOf(group), tokens.size)],
  );
  const stacked = (field: 'target' | 'belief'): Float64Array => {
    const matrix = new Float64Array(rows.length * width);
    for (const [at, row] of rows.entries()) matrix.set(row[field], at * width);
    return matrix;
  };
  const pinned = new Set(pins.map(({ token }) => tokenKey(token)));
  return {
    classes,
    pinnedPoints: pinnedPoints(pool, classes, pins, rows),
    isPinned: (column) => pinned.size > 0 && pinned.has(tokenKey(tokenOf(column))),
    rows: sparseRows(held, firstExtra + extraTokens.size),
    labelledCount: examples.groups.length,
    weights: Float64Array.from(rows, ({ weight }) => weight),
    realWeights: Float64Array.from(rows, ({ weight, isCopy }) => (isCopy ? 0 : weight)),
    targets: stacked('target'),
    beliefs: stacked('belief'),
    given,
    isThreshold,
    isFunctionWord(column) {
      if (column >= tokens.size || graph.degrees[column] < FUNCTION_WORD.leastShare * graph.groups.length) return false;
      const token = tokenOf(column);
      return 'text' in token && FUNCTION_WORD.spelling.test(token.text);
    },
    tokenOf,
  };
}
