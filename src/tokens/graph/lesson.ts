import { softmaxRows } from '../../math/dense.ts';
import { PairTable } from '../../math/pair-table.ts';
import { columnsOf, type SparseRows, SparseRowsBuilder } from '../../math/sparse.ts';
import type { Token } from '../../rule/rule.ts';
import { BREAK } from '../../rule/vocabulary.ts';
import type { Examples } from './examples.ts';
import { forEachToken, type Graph } from './graph.ts';

/** The teacher's logits are multiplied by this, since the rule should copy its decisions more than its doubts. */
const SHARPNESS = 2;
/** How many rows a label counts for while most rows have none. */
const LABEL_WEIGHT = 5;
/** A small table is weighted up to this many rows, or no token could earn its place in it. */
const LEAST_TOTAL_WEIGHT = 2000;

/** What a rule is fitted to: rows of tokens, each with a weight and a wanted chance for each class. */
export interface Lesson {
  readonly classes: readonly string[];
  readonly rows: SparseRows;
  readonly weights: Float64Array;
  readonly targets: Float64Array;
  tokenOf(column: number): Token;
}

/** The examples with their labels and all their tokens, then the other nodes as `logits` labels them. */
export function composeLesson(graph: Graph, examples: Examples, logits: Float64Array): Lesson {
  const { classes } = examples;
  const answered = new Set(examples.groups);
  const others = Array.from(graph.groups.keys()).filter((node) => !answered.has(graph.groups[node]));
  const weights = new Float64Array(answered.size + others.length);
  const targets = new Float64Array(weights.length * classes.length);
  const rows = new SparseRowsBuilder();
  const extraTokens = new PairTable();

  const labelWeight = 1 + (LABEL_WEIGHT - 1) * (others.length / weights.length) ** 4;
  const rate = graph.groups.length / graph.pool.groupCount;
  targets.set(examples.shares);
  examples.groups.forEach((group, example) => {
    weights[example] = Math.max(examples.counts[example], graph.pool.sizeOf(group) * rate) + labelWeight - 1;
    const held = new Set<number>();
    forEachToken(graph.pool, group, (first, second) => {
      held.add(graph.tokens.find(first, second) ?? graph.tokens.size + extraTokens.add(first, second));
    });
    for (const token of held) rows.add(token);
    rows.endRow();
  });

  const chances = softmaxRows(
    logits.map((logit) => logit * SHARPNESS),
    classes.length,
  );
  others.forEach((node, at) => {
    const row = answered.size + at;
    weights[row] = graph.weights[node];
    for (let k = 0; k < classes.length; k++) targets[row * classes.length + k] = chances[node * classes.length + k];
    for (const token of columnsOf(graph.tokensOfNode, node)) rows.add(token);
    rows.endRow();
  });

  const boost = Math.max(1, LEAST_TOTAL_WEIGHT / weights.reduce((total, weight) => total + weight));
  return {
    classes,
    rows: rows.build(graph.tokens.size + extraTokens.size),
    weights: weights.map((weight) => weight * boost),
    targets,
    tokenOf(column) {
      const [table, at] =
        column < graph.tokens.size ? [graph.tokens, column] : [extraTokens, column - graph.tokens.size];
      const second = table.seconds.items[at];
      return graph.pool.vocabulary.token(table.firsts.items[at], second === BREAK ? undefined : second);
    },
  };
}
