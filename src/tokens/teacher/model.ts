// Turns a teacher into a model that needs no pool. Positions and votes would be slow to work out for each new row, so
// their effect is folded into one weight for each token, by a regression on the teacher's own labels for the sample.

import { softmaxRows, sum } from '../../math/dense.ts';
import { firstWhere } from '../../math/order.ts';
import { checksumOf, packed, unpacked } from '../../rule/model/packing.ts';
import { PIECE } from '../../rule/model/words.ts';
import { type Model, tokenInput } from '../../rule/rule.ts';
import { BREAK } from '../../rule/vocabulary.ts';
import { type FeatureSpace, type Features, lengthsOf } from '../features/space.ts';
import { MODEL } from '../settings.ts';
import type { Calibration } from './calibration.ts';
import { Regression } from './regression.ts';
import type { Teacher } from './teacher.ts';

/**
 * With a calibration, the weights are scaled until the model is as sure as it is estimated to be right. `scale` is the factor
 * that this took. `otherClasses` get no weights.
 */
export function modelOf(
  space: FeatureSpace,
  teacher: Teacher,
  calibration?: Calibration,
  otherClasses: readonly string[] = [],
): { model: Model; scale: number } {
  const { graph, meaning } = space;
  const { examples, regression } = teacher;
  const { classes, numbers } = examples;
  const { folded, logitsOf } = fold(space, teacher);
  const scale = calibration?.nodes.length ? scaleFor(calibration, logitsOf, graph.weights) : 1 / MODEL.sharpness;
  const [firsts, seconds] = [graph.tokens.firsts.view(), graph.tokens.seconds.view()];
  const [words, pieces] = [false, true].map((isPiece) =>
    [...firsts.keys()].filter((token) => (seconds[token] === PIECE) === isPiece),
  );
  const tokens = words.map((word) => {
    const token = graph.pool.vocabulary.token(firsts[word], seconds[word] === BREAK ? undefined : seconds[word]);
    return 'text' in token ? token.text : token;
  });
  const features = { tokens, pieces: pieces.map((piece) => firsts[piece]), ...numbers.features };
  const order = [...words, ...pieces];
  function weightsOf(k: number): string {
    const ofVector = meaning?.unprojected(
      folded.positionWeights.subarray(k * meaning.width, (k + 1) * meaning.width),
    ) ?? [0];
    const weights = new Float64Array(order.length + numbers.size + ofVector.length);
    for (const [at, token] of order.entries()) weights[at] = graph.values[token] * folded.tokenWeight(token, k);
    weights.set(
      regression.numberWeights
        .subarray(k * numbers.size, (k + 1) * numbers.size)
        .map((weight) => MODEL.sharpness * weight),
      order.length,
    );
    weights.set(ofVector, order.length + numbers.size);
    weights[weights.length - 1] += folded.intercepts[k];
    return packed(weights.map((weight) => scale * weight));
  }
  const weightless = (): string => packed(new Float64Array(unpacked(weightsOf(0)).length));
  const names = [...new Set([...classes, ...otherClasses])];
  const model: Model = {
    format: 3,
    kind: 'model',
    tokeniser: 1,
    ...tokenInput(graph.pool.input),
    combine: 'sum',
    ...(meaning && { encoder: meaning.vectors.encoder() }),
    classes: names.map((name, k) => ({
      name,
      start: 0,
      tokens: [],
      weights: k < classes.length ? weightsOf(k) : weightless(),
    })),
    features: { ...features, checksum: checksumOf(features) },
  };
  return { model, scale };
}

/** The scales that are tried, from the least to the greatest. */
const SCALES = Array.from({ length: 128 }, (_, step) => 2 ** (step / 16 - 6));

function scaleFor(
  { nodes, estimate }: Calibration,
  logitsOf: (node: number) => Float64Array,
  weights: Float64Array,
): number {
  const [rows, { accuracy }] = [nodes.map(logitsOf), estimate()];
  function isSureEnough(step: number): boolean {
    const chances = rows.map((logits) =>
      Math.max(
        ...softmaxRows(
          logits.map((logit) => SCALES[step] * logit),
          logits.length,
        ),
      ),
    );
    return sum(chances.map((chance, at) => weights[nodes[at]] * (chance - accuracy))) >= 0;
  }
  return SCALES[firstWhere(SCALES.length - 1, isSureEnough)];
}

function fold(
  { nodes, meaning }: FeatureSpace,
  { examples, regression, nodeLogits }: Teacher,
): { folded: Regression; logitsOf(node: number): Float64Array } {
  const { classes, banned } = examples;
  const [rowCount, width] = [nodes.tokens.rowCount, meaning?.width ?? 0];
  const positions = new Float64Array(rowCount * width);
  const byNumbers = new Float64Array(rowCount * classes.length);
  for (let row = 0; row < rowCount; row++) {
    positions.set(nodes.positions.subarray(row * nodes.width, row * nodes.width + width), row * width);
    regression.addNumbers(nodes, row, byNumbers.subarray(row * classes.length, (row + 1) * classes.length));
  }
  const features: Features = { ...nodes, positions, width, lengths: lengthsOf(positions, rowCount) };
  const shares = softmaxRows(
    nodeLogits().map((logit) => MODEL.sharpness * logit),
    classes.length,
  );
  const variances = { token: MODEL.tokenVariance, position: MODEL.meaningVariance, intercept: MODEL.interceptVariance };
  const headStarts = byNumbers.map((logit) => MODEL.sharpness * logit);
  const folded = new Regression({ classes, features, shares, variances, banned, headStarts }, undefined, MODEL.passes);
  function logitsOf(node: number): Float64Array {
    const logits = new Float64Array(classes.length);
    folded.score(features, node, logits);
    return logits.map((logit, k) => logit + headStarts[node * classes.length + k]);
  }
  return { folded, logitsOf };
}
