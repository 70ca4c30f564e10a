import { softmaxRows, sum } from '../../../math/dense.ts';
import type { SparseRows } from '../../../math/sparse.ts';
import { SCARCITY, TEACHER, VOTES } from '../../settings.ts';
import { type Blend, blendsOf } from '../space/blends.ts';
import type { FeatureSpace, Features } from '../space/features.ts';
import type { Graph } from '../space/graph.ts';
import { NaiveBayes } from '../space/naive-bayes.ts';
import type { Examples } from './examples.ts';
import { allowForSlips, areFoldsTrusted, type Slips, slipsByPanels, suitsPanels } from './slips.ts';
import { slipsByFolds } from './slips-by-folds.ts';
import { Teacher } from './teacher.ts';

export interface PoolLabels {
  /** For each node, a logit for each class. */
  readonly logits: Float64Array;
  /** The examples as the rule should take them. */
  readonly mended: Examples;
  /** Worked out on demand, where the rule does not depend on them. */
  slips(): Slips;
  /** Nodes with other numbers, as the teacher labels them. */
  readonly madeUp: readonly (Blend & { readonly logits: Float64Array })[];
}

/** The teacher is fitted on top of the tokens' votes, so that it learns what they miss and undoes where they mislead. */
export function labelPool(space: FeatureSpace, examples: Examples): PoolLabels {
  const { nodes } = examples;
  const byPanels = suitsPanels(examples);
  const votesOn = spreadLabels(space.graph, byPanels ? allowForSlips(examples, slipsByPanels(examples)) : examples);
  const findSlips = (): Slips =>
    byPanels ? slipsByPanels(examples, votesOn(examples.features.tokens, 1)) : slipsByFolds(examples);
  const slips = byPanels || areFoldsTrusted(examples) ? findSlips() : undefined;
  const mended = slips ? allowForSlips(examples, slips) : examples;
  // A label or two say little of how far a rare class reaches. The votes would give it their whole cluster.
  const scarce = scarcities(examples);
  const trust = VOTES.trust * (1 - Math.max(...scarce));
  const teacher = new Teacher(mended, votesOn(examples.features.tokens, trust));
  const logitsOf = (rows: Features): Float64Array => {
    const votes = votesOn(rows.tokens, trust);
    return teacher
      .scoreAll(rows)
      .map((logit, at) => logit + votes[at] - SCARCITY.handicap * scarce[at % scarce.length]);
  };
  const { blends, features } = blendsOf(space);
  const [ofBlends, width] = [logitsOf(examples.weigh(features)), examples.classes.length];
  const madeUp = blends.map((blend, at) => ({ ...blend, logits: ofBlends.subarray(at * width, (at + 1) * width) }));
  return { logits: logitsOf(nodes), mended, slips: () => slips ?? findSlips(), madeUp };
}

/** For each class: 0 if it has its share of the labels or many of them, and near 1 if it has one or two beside a dominant class. */
function scarcities({ classes, shares, groups, taught }: Examples): Float64Array {
  const counts = new Float64Array(classes.length);
  // A class's name says nothing of how far it reaches.
  const known = (groups.length + taught.length) * classes.length;
  for (let at = 0; at < known; at++) counts[at % classes.length] += shares[at];
  const [even, dominance] = [sum(counts) / classes.length, Math.max(...counts) / sum(counts)];
  return counts.map((count) => {
    const wanted = SCARCITY.labels * dominance * Math.max(0, 1 - count / even);
    return wanted ** 2 / (wanted ** 2 + count ** 2);
  });
}

type Votes = (rows: SparseRows, weight: number) => Float64Array;

/** Naive Bayes with EM. The teacher keeps the classes from drifting, and their sizes keep a rare one rare. */
function spreadLabels(graph: Graph, examples: Examples): Votes {
  const { nodes } = examples;
  const width = examples.classes.length;
  const values = graph.values.map((value, token) => (examples.banned[token] ? 0 : value));
  const taught = new Teacher(examples).scoreAll(nodes);

  function votesGiven(logits: Float64Array): Votes {
    const beliefs = softmaxRows(logits, width);
    const model = new NaiveBayes(graph, beliefs, width, values);
    const sizes = new Float64Array(width).fill(1);
    for (let at = 0; at < beliefs.length; at++) sizes[at % width] += beliefs[at];
    const logSizes = sizes.map(Math.log);
    return (rows, weight) => model.votesOn(rows, weight).map((vote, at) => vote + weight * logSizes[at % width]);
  }

  let votesOn = votesGiven(taught.slice());
  for (let round = 1; round < Math.min(VOTES.rounds, (2 * TEACHER.work) / taught.length); round++)
    votesOn = votesGiven(votesOn(nodes.tokens, VOTES.sharpness).map((vote, at) => vote + taught[at]));
  return votesOn;
}
