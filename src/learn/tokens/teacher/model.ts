// Turns a teacher into a model that needs no pool. Positions and votes would be slow to work out for each new row, so
// their effect is folded into one weight for each token, by a regression on the teacher's own labels for the sample.

import { scaleRows, softmaxRows } from '../../../base/math/dense.ts';
import { checksumOf, packed } from '../../../rule/model/packing.ts';
import { weightCount } from '../../../rule/model/weighted-sum.ts';
import { type Model, tokenInput } from '../../../rule/rule.ts';
import type { Examination } from '../../accuracy/examination.ts';
import { type Graph, listedTokens } from '../features/graph.ts';
import { type FeatureSpace, type Features, lengthsOf } from '../features/space.ts';
import { MODEL, SAMPLE, TEACHER } from '../settings.ts';
import type { TeachersOpinion } from './examinee.ts';
import { chancesOfModel } from './model-chances.ts';
import { newRowOffsets } from './new-rows.ts';
import { Regression, type Taught } from './regression.ts';
import type { Teacher } from './teacher.ts';

/**
 * With an examination, the weights are scaled until the model is as sure as it is estimated to be right. `scale` is the factor
 * that this took. `otherClasses` get no weights.
 */
export function modelOf(
  teacher: Teacher,
  examination?: Examination<TeachersOpinion>,
  otherClasses: readonly string[] = [],
): { model: Model; scale: number } {
  const { space, examples, regression } = teacher;
  const { graph, meaning } = space;
  const { classes, numbers } = examples;
  const taught = space.spreadsLabels ? foldingOf(space, teacher) : undefined;
  const folded = taught ? new Regression(taught, undefined, TEACHER.roughPasses) : regression;
  const offsets = taught
    ? newRowOffsets(folded.leftOutLogits(Math.min(SAMPLE.examined, graph.groups.length)), taught.shares, classes.length)
    : new Float64Array(classes.length);
  const { scale, ...calibrated } = examination ? chancesOfModel(examination, graph, taught, offsets) : { scale: 1 };
  const names = [...new Set([...classes, ...otherClasses])];
  const weightOf = (token: number, k: number): number => graph.values[token] * folded.tokenWeight(token, k);
  const kept = keptTokens(graph, weightOf, classes.length, names.length);
  const [tokenCount, features] = [kept.length, { ...listedTokens(graph, kept), ...numbers.features }];
  const encoder = meaning?.vectors.encoder();
  const size = weightCount({ features, encoder });
  function weightsOf(k: number): string {
    const ofVector = meaning?.unprojected(
      folded.positionWeights.subarray(k * meaning.width, (k + 1) * meaning.width),
    ) ?? [0];
    const weights = new Float64Array(size);
    for (let at = 0; at < tokenCount; at++) weights[at] = weightOf(kept[at], k);
    weights.set(regression.numberWeights.subarray(k * numbers.size, (k + 1) * numbers.size), tokenCount);
    weights.set(ofVector, tokenCount + numbers.size);
    weights[weights.length - 1] += folded.intercepts[k] + offsets[k];
    return packed(scaleRows(weights, size, Float64Array.of(scale)));
  }
  const model: Model = {
    format: graph.readsLetters ? 4 : 3,
    kind: 'model',
    tokeniser: 1,
    ...tokenInput(graph.pool.input),
    combine: 'sum',
    ...(encoder && { encoder }),
    ...calibrated,
    classes: names.map((name, k) => ({
      name,
      start: 0,
      tokens: [],
      weights: k < classes.length ? weightsOf(k) : packed(new Float64Array(size)),
    })),
    features: { ...features, checksum: checksumOf(features) },
  };
  return { model, scale };
}

/**
 * The tokens that a model lists, ascending. If there are too many, it keeps those that move the sample's logits most. Classes
 * that are listed but were not fitted take room too.
 */
export function keptTokens(
  { degrees }: Graph,
  weightOf: (token: number, k: number) => number,
  classCount: number,
  listedCount: number = classCount,
): Int32Array {
  const [tokens, most] = [Int32Array.from(degrees.keys()), Math.floor(MODEL.mostWeights / listedCount)];
  if (tokens.length <= most) return tokens;
  const effects = degrees.map((degree, token) => {
    let squares = 0;
    for (let k = 0; k < classCount; k++) squares += weightOf(token, k) ** 2;
    return degree * squares;
  });
  return tokens
    .sort((left, right) => effects[right] - effects[left] || left - right)
    .slice(0, most)
    .sort();
}

function foldingOf({ nodes, meaning }: FeatureSpace, { examples, regression, nodeLogits }: Teacher): Taught {
  const { classes, banned } = examples;
  const [rowCount, width] = [nodes.tokens.rowCount, meaning?.width ?? 0];
  const positions = new Float64Array(rowCount * width);
  const headStarts = new Float64Array(rowCount * classes.length);
  for (let row = 0; row < rowCount; row++) {
    positions.set(nodes.positions.subarray(row * nodes.width, row * nodes.width + width), row * width);
    regression.addNumbers(nodes, row, headStarts.subarray(row * classes.length, (row + 1) * classes.length));
  }
  const features: Features = { ...nodes, positions, width, lengths: lengthsOf(positions, rowCount) };
  const shares = softmaxRows(
    nodeLogits().map((logit) => MODEL.sharpness * logit),
    classes.length,
  );
  const variances = {
    token: TEACHER.tokenVariance,
    position: MODEL.variance,
    intercept: MODEL.variance,
  };
  return { classes, features, shares, variances, banned, headStarts };
}
