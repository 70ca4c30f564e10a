import { type Answer, classesSeen, labelled } from '../../learner/learner.ts';
import { SparseRowsBuilder } from '../../math/sparse.ts';
import type { FeatureSpace, Features } from './features.ts';
import { forEachToken } from './graph.ts';

/** Of more labelled groups than this, a sample is used. */
const MAX_EXAMPLES = 60_000;

/** The labelled groups, in group order, so that the order of the answers does not matter. */
export interface Examples {
  readonly classes: readonly string[];
  readonly groups: readonly number[];
  /** For each example, the share of its labels that each class has. */
  readonly shares: Float64Array;
  /** How many labelled rows each example stands for. */
  readonly counts: Float64Array;
  readonly features: Features;
}

export function collectExamples(space: FeatureSpace, answers: readonly Answer[]): Examples {
  const { pool, tokens } = space.graph;
  const classes = classesSeen(answers);
  const indexOfClass = new Map(classes.map((name, index) => [name, index]));
  const labelsOfGroup = new Map<number, number[]>();
  for (const { row, label } of labelled(answers)) {
    const labels = labelsOfGroup.get(pool.groupOfRow[row]) ?? [];
    labels.push(indexOfClass.get(label) as number);
    labelsOfGroup.set(pool.groupOfRow[row], labels);
  }
  const groups = [...labelsOfGroup.keys()].sort((left, right) => left - right).slice(0, MAX_EXAMPLES);
  const shares = new Float64Array(groups.length * classes.length);
  const counts = new Float64Array(groups.length);
  const held = new SparseRowsBuilder();
  const lastHolder = new Int32Array(tokens.size);
  groups.forEach((group, example) => {
    const labels = labelsOfGroup.get(group) as number[];
    counts[example] = labels.length;
    for (const label of labels) shares[example * classes.length + label] += 1 / labels.length;
    forEachToken(pool, group, (first, second) => {
      const token = tokens.find(first, second);
      if (token === undefined || lastHolder[token] === example + 1) return;
      lastHolder[token] = example + 1;
      held.add(token);
    });
    held.endRow();
  });
  return { classes, groups, shares, counts, features: space.featuresOf(held.build(tokens.size)) };
}
