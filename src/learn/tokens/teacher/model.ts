// Turns a teacher into a model that needs no pool. Positions and votes would be slow to work out for each new row, so
// their effect is folded into one weight for each token, by a regression on the teacher's own labels for the sample.

import { softmaxRows, sum } from '../../../base/math/dense.ts';
import { firstWhere } from '../../../base/math/order.ts';
import { checksumOf, packed } from '../../../rule/model/packing.ts';
import { weightCount } from '../../../rule/model/weighted-sum.ts';
import { type Model, tokenInput } from '../../../rule/rule.ts';
import { BREAK } from '../../../rule/vocabulary.ts';
import type { Examination } from '../../accuracy/examination.ts';
import { type Graph, nodeOf } from '../features/graph.ts';
import { type FeatureSpace, type Features, lengthsOf } from '../features/space.ts';
import { MODEL, TEACHER } from '../settings.ts';
import type { TeachersOpinion } from './examinee.ts';
import { Regression, type Taught } from './regression.ts';
import type { Teacher } from './teacher.ts';

/**
 * With an examination, the weights are scaled until the model is as sure as it is estimated to be right. `scale` is the factor
 * that this took. `otherClasses` get no weights.
 */
export function modelOf(
  space: FeatureSpace,
  teacher: Teacher,
  examination?: Examination<TeachersOpinion>,
  otherClasses: readonly string[] = [],
): { model: Model; scale: number } {
  const { graph, meaning } = space;
  const { examples, regression } = teacher;
  const { classes, numbers } = examples;
  const taught = foldingOf(space, teacher);
  const folded = new Regression(taught, undefined, MODEL.passes);
  const scale = examination ? scaleFor(examination, graph, taught) : 1;
  const [firsts, seconds] = [graph.tokens.firsts.view(), graph.tokens.seconds.view()];
  const [tokenCount, wordCount] = [graph.tokens.size, graph.wordsOfNode.columnCount];
  const tokens = Array.from(firsts.subarray(0, wordCount), (first, word) => {
    const token = graph.pool.vocabulary.token(first, seconds[word] === BREAK ? undefined : seconds[word]);
    return 'text' in token ? token.text : token;
  });
  const features = { tokens, pieces: Array.from(firsts.subarray(wordCount)), ...numbers.features };
  const encoder = meaning?.vectors.encoder();
  const size = weightCount({ features, encoder });
  function weightsOf(k: number): string {
    const ofVector = meaning?.unprojected(
      folded.positionWeights.subarray(k * meaning.width, (k + 1) * meaning.width),
    ) ?? [0];
    const weights = new Float64Array(size);
    for (let token = 0; token < tokenCount; token++)
      weights[token] = graph.values[token] * folded.tokenWeight(token, k);
    weights.set(regression.numberWeights.subarray(k * numbers.size, (k + 1) * numbers.size), tokenCount);
    weights.set(ofVector, tokenCount + numbers.size);
    weights[weights.length - 1] += folded.intercepts[k];
    return packed(weights.map((weight) => scale * weight));
  }
  const names = [...new Set([...classes, ...otherClasses])];
  const model: Model = {
    format: 3,
    kind: 'model',
    tokeniser: 1,
    ...tokenInput(graph.pool.input),
    combine: 'sum',
    ...(encoder && { encoder }),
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

/** The scales that are tried, from the least to the greatest. */
const SCALES = Array.from({ length: 128 }, (_, step) => 2 ** (step / 16 - 6));

/** Where most rows have a label, the held-out ones say more of new rows than the few that are left. */
function scaleFor(examination: Examination<TeachersOpinion>, graph: Graph, taught: Taught): number {
  const { sample, tests } = examination;
  const nodes = sample.map((group) => nodeOf(graph, group) as number);
  const [rows, accuracy] =
    sample.length >= tests.length
      ? [logitsAsNewRows(taught, nodes), examination.sampleAccuracy()]
      : [tests.map(({ opinion }) => opinion.logits), examination.heldOutAccuracy];
  function isSureEnough(step: number): boolean {
    const chances = rows.map((logits) =>
      Math.max(
        ...softmaxRows(
          logits.map((logit) => SCALES[step] * logit),
          logits.length,
        ),
      ),
    );
    return sum(chances) >= accuracy * rows.length;
  }
  return SCALES[firstWhere(SCALES.length - 1, isSureEnough)];
}

/** A model is surer of the rows that it was folded on than of new ones. So a second one is folded without some, and scores those. */
function logitsAsNewRows(taught: Taught, nodes: readonly number[]): Float64Array[] {
  const { classes, features, headStarts } = taught;
  const distinct = [...new Set(nodes)];
  const unseen = new Set(distinct.filter((_, at) => at % MODEL.unseenEvery === 0));
  const folded = new Regression(taught, (node) => !unseen.has(node), MODEL.passes);
  return nodes
    .filter((node) => unseen.has(node))
    .map((node) => {
      const logits = new Float64Array(classes.length);
      folded.score(features, node, logits);
      return logits.map((logit, k) => logit + (headStarts?.[node * classes.length + k] ?? 0));
    });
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
  const shares = softmaxRows(nodeLogits().slice(), classes.length);
  const variances = {
    token: TEACHER.tokenVariance,
    position: MODEL.meaningVariance,
    intercept: MODEL.interceptVariance,
  };
  return { classes, features, shares, variances, banned, headStarts };
}
