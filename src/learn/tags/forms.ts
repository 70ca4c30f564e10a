// A fit as a model, which holds all its weights, and as a rule, which lists a few tokens for each tag.

import { fitLogistic, type Trial } from '../../base/math/logistic.ts';
import { columnsOf } from '../../base/math/sparse.ts';
import { checksumOf, packed } from '../../rule/model/packing.ts';
import { type Model, type TokenRule, tokenInput, tokenRule } from '../../rule/rule.ts';
import { listedTokens, tokenOfGraph } from '../tokens/features/graph.ts';
import type { CutFit } from './calibration.ts';
import type { TagSpace } from './features.ts';
import { logitsOf } from './fit.ts';
import { TAGS } from './settings.ts';

export function tagModel(
  { graph, meaning }: TagSpace,
  { tags, ofTokens, ofMeanings, intercepts, cuts }: CutFit,
): Model {
  const features = {
    ...listedTokens(graph),
    ...(graph.readsLetters && { letters: true as const }),
    scales: [],
    centres: [],
  };
  const classes = tags.map((name, k) => {
    const ofVector = meaning?.unprojected(ofMeanings[k]) ?? [0];
    const weights = Float64Array.from([
      ...graph.values.map((_, token) => ofTokens[token * tags.length + k]),
      ...ofVector,
    ]);
    weights[weights.length - 1] += intercepts[k];
    return { name, start: Number((-cuts[k]).toFixed(3)) + 0, tokens: [], weights: packed(weights) };
  });
  const encoder = meaning && { encoder: meaning.vectors.encoder() };
  return {
    format: 5,
    kind: 'model',
    tokeniser: 1,
    ...tokenInput(graph.pool.input),
    combine: 'each',
    ...encoder,
    classes,
    features: { ...features, checksum: checksumOf(features) },
  };
}

/** Each tag gets the tokens that do most for the rows that the model gives it, with points that copy the model's calls. */
export function tagRule(
  space: TagSpace,
  fit: CutFit,
  maxTokens: number = TAGS.tokensPerTag * fit.tags.length,
): TokenRule {
  const [{ graph, nodes, nodesOfToken }, count] = [space, fit.tags.length];
  const logits = logitsOf(space, fit, nodes);
  const isCalled = (node: number, k: number): boolean => logits[node * count + k] > fit.cuts[k];
  const candidates = fit.tags.flatMap((_, k) => {
    const gains = new Float64Array(graph.wordsOfNode.columnCount);
    for (let node = 0; node < graph.groups.length; node++)
      for (const token of isCalled(node, k) ? columnsOf(graph.wordsOfNode, node) : []) gains[token]++;
    const scored = Array.from(gains, (called, token) => ({
      k,
      token,
      gain: (called ** 1.5 / graph.degrees[token]) * fit.ofTokens[token * count + k],
    }));
    return scored
      .filter(({ gain }) => gain > 0)
      .sort((left, right) => right.gain - left.gain)
      .map((one, rank) => ({ ...one, rank }));
  });
  // Every tag gets its first token before any gets a second.
  const chosen = candidates.sort((left, right) => left.rank - right.rank || right.gain - left.gain).slice(0, maxTokens);
  const classes = fit.tags.map((name, k) => {
    const own = chosen.filter((one) => one.k === k).map(({ token }) => token);
    const trials = Array.from(graph.groups, (_, node) => ({
      isSuccess: isCalled(node, k),
      features: [[own.length, 1]] as Trial['features'][number][],
    }));
    for (const [at, token] of own.entries())
      for (const node of columnsOf(nodesOfToken, token)) trials[node].features.push([at, 1]);
    const { weights } = fitLogistic(
      trials,
      Array.from({ length: own.length + 1 }, () => ({ mean: 0, spread: 3 })),
    );
    const tokens = own.map((token, at) => ({
      ...tokenOfGraph(graph, token),
      points: Math.round(TAGS.pointsPerLogit * weights[at]),
    }));
    const start = Math.ceil(TAGS.pointsPerLogit * weights[own.length]) + 0;
    return {
      name,
      start,
      tokens: tokens.filter(({ points }) => points > 0).sort((left, right) => right.points - left.points),
    };
  });
  return tokenRule(graph.pool.input, 'each', classes);
}
