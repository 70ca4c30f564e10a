// This learner is for tables whose graph splits into connected components, as a table of identifiers does. It declines
// any other table.

import { argMax, sum } from '../../../base/math/dense.ts';
import { randomStream } from '../../../base/math/random.ts';
import type { TokenPool } from '../../../data/dataset/token-pool.ts';
import { numberColumns, type TokenRule, tokenRule } from '../../../rule/rule.ts';
import { classesSeen, type Evidence, labelled, type RowRequest } from '../../learner.ts';
import { PARTS, POSITION } from '../settings.ts';
import { LabelledParts } from './labelled-parts.ts';
import { chooseInParts } from './questions.ts';
import { skeletonOf } from './skeleton.ts';

/** With so many points for each token, a row that holds a few of them gets a confident prediction. */
const POINTS = 3;

/** Undefined if the pool does not come apart, or if the labels speak against its parts. */
function labelledPartsOf(pool: TokenPool, { answers }: Evidence): LabelledParts | undefined {
  const skeleton = numberColumns(pool.input).length > 0 ? undefined : skeletonOf(pool);
  if (skeleton === undefined) return undefined;
  const classes = classesSeen(answers);
  const pairs = labelled(answers)
    .map(({ row, label }) => [pool.groupOfRow[row], classes.indexOf(label)])
    .sort((left, right) => left[0] - right[0] || left[1] - right[1]);
  const [groups, labels] = [0, 1].map((field) => pairs.map((pair) => pair[field]));
  const parts = new LabelledParts(skeleton, groups, labels, classes.length);
  return parts.credit > 0 ? parts : undefined;
}

/** Up to `count` questions; none once the parts have nothing to ask. */
export function partQuestions(pool: TokenPool, evidence: Evidence, count: number, seed: number): RowRequest[] {
  const parts = labelledPartsOf(pool, evidence);
  if (parts === undefined) return [];
  const random = randomStream(seed, 'parts', evidence.answers.length);
  const asked = new Set(evidence.answers.map(({ row }) => pool.groupOfRow[row]));
  return chooseInParts(parts, asked, count, random);
}

/**
 * Lists every token of the labelled parts, commonest first, since the next row may hold any of them. Undefined unless they
 * decide most rows and agree with every label.
 */
export function partsRule(pool: TokenPool, evidence: Evidence): TokenRule | undefined {
  const parts = labelledPartsOf(pool, evidence);
  const names = classesSeen(evidence.answers);
  if (parts === undefined || names.length < 2) return undefined;
  const { graph, terms } = parts.skeleton;
  const classOfToken = parts.classesOfTokens();
  const classOf = (group: number): number | undefined =>
    parts.skeleton.tokensOf(group).flatMap((token) => classOfToken.get(token) ?? [])[0];
  if (labelled(evidence.answers).some(({ row, label }) => classOf(pool.groupOfRow[row]) !== names.indexOf(label)))
    return undefined;
  const sizes = new Float64Array(names.length + 1);
  for (let group = 0; group < graph.rowCount; group++) sizes[classOf(group) ?? names.length] += pool.sizeOf(group);
  // While the spectral embedding has a coordinate for each part, the default learner does as well on the labelled
  // parts, and can also guess at the others.
  const mostUndecided = parts.labelsIn.size < POSITION.fine / 2 ? PARTS.mostBare : 1 / 2;
  if (sizes[names.length] > mostUndecided * sum(sizes)) return undefined;
  const largest = argMax(sizes.subarray(0, names.length));
  const ranked = [...classOfToken].sort(([left], [right]) => graph.rowsOf(right).length - graph.rowsOf(left).length);
  const classes = names.map((name, index) => ({
    name,
    start: Number(index === largest),
    tokens: ranked
      .filter(([, owner]) => owner === index)
      .map(([token]) => ({ ...pool.vocabulary.token(terms[token]), points: POINTS })),
  }));
  return tokenRule(pool.input, 'sum', classes);
}
