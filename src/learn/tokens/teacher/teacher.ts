import { addScaled, sum } from '../../../base/math/dense.ts';
import { memoised } from '../../../base/math/memoised.ts';
import type { FeatureSpace, Features } from '../features/space.ts';
import { MODEL, TEACHER, VOTES } from '../settings.ts';
import type { Examples } from './examples.ts';
import { matchAll } from './names.ts';
import { Regression } from './regression.ts';
import { allowForSlips, areSlipsTrusted, findSlips, type Slips } from './slips.ts';
import { leftOutVotes, spreadLabels } from './votes.ts';

export interface Teacher {
  readonly space: FeatureSpace;
  /** The examples, with each label shared out among the classes by the chance that it is a slip. */
  readonly examples: Examples;
  readonly regression: Regression;
  /** For each row, a logit for each class. */
  logitsOf(rows: Features): Float64Array;
  nodeLogits(): Float64Array;
  /** Those of a regression without the votes. */
  plainLogitsOf(rows: Features): Float64Array;
  /** They are worked out on demand, where the teacher does not depend on them. */
  slips(): Slips;
}

/** Adds in place. */
function added(left: Float64Array, right: Float64Array): Float64Array {
  addScaled(left, 0, right, 0, left.length, 1);
  return left;
}

/**
 * The self-training's logits are an offset for the regression, so that it learns what they miss and corrects them
 * where they mislead.
 */
export function teach(space: FeatureSpace, given: Examples, heedsSlips: boolean = true): Teacher {
  if (!space.spreadsLabels) return teachDirectly(space, given, heedsSlips);
  const width = given.classes.length;
  const matchesOf = (rows: Features): Float64Array => matchAll(given.matchNames, rows, width);
  const plain = new Regression(given);
  const plainLogitsOf = (rows: Features): Float64Array => added(plain.scoreAll(rows), matchesOf(rows));
  const anchors = plainLogitsOf(space.nodes);
  const votesOn = spreadLabels(space, anchors, width, given.banned);
  const { columns, rowCount } = space.nodes.links;
  const voteWeight = Math.min(1, Math.sqrt((VOTES.longestRow * rowCount) / columns.length));
  const headStartsOf = (rows: Features): Float64Array => added(votesOn(rows, voteWeight), matchesOf(rows));
  const voted = { ...given, headStarts: headStartsOf(given.features) };
  const fitted = fitOf(voted, () => findSlips(voted), heedsSlips);
  const handicaps = handicapsOf(given);
  function logitsOf(rows: Features): Float64Array {
    const logits = added(fitted.regression.scoreAll(rows), headStartsOf(rows));
    for (let from = 0; from < logits.length; from += width) addScaled(logits, from, handicaps, 0, width, -1);
    return logits;
  }
  const logitsOfKept = memoised(logitsOf);
  return { ...fitted, space, logitsOf, nodeLogits: () => logitsOfKept(space.nodes), plainLogitsOf };
}

/** With no unlabelled row for names and votes to speak for, the teacher is one regression, which is a model as it stands. */
function teachDirectly(space: FeatureSpace, given: Examples, heedsSlips: boolean): Teacher {
  const variances = { ...given.variances, position: MODEL.variance };
  const slips = (): Slips => findSlips({ ...given, headStarts: added(leftOutVotes(given), given.headStarts) });
  const fitted = fitOf({ ...given, variances, headStarts: new Float64Array(given.shares.length) }, slips, heedsSlips);
  const logitsOf = (rows: Features): Float64Array => fitted.regression.scoreAll(rows);
  return { ...fitted, space, logitsOf, nodeLogits: () => logitsOf(space.nodes), plainLogitsOf: logitsOf };
}

function fitOf(
  given: Examples,
  find: () => Slips,
  heedsSlips: boolean,
): Pick<Teacher, 'examples' | 'regression' | 'slips'> {
  const slips = heedsSlips && areSlipsTrusted(given) ? find() : undefined;
  const examples = slips ? allowForSlips(given, slips) : given;
  return { examples, regression: new Regression(examples), slips: () => slips ?? find() };
}

/**
 * Most rows near a rare class's first few labels are of the dominant class. So the rare class's logit gets a penalty,
 * which shrinks as its labels grow. Guesses already show the class's extent, so with them there is none.
 */
function handicapsOf({ classes, shares, guessed }: Examples): Float64Array {
  if (guessed.to > guessed.from) return new Float64Array(classes.length);
  const counts = new Float64Array(classes.length);
  for (let at = 0; at < shares.length; at++) counts[at % classes.length] += shares[at];
  const [most, total] = [Math.max(...counts), sum(counts) + 1];
  return counts.map(
    (count) => ((most / total) * Math.log((most + 1) / (count + 1)) * TEACHER.caution) / (TEACHER.caution + count) || 0,
  );
}
