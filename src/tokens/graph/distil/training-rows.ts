import { softmaxRows, sum } from '../../../math/dense.ts';
import { PairTable } from '../../../math/pair-table.ts';
import { randomStream } from '../../../math/random.ts';
import { columnsOf, type SparseRows, SparseRowsBuilder } from '../../../math/sparse.ts';
import type { Token } from '../../../rule/rule.ts';
import { BREAK } from '../../../rule/vocabulary.ts';
import { isBanned } from '../hints/hints.ts';
import { forEachToken, type Graph } from '../space/graph.ts';
import type { Examples } from '../teach/examples.ts';
import type { PoolLabels } from '../teach/pool-labels.ts';
import { reachedNodes } from './reach.ts';

/** The teacher's logits are multiplied by this, since the rule should copy its decisions more than its doubts. */
const SHARPNESS = 2;
/** How many rows a label counts for while most rows have none. */
const LABEL_WEIGHT = 5;
/** The same for a row whose component has labels of one class only. */
const SETTLED_WEIGHT = 3;
/** A small table is weighted up to this many rows, or no token could earn its place in it. */
const LEAST_TOTAL_WEIGHT = 2000;
/**
 * A few tokens explain a small table of long texts, but not the next text. So it is filled up to `rows` rows with
 * copies that keep only a share of their words, where the other tokens have to speak.
 */
const THINNING = { rows: 7000, mostCopies: 8, share: 0.15 };

/** What a rule is fitted to: rows of tokens, each with a weight and a wanted chance for each class. */
export interface TrainingRows {
  readonly classes: readonly string[];
  readonly rows: SparseRows;
  readonly weights: Float64Array;
  readonly targets: Float64Array;
  /** The columns that hints gave away, each with the index of its class. */
  readonly given: ReadonlyMap<number, number>;
  tokenOf(column: number): Token;
}

/**
 * The examples with their labels and all their tokens, then the other nodes as the teacher labels them, then each
 * settled or hinted token alone. No row holds a banned token.
 */
export function trainingRowsOf(
  graph: Graph,
  examples: Examples,
  { logits, settled, classOfTerm }: PoolLabels,
  mayThin: boolean,
): TrainingRows {
  const { pool, tokens } = graph;
  const { classes, hints, banned } = examples;
  const answered = new Set(examples.groups);
  const reached = reachedNodes(graph, examples);
  const others = Array.from(graph.groups.keys()).filter(
    (node) => !answered.has(graph.groups[node]) && (reached[node] === 1 || settled.has(node)),
  );
  const room = Math.floor(THINNING.rows / graph.groups.length) - 1;
  const copies = mayThin && pool.input.text.length > 0 ? Math.max(0, Math.min(THINNING.mostCopies, room)) : 0;
  // A few tokens would explain the rows of a settled part, but the next row may hold any of the others.
  const lone = mayThin ? [...classOfTerm].filter(([term]) => !isBanned(hints.bans, term, BREAK)) : [];
  const weights = new Float64Array(
    answered.size + others.length * (1 + copies) + lone.length + hints.classHints.length,
  );
  const targets = new Float64Array(weights.length * classes.length);
  const rows = new SparseRowsBuilder();
  const extraTokens = new PairTable();
  const columnOf = (first: number, second: number): number =>
    tokens.find(first, second) ?? tokens.size + extraTokens.add(first, second);

  const extraWeight = (LABEL_WEIGHT - 1) * (1 + copies) * (others.length / (answered.size + others.length)) ** 4;
  targets.set(examples.shares.subarray(0, answered.size * classes.length));
  examples.groups.forEach((group, example) => {
    weights[example] = Math.max(examples.counts[example], pool.sizeOf(group) * graph.rate) + extraWeight;
    const held = new Set<number>();
    forEachToken(pool, group, (first, second) => {
      if (!isBanned(hints.bans, first, second)) held.add(columnOf(first, second));
    });
    for (const token of held) rows.add(token);
    rows.endRow();
  });

  const chances = softmaxRows(
    logits.map((logit) => logit * SHARPNESS),
    classes.length,
  );
  const random = randomStream('thinning');
  const survivesThinning = (token: number): boolean =>
    pool.vocabulary.categoryOf(tokens.firsts.items[token]) !== undefined || random() < THINNING.share;
  for (let copy = 0, row = answered.size; copy <= copies; copy++) {
    for (const node of others) {
      const held = columnsOf(graph.tokensOfNode, node);
      const kept = copy === 0 ? held : held.filter(survivesThinning);
      weights[row] = graph.weights[node] * (settled.has(node) ? SETTLED_WEIGHT : 1);
      targets.set(chances.subarray(node * classes.length, (node + 1) * classes.length), row++ * classes.length);
      for (const token of kept) if (!banned[token]) rows.add(token);
      rows.endRow();
    }
  }

  lone.forEach(([term, owner], at) => {
    const row = weights.length - hints.classHints.length - lone.length + at;
    weights[row] = LABEL_WEIGHT;
    targets[row * classes.length + owner] = 1;
    rows.add(columnOf(term, BREAK));
    rows.endRow();
  });

  const given = new Map<number, number>();
  hints.classHints.forEach(({ first, second, label }, at) => {
    const row = weights.length - hints.classHints.length + at;
    const owner = classes.indexOf(label);
    given.set(columnOf(first, second), owner);
    weights[row] = 1 + extraWeight;
    targets[row * classes.length + owner] = 1;
    rows.add(columnOf(first, second));
    rows.endRow();
  });

  const boost = Math.max(1, LEAST_TOTAL_WEIGHT / sum(weights));
  return {
    classes,
    rows: rows.build(tokens.size + extraTokens.size),
    weights: weights.map((weight) => weight * boost),
    targets,
    given,
    tokenOf(column) {
      const [table, at] = column < tokens.size ? [tokens, column] : [extraTokens, column - tokens.size];
      const second = table.seconds.items[at];
      return pool.vocabulary.token(table.firsts.items[at], second === BREAK ? undefined : second);
    },
  };
}
