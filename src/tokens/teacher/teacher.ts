import { memoised } from '../../math/memoised.ts';
import type { FeatureSpace, Features } from '../features/space.ts';
import { VOTES } from '../settings.ts';
import type { Examples } from './examples.ts';
import { matchAll } from './names.ts';
import { Regression } from './regression.ts';
import { allowForSlips, areSlipsTrusted, findSlips, type Slips } from './slips.ts';
import { spreadLabels } from './votes.ts';

export interface Teacher {
  /** The examples, with each label shared out among the classes by the chance that it is a slip. */
  readonly examples: Examples;
  readonly regression: Regression;
  /** For each row, a logit for each class. */
  logitsOf(rows: Features): Float64Array;
  nodeLogits(): Float64Array;
  /** They are worked out on demand, where the teacher does not depend on them. */
  slips(): Slips;
}

const added = (left: Float64Array, right: Float64Array): Float64Array => left.map((one, at) => one + right[at]);

/** The regression is fitted on top of the votes, so that it learns what they miss and undoes where they mislead. */
export function teach(space: FeatureSpace, given: Examples): Teacher {
  const width = given.classes.length;
  const slips = areSlipsTrusted(given) ? findSlips(given) : undefined;
  const examples = slips ? allowForSlips(given, slips) : given;
  const matchesOf = (rows: Features): Float64Array => matchAll(examples.matchNames, rows, width);
  const anchors = added(new Regression(examples).scoreAll(space.nodes), matchesOf(space.nodes));
  const votesOn = spreadLabels(space, anchors, width, examples.banned);
  const headStartsOf = (rows: Features): Float64Array => added(votesOn(rows, VOTES.trust), matchesOf(rows));
  const regression = new Regression({ ...examples, headStarts: headStartsOf(examples.features) });
  const logitsOf = (rows: Features): Float64Array => added(regression.scoreAll(rows), headStartsOf(rows));
  const logitsOfKept = memoised(logitsOf);
  return {
    examples,
    regression,
    logitsOf,
    nodeLogits: () => logitsOfKept(space.nodes),
    slips: () => slips ?? findSlips(given),
  };
}
