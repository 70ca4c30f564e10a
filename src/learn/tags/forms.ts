// A fit as a model, which holds all its weights, and as a rule, which lists a few tokens for each tag.

import { fitLogistic, sigmoid, type Trial } from '../../base/math/logistic.ts';
import { columnsOf } from '../../base/math/sparse.ts';
import { checksumOf, packed } from '../../rule/model/packing.ts';
import { type Model, type RuleClass, type TokenRule, tokenInput, tokenRule } from '../../rule/rule.ts';
import { listedTokens, tokenOfGraph } from '../tokens/features/graph.ts';
import { keptTokens } from '../tokens/teacher/model.ts';
import type { CutFit } from './calibration.ts';
import type { TagSpace } from './features.ts';
import { logitsOf } from './fit.ts';
import { TAGS } from './settings.ts';

export function tagModel(
  { graph, meaning }: TagSpace,
  { tags, ofTokens, ofMeanings, intercepts, cuts }: CutFit,
): Model {
  const weightOf = (token: number, k: number): number => ofTokens[token * tags.length + k];
  const kept = keptTokens(graph, weightOf, tags.length);
  const features = {
    ...listedTokens(graph, kept),
    ...(graph.readsLetters && { letters: true as const }),
    scales: [],
    centres: [],
  };
  const classes = tags.map((name, k) => {
    const ofVector = meaning?.unprojected(ofMeanings[k]) ?? [0];
    const weights = Float64Array.from([...Array.from(kept, (token) => weightOf(token, k)), ...ofVector]);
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

/** The limit is shared evenly among the tags. */
export function tagRule(
  space: TagSpace,
  fit: CutFit,
  maxTokens: number = TAGS.tokensPerTag * fit.tags.length,
): TokenRule {
  const [logits, count] = [logitsOf(space, fit, space.nodes), fit.tags.length];
  const classes = fit.tags.map((name, k) => {
    const calls = Array.from(space.graph.groups, (_, node) => logits[node * count + k] > fit.cuts[k]);
    const room = Math.floor(maxTokens / count) + Number(k < maxTokens % count);
    return { name, ...scorecard(space, calls, (token) => fit.ofTokens[token * count + k], room) };
  });
  return tokenRule(space.graph.pool.input, 'each', classes);
}

/** Forward selection: each stage adds the tokens that would best mend the calls that are still missed, and the points are fitted again. */
function scorecard(
  { graph, nodesOfToken }: TagSpace,
  calls: readonly boolean[],
  weightOf: (token: number) => number,
  room: number,
): Omit<RuleClass, 'name'> {
  const trials = calls.map((isSuccess) => ({ isSuccess, features: [[0, 1]] as Trial['features'][number][] }));
  const chosen: number[] = [];
  for (let stage = 1; ; stage++) {
    const { weights } = fitLogistic(
      trials,
      Array.from({ length: chosen.length + 1 }, () => ({ mean: 0, spread: 3 })),
    );
    if (stage > TAGS.stages) {
      const tokens = chosen.map((token, at) => ({
        ...tokenOfGraph(graph, token),
        points: Math.round(TAGS.pointsPerLogit * weights[at + 1]),
      }));
      const start = Math.ceil(TAGS.pointsPerLogit * weights[0]) + 0;
      return {
        start,
        tokens: tokens.filter(({ points }) => points !== 0).sort((left, right) => right.points - left.points),
      };
    }
    const chances = trials.map(({ features }) => sigmoid(features.reduce((total, [at]) => total + weights[at], 0)));
    const gains = Array.from({ length: graph.wordsOfNode.columnCount }, (_, token) => {
      let [slope, curvature] = [0, 2];
      for (const node of columnsOf(nodesOfToken, token)) {
        slope += Number(calls[node]) - chances[node];
        curvature += chances[node] * (1 - chances[node]);
      }
      // A token counts only in the direction that the model gives it, which keeps out bans and most accidents.
      return { token, gain: slope * weightOf(token) > 0 && !chosen.includes(token) ? slope ** 2 / curvature : 0 };
    });
    const best = gains.filter(({ gain }) => gain > TAGS.leastGain).sort((left, right) => right.gain - left.gain);
    for (const { token } of best.slice(0, Math.round(room * (stage / TAGS.stages) ** 1.5) - chosen.length)) {
      chosen.push(token);
      for (const node of columnsOf(nodesOfToken, token)) trials[node].features.push([chosen.length, 1]);
    }
  }
}
