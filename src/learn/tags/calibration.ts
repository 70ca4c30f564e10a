// Turns a fit's logits into chances that held-out answers bear out, and chooses each tag's cut from those.

import { sum } from '../../base/math/dense.ts';
import { fitLogistic, logitOf, sigmoid, type Trial } from '../../base/math/logistic.ts';
import { TAG_SETS } from '../../rule/label-scheme.ts';
import { type Evidence, labelled } from '../learner.ts';
import type { TagSpace } from './features.ts';
import { fitTags, logitsOf, type TagFit } from './fit.ts';
import { TAGS } from './settings.ts';

export interface CutFit extends TagFit {
  /** A tag is given where its logit is over this. */
  readonly cuts: Float64Array;
}

export function calibratedFit(space: TagSpace, evidence: Evidence): CutFit {
  const [raw, answers] = [fitTags(space, evidence), labelled(evidence.answers)];
  const [{ tags }, trials] = [raw, [] as Trial[]];
  for (let fold = 0, held = 0; fold < TAGS.folds && held < Math.min(answers.length, TAGS.heldOut); fold++) {
    const own = answers.filter((_, at) => at % TAGS.folds === fold).slice(-TAGS.heldOut);
    const fit = fitTags(space, { ...evidence, answers: answers.filter((_, at) => at % TAGS.folds !== fold) }, tags);
    logitsOf(space, fit, space.rowsOf(own.map(({ row }) => space.graph.pool.groupOf(row)))).forEach((logit, at) => {
      const isSuccess = TAG_SETS.partsOf(own[Math.floor(at / tags.length)].label).includes(tags[at % tags.length]);
      trials.push({
        isSuccess,
        features: [
          [0, logit],
          [1, 1],
        ],
      });
    });
    held += own.length;
  }
  const [fitted, offset] = fitLogistic(trials, [
    { mean: 1, spread: 0.25 },
    { mean: 0, spread: 1 },
  ]).weights;
  const slope = Math.max(0.1, fitted);
  const fit = {
    tags,
    ofTokens: raw.ofTokens.map((weight) => slope * weight),
    ofMeanings: raw.ofMeanings.map((weights) => weights.map((weight) => slope * weight)),
    intercepts: raw.intercepts.map((intercept) => slope * intercept + offset),
  };
  const chances = logitsOf(space, fit, space.nodes).map(sigmoid);
  const common = Math.max(bestCut(chances), logitOf(TAGS.leastCut));
  const ownCut = (k: number): number => bestCut(space.nodes.scales.map((_, node) => chances[node * tags.length + k]));
  return { ...fit, cuts: fit.intercepts.map((_, k) => common + TAGS.ownCut * (ownCut(k) - common)) };
}

/** The cut with the best expected F1 is at half of that F1 (Lipton and others, 2014). So a tag that is hard to tell is not lost. */
function bestCut(chances: Float64Array): number {
  const positives = sum(chances);
  let cut = 0;
  for (let step = 0; step < 8; step++) {
    let [found, called] = [0, 0];
    for (const chance of chances) {
      found += chance > cut ? chance : 0;
      called += chance > cut ? 1 : 0;
    }
    cut = found / (called + positives || 1);
  }
  return logitOf(Math.max(cut, 1e-3));
}
