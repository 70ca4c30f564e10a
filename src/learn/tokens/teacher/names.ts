// What the classes' names, descriptions and examples say of the rows, before any label does.

import { dot, softmaxRows, sum, unit } from '../../../base/math/dense.ts';
import { textsOfClass } from '../../../data/dataset/vectors.ts';
import { splitWords } from '../../../rule/tokeniser.ts';
import { BREAK } from '../../../rule/vocabulary.ts';
import type { Evidence } from '../../learner.ts';
import type { FeatureSpace, Features } from '../features/space.ts';
import { NAMES } from '../settings.ts';

/** What is known of one class from its texts. */
export interface Profile {
  /** The graph's tokens that the texts hold. */
  readonly tokens: readonly number[];
  /** The mean of their entries in the encoder's basis. */
  readonly meaning: Float64Array | undefined;
}

/** Words count only for a class that was declared. It is undefined if the texts have nothing in common with the table. */
export function profileOf({ graph, meaning }: FeatureSpace, evidence: Evidence, name: string): Profile | undefined {
  const { vocabulary } = graph.pool;
  const texts = textsOfClass(name, evidence.descriptions);
  const words = evidence.classes.includes(name) && vocabulary.input.text.length > 0 ? texts.flatMap(splitWords) : [];
  const tokens = words.flatMap((text) => graph.tokens.find(vocabulary.termsOf({ text })[0], BREAK) ?? []);
  const vectors = texts.flatMap((text) => meaning?.vectors.ofText(text) ?? []);
  if (tokens.length + vectors.length === 0) return undefined;
  const [mean, entries] = [0, 1].map(() => new Float64Array(meaning?.width ?? 0));
  for (const vector of vectors) {
    meaning?.write(vector, entries, 0);
    for (let at = 0; at < mean.length; at++) mean[at] += entries[at] / vectors.length;
  }
  return { tokens: [...new Set(tokens)], meaning: vectors.length > 0 ? mean : undefined };
}

/** Writes how well a row matches each class's texts, in logits. */
export type NameMatcher = (features: Features, row: number, logits: Float64Array) => void;

export function nameMatcher(
  { graph }: FeatureSpace,
  profiles: readonly (Profile | undefined)[],
  banned: Uint8Array,
): NameMatcher {
  const owners = new Map<number, number[]>();
  for (const [k, profile] of profiles.entries())
    for (const token of profile?.tokens ?? []) if (!banned[token]) owners.set(token, [...(owners.get(token) ?? []), k]);
  const wordCounts = profiles.map((profile) => profile?.tokens.length ?? 0);
  const directions = profiles.map((profile) => profile?.meaning && unit(profile.meaning));
  return ({ tokens, positions, width }, row, logits) => {
    for (let k = 0; k < directions.length; k++) {
      const direction = directions[k];
      logits[k] = direction ? NAMES.meaning * dot(positions, row * width, direction, 0, direction.length) : 0;
    }
    for (let at = tokens.starts[row]; owners.size > 0 && at < tokens.starts[row + 1]; at++) {
      const classes = owners.get(tokens.columns[at]);
      if (classes === undefined) continue;
      // A common word is weak evidence, and so is one that several classes share or that is one of many in a description.
      const rarity = Math.log(graph.groups.length / graph.degrees[tokens.columns[at]]);
      for (const k of classes) logits[k] += (NAMES.word * rarity) / Math.sqrt(classes.length * wordCounts[k]);
    }
  };
}

export function matchAll(match: NameMatcher, features: Features, classCount: number): Float64Array {
  const all = new Float64Array(features.tokens.rowCount * classCount);
  const logits = new Float64Array(classCount);
  for (let row = 0; row < features.tokens.rowCount; row++) {
    match(features, row, logits);
    for (let k = 0; k < classCount; k++) all[row * classCount + k] = logits[k];
  }
  return all;
}

/**
 * The candidate weights for the match between a row and a class's name. A name may mean nothing, so 0 is one
 * of them.
 */
const TRUSTS = Float64Array.of(0, 0.25, 0.5, 1, 1.5);

/**
 * The trust is the posterior mean of that weight. Each label is predicted from the matches and from the counts of the
 * earlier labels.
 */
export function trustInNames(matches: Float64Array, shares: Float64Array, classCount: number): number {
  if (matches.every((match) => match === 0)) return sum(TRUSTS) / TRUSTS.length;
  const logChances = TRUSTS.map((trust) => {
    const counts = new Float64Array(classCount).fill(1);
    let total = 0;
    for (let from = 0; from < shares.length; from += classCount) {
      const odds = counts.map((count, k) => count * Math.exp(trust * matches[from + k]));
      total += Math.log(dot(odds, 0, shares, from, classCount) / sum(odds));
      for (let k = 0; k < classCount; k++) counts[k] += shares[from + k];
    }
    return total;
  });
  return dot(softmaxRows(logChances, TRUSTS.length), 0, TRUSTS, 0, TRUSTS.length);
}
