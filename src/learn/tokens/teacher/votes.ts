// The teacher trains itself by EM. The rows' soft labels train a naive Bayes classifier and the class centroids, whose
// logits, or votes, then relabel the rows.

import { addScaled, dot, scaleRows, softmaxRows, sum } from '../../../base/math/dense.ts';
import { multiplySparse } from '../../../base/math/sparse.ts';
import { NaiveBayes } from '../features/naive-bayes.ts';
import type { FeatureSpace, Features } from '../features/space.ts';
import { SAMPLE, TEACHER, VOTES } from '../settings.ts';
import type { Examples } from './examples.ts';

/** A logit for each row and class. */
export type Votes = (rows: Features, weight: number) => Float64Array;

/** `anchors` are the nodes' logits from the labels alone. They keep the classes from drifting, and the classes' sizes keep a rare one rare. */
export function spreadLabels(space: FeatureSpace, anchors: Float64Array, width: number, banned: Uint8Array): Votes {
  const { graph, nodes, meaning } = space;
  const values = graph.values
    .subarray(0, graph.linksOfNode.columnCount)
    .map((value, token) => (banned[token] ? 0 : value));

  function votesGiven(logits: Float64Array): Votes {
    const beliefs = softmaxRows(logits, width);
    const bayes = new NaiveBayes(graph, beliefs, width, values);
    const sizes = new Float64Array(width).fill(1);
    for (let from = 0; from < beliefs.length; from += width) addScaled(sizes, 0, beliefs, from, width, 1);
    const logSizes = sizes.map((size) => Math.log(size) / VOTES.sharpness);
    const addNearness = meaning && centreVotes(nodes, beliefs, sizes, meaning.width);
    return (rows, weight) => {
      const votes = bayes.votesOn(rows.links, weight);
      for (let from = 0; from < votes.length; from += width) addScaled(votes, from, logSizes, 0, width, weight);
      addNearness?.(rows, weight * VOTES.meaning, votes);
      return votes;
    };
  }

  let votesOn = votesGiven(anchors.slice());
  for (let round = 1; round < Math.min(VOTES.rounds, (2 * TEACHER.work) / anchors.length); round++) {
    const logits = votesOn(nodes, VOTES.sharpness);
    addScaled(logits, 0, anchors, 0, logits.length, 1);
    votesOn = votesGiven(logits);
  }
  return votesOn;
}

/**
 * Naive Bayes on the labels alone, where each example is left out of the counts that vote on it. That is exact and takes
 * no fit, so a slip cannot vouch for itself.
 */
export function leftOutVotes({ classes, features, shares, banned, groups }: Examples): Float64Array {
  const { links, tokenValues } = features;
  const { starts, columns } = links;
  const width = classes.length;
  const values = tokenValues.map((value, token) => (banned[token] ? 0 : value));
  const counts = new Float64Array(links.columnCount * width);
  const [masses, sizes] = [0, 1].map(() => new Float64Array(width).fill(1));
  function forEachLabel(visit: (example: number, k: number, share: number) => void): void {
    for (let at = 0; at < groups.length * width; at++)
      if (shares[at] > 0) visit(Math.floor(at / width), at % width, shares[at]);
  }
  forEachLabel((example, k, share) => {
    sizes[k] += share;
    for (let at = starts[example]; at < starts[example + 1]; at++) {
      counts[columns[at] * width + k] += share;
      masses[k] += share * values[columns[at]];
    }
  });
  const total = sum(masses);
  const voteOf = (token: number, k: number, count: number): number =>
    count > 0 ? values[token] * Math.log(1 + (count * total) / masses[k] / SAMPLE.cushion) : 0;
  const tokenVotes = counts.map((count, at) => voteOf(Math.floor(at / width), at % width, count));
  const votes = multiplySparse(links, tokenVotes, width);
  forEachLabel((example, k, share) => {
    for (let at = starts[example]; at < starts[example + 1]; at++) {
      const place = columns[at] * width + k;
      votes[example * width + k] += voteOf(columns[at], k, counts[place] - share) - tokenVotes[place];
    }
  });
  const scales = multiplySparse(links, values, 1).map((length) => (length > 0 ? 1 / Math.sqrt(length) : 0));
  scaleRows(votes, width, scales);
  const logSizes = sizes.map((size) => Math.log(size));
  for (let from = 0; from < votes.length; from += width) addScaled(votes, from, logSizes, 0, width, 1);
  return votes;
}

/** A class with a smaller chance than this takes nothing from a row, which spares most of the work when there are many. */
const NEGLIGIBLE_CHANCE = 0.002;

/** Soft k-means on the first `size` entries of the positions, which are the encoder's. */
function centreVotes(
  { positions, width }: Features,
  beliefs: Float64Array,
  sizes: Float64Array,
  size: number,
): (rows: Features, weight: number, votes: Float64Array) => void {
  const centres = new Float64Array(sizes.length * size);
  for (let at = 0; at < beliefs.length; at++) {
    if (beliefs[at] < NEGLIGIBLE_CHANCE) continue;
    const [from, k] = [Math.floor(at / sizes.length) * width, at % sizes.length];
    const share = beliefs[at] / sizes[k];
    for (let i = 0; i < size; i++) centres[k * size + i] += share * positions[from + i];
  }
  const squares = sizes.map((_, k) => dot(centres, k * size, centres, k * size, size));
  return (rows, weight, votes) => {
    for (let at = 0; at < votes.length; at++) {
      const [from, k] = [Math.floor(at / sizes.length) * width, at % sizes.length];
      const product = dot(rows.positions, from, centres, k * size, size);
      votes[at] += weight * (product - squares[k] / 2);
    }
  };
}
