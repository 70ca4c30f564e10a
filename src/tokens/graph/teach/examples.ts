import type { TokenPool } from '../../../dataset/token-pool.ts';
import { type Answer, classesSeen, labelled } from '../../../learner/learner.ts';
import { sparseRows } from '../../../math/sparse.ts';
import { SAMPLE } from '../../settings.ts';
import { type ClassHint, type Hints, isBanned } from '../hints/hints.ts';
import { holdersOf } from '../hints/holders.ts';
import { type FeatureSpace, type Features, lengthsOf } from '../space/features.ts';
import { nodeOf, tokensOfGroup } from '../space/graph.ts';
import { weighNumbers } from './number-weights.ts';

/** Of more labelled groups than the graph's sample could hold, a sample is used. */
const MAX_EXAMPLES = Math.floor(SAMPLE.terms / SAMPLE.rowCost);

/**
 * The labelled groups, in group order, so that the order of the answers does not matter. In `shares` and `features`
 * they are followed by a made-up row for each of `taught`: its token alone, at the mean position of the rows that hold it.
 * With an encoder, each class's name makes one more.
 */
export interface Examples {
  readonly classes: readonly string[];
  readonly groups: readonly number[];
  /** For each example, the share of its labels that each class has. */
  readonly shares: Float64Array;
  /** How many labelled rows each example stands for. */
  readonly counts: Float64Array;
  readonly features: Features;
  /** The graph's nodes, with their numbers weighed as the examples' are. */
  readonly nodes: Features;
  weigh(features: Features): Features;
  readonly hints: Hints;
  /** The class hints whose tokens the pool holds. */
  readonly taught: readonly ClassHint[];
  /** 1 for each of the graph's tokens that is banned. */
  readonly banned: Uint8Array;
}

export function collectExamples(space: FeatureSpace, answers: readonly Answer[], hints: Hints): Examples {
  const { pool, tokens } = space.graph;
  const classes = classesKnown(answers, hints);
  const indexOfClass = new Map(classes.map((name, index) => [name, index]));
  const labelsOfGroup = new Map<number, number[]>();
  for (const { row, label } of labelled(answers)) {
    const labels = labelsOfGroup.get(pool.groupOfRow[row]) ?? [];
    labels.push(indexOfClass.get(label) as number);
    labelsOfGroup.set(pool.groupOfRow[row], labels);
  }
  const groups = labelledGroups(pool, answers);
  const taught = hints.classHints.filter((classHint) => holdersOf(pool, classHint).length > 0);
  const named = classes.filter((name) => space.meaning?.vectors.ofName(name));
  const madeUp = [...taught.map(({ label }) => label), ...named];

  const shares = new Float64Array((groups.length + madeUp.length) * classes.length);
  const counts = new Float64Array(groups.length);
  groups.forEach((group, example) => {
    const labels = labelsOfGroup.get(group) as number[];
    counts[example] = labels.length;
    for (const label of labels) shares[example * classes.length + label] += 1 / labels.length;
  });
  madeUp.forEach((label, at) => {
    shares[(groups.length + at) * classes.length + (indexOfClass.get(label) as number)] = 1;
  });
  const banned = new Uint8Array(tokens.size);
  for (let token = 0; hints.bans.length > 0 && token < tokens.size; token++) {
    banned[token] = Number(isBanned(hints.bans, tokens.firsts.items[token], tokens.seconds.items[token]));
  }
  return {
    classes,
    groups,
    shares,
    counts,
    ...weighNumbers(space, { classes, shares, features: featuresOf(space, groups, taught, named, banned) }),
    hints,
    taught,
    banned,
  };
}

export function labelledGroups(pool: TokenPool, answers: readonly Answer[]): number[] {
  const groups = new Set(labelled(answers).map(({ row }) => pool.groupOfRow[row]));
  return [...groups].sort((left, right) => left - right).slice(0, MAX_EXAMPLES);
}

/** The classes that a label or a hint shows, sorted. */
export function classesKnown(answers: readonly Answer[], hints: Hints): string[] {
  return [...new Set([...classesSeen(answers), ...hints.classes])].sort();
}

function featuresOf(
  space: FeatureSpace,
  groups: readonly number[],
  taught: readonly ClassHint[],
  named: readonly string[],
  banned: Uint8Array,
): Features {
  const { graph, meaning } = space;
  const { pool, tokens } = graph;
  const tokensOf = (group: number): number[] =>
    tokensOfGroup(pool, group, (first, second) => tokens.find(first, second)).filter((token) => !banned[token]);
  const hinted = taught.map(({ first, second }) => [tokens.find(first, second)].filter((token) => token !== undefined));
  const held = [...groups.map(tokensOf), ...hinted, ...named.map(() => [])];
  const features = space.featuresOf(sparseRows(held, tokens.size), groups);
  const { width } = features;
  taught.forEach((classHint, at) => {
    // Only the sample is sure to have vectors.
    const holders = holdersOf(pool, classHint);
    const encoded = meaning ? holders.filter((group) => nodeOf(graph, group) !== undefined) : holders;
    const { positions } = space.featuresOf(sparseRows(encoded.map(tokensOf), tokens.size), encoded);
    const row = groups.length + at;
    const middle = features.positions.subarray(row * width, (row + 1) * width).fill(0);
    for (let cell = 0; cell < positions.length; cell++) {
      middle[cell % width] += positions[cell] / encoded.length;
    }
  });
  named.forEach((name, at) => {
    const end = (groups.length + taught.length + at + 1) * width;
    meaning?.write(meaning.vectors.ofName(name), features.positions, end - meaning.width);
  });
  return { ...features, lengths: features.lengths && lengthsOf(features.positions, width) };
}
