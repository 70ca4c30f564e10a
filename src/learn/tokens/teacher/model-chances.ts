// A model's chances, made to agree with the held-out labels.

import { argMax, sum } from '../../../base/math/dense.ts';
import { fitLogistic, logitOf, type Trial } from '../../../base/math/logistic.ts';
import { firstWhere } from '../../../base/math/order.ts';
import type { Model } from '../../../rule/rule.ts';
import type { Examination } from '../../accuracy/examination.ts';
import { FOLDS } from '../../accuracy/held-out.ts';
import { type Graph, nodeOf } from '../features/graph.ts';
import { TEACHER } from '../settings.ts';
import type { TeachersOpinion } from './examinee.ts';
import { Regression, type Taught } from './regression.ts';

/** A new row's logits, and the chance that its leading class is right. */
interface Judged {
  readonly logits: Float64Array;
  readonly chance: number;
}

/** The scales that are tried, from the least to the greatest. */
const SCALES = Array.from({ length: 128 }, (_, step) => 2 ** (step / 16 - 6));
/** The curve starts from changing nothing. */
const UNCHANGED = [
  { mean: 0, spread: 1 },
  { mean: 1, spread: 0.5 },
];

/**
 * `scale` multiplies the weights, so that the model is on average as sure as it is right. With many classes that leaves the
 * surest rows too sure and the others too doubtful, which the `calibration` mends. `taught` is what the model is folded on,
 * if it is folded, and `offsets` are added to its logits.
 */
export function chancesOfModel(
  examination: Examination<TeachersOpinion>,
  graph: Graph,
  taught: Taught | undefined,
  offsets: Float64Array,
): { scale: number } & Pick<Model, 'calibration'> {
  const { sample, tests } = examination;
  // Where most rows have a label, the held-out ones say more of new rows than the few that are left.
  const isSampled = taught !== undefined && sample.length >= tests.length;
  const rows = isSampled
    ? asNewRows(examination, graph, taught, offsets)
    : tests.map(({ answer, opinion }) => ({
        logits: opinion.logits,
        chance: Number(answer.label === opinion.label),
      }));
  const chancesAt = (scale: number): number[] =>
    rows.map(({ logits }) => {
      const top = logits[argMax(logits)];
      let odds = 0;
      for (let k = 0; k < logits.length; k++) odds += Math.exp(scale * (logits[k] - top));
      return 1 / odds;
    });
  const right = sum(rows.map(({ chance }) => chance));
  const scale = SCALES[firstWhere(SCALES.length - 1, (step) => sum(chancesAt(SCALES[step])) >= right)];
  // The model's own chance knows something that the teacher's estimated one does not, so each counts for half.
  const sorted = chancesAt(scale)
    .map((own, at) => ({ own, chance: isSampled ? (own + rows[at].chance) / 2 : rows[at].chance }))
    .sort((left, right) => left.own - right.own);
  // The regression takes outcomes, so each row passes on to the next what its own rounding left over.
  let owed = 0;
  const trials = sorted.map(({ own, chance }): Trial => {
    const isSuccess = owed + chance >= 0.5;
    owed += chance - Number(isSuccess);
    return {
      isSuccess,
      features: [
        [0, 1],
        [1, logitOf(own)],
      ],
    };
  });
  const [offset, slope] = Array.from(
    fitLogistic(trials, UNCHANGED).weights,
    (weight) => Math.round(1000 * weight) / 1000 + 0,
  );
  return { scale, calibration: { offset, slope: Math.max(0, slope) } };
}

/** A model is surer of the rows that it was folded on than of new ones. So a second one is folded without some, and scores those. */
function asNewRows(examination: Examination, graph: Graph, taught: Taught, offsets: Float64Array): Judged[] {
  const { classes, features, headStarts } = taught;
  const nodes = examination.sample.map((group) => nodeOf(graph, group) as number);
  const chances = examination.chancesOfSample();
  // A text that fills several places of the sample is no news to a model when it comes again.
  const isSingle = (at: number): boolean => nodes[at] !== nodes[at - 1] && nodes[at] !== nodes[at + 1];
  const places = [...nodes.keys()].filter((at) => at % FOLDS === 0);
  const unseen = new Set(places.filter(isSingle).map((at) => nodes[at]));
  const folded = new Regression(taught, (node) => !unseen.has(node), TEACHER.roughPasses);
  return places.map((at) => {
    const logits = new Float64Array(classes.length);
    folded.score(features, nodes[at], logits);
    for (let k = 0; k < logits.length; k++)
      logits[k] += offsets[k] + (headStarts?.[nodes[at] * classes.length + k] ?? 0);
    // Where the model differs from its teacher, it can be right only if the teacher is wrong.
    const [label, opinion] = [classes[argMax(logits)], examination.opinions[at]];
    return { logits, chance: label === opinion.label ? chances[at] : (1 - chances[at]) * opinion.chanceOfOther(label) };
  });
}
