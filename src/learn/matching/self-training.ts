// Fits the prior weights to the tables at hand, with no answer.

import { logitOf, sigmoid } from '../../base/math/logistic.ts';
import { type Model, priorModel, shifted, spreadsOf } from './model.ts';
import { Clustering } from './one-table.ts';
import { type Example, fitWeights } from './regression.ts';
import type { Problem } from './solution.ts';
import { Pairing } from './two-tables.ts';
import { NO_VERDICTS } from './verdicts.ts';

const ROUNDS = 2;
const [MOST_EXAMPLES, MOST_FEATURES] = [6000, 500_000];
/** The whole-record weights are held nearly still, or they drift until the model is sure of its own mistakes. */
const SPREADS = { base: 3, record: 0.1, column: 1 };
const RIVALS_COUNT_FROM = 0.45;

export function selfTrained(problem: Problem): Model {
  const { pool, pairs, comparisons, options } = problem;
  const { width } = pool.records;
  const solve = (model: Model) => new (pool.isTwoTables ? Pairing : Clustering)(problem, model, NO_VERDICTS);
  const rivalry: Model['rivalry'] =
    !pool.isTwoTables || options.oneToOne ? [1, 1] : [rivalryOf(problem, 0), rivalryOf(problem, 1)];
  // The prior for two tables is generous, since it counts on rivals to beat a wrong pair.
  const hasRivals = pool.isTwoTables && Math.max(...rivalry) > RIVALS_COUNT_FROM;
  let start: Model = { ...priorModel(hasRivals, width), rivalry };
  const startScore = comparisons.scorer(start.weights);
  const first = pool.isTwoTables ? solve(start) : { logitOf: startScore };
  const shift = prevalenceShift(problem, hasRivals, (one, other) => first.logitOf(one, other));
  start = shifted(start, [shift]);

  const spreads = spreadsOf(width, SPREADS);
  const stride = Math.ceil(pairs.firsts.length / Math.min(MOST_EXAMPLES, MOST_FEATURES / comparisons.count));
  let model = start;
  for (let round = 0; round < ROUNDS; round++) {
    options.onProgress?.('Learning from the records.');
    const [solution, score] = [solve(model), comparisons.scorer(model.weights)];
    const examples: Example[] = [];
    for (let at = 0; at < pairs.firsts.length; at += stride) {
      const [one, other] = [pairs.firsts[at], pairs.seconds[at]];
      const logit = solution.logitOf(one, other);
      const offset = startScore(one, other) + shift + (pool.isTwoTables ? logit - score(one, other) : 0);
      // The targets are surer than the model, which moves the boundary to where pairs are few.
      examples.push({ features: comparisons.of(one, other), offset, target: sigmoid(2 * logit), weight: 1 });
    }
    model = shifted(start, fitWeights(examples, spreads));
  }
  return model;
}

/** A pair is likelier to match if most records have a match, and less likely if few do. This is the change in its log odds. */
function prevalenceShift(
  { pool, pairs }: Problem,
  hasRivals: boolean,
  logitOfPair: (one: number, other: number) => number,
): number {
  const bests = [new Map<number, number>(), new Map<number, number>()];
  pairs.firsts.forEach((one, at) => {
    const logit = logitOfPair(one, pairs.seconds[at]);
    for (const group of [one, pairs.seconds[at]]) {
      const best = bests[Number(group >= pool.leftGroupCount)];
      best.set(group, Math.max(logit, best.get(group) ?? -Infinity));
    }
  });
  let shift = 0;
  for (let round = 0; round < 4; round++) {
    const shares = bests
      .filter(({ size }) => size > 0)
      .map((best) => [...best.values()].reduce((total, logit) => total + sigmoid(logit + shift), 2) / (best.size + 4));
    shift = shares.length === 0 ? 0 : logitOf(Math.max(...shares));
    // Where pairs are not rivals, that a record has one match says little of whether it has a tenth.
    shift = hasRivals ? 0.7 * shift : 0.3 * Math.min(0, shift);
  }
  return shift;
}

/**
 * A record with two good candidates has two matches if those are duplicates of each other, and one if they are only variants,
 * such as two sizes of a product. So its side's matches exclude each other unless such candidates are mostly duplicates.
 */
function rivalryOf(problem: Problem, side: number): number {
  const { pool, pairs, comparisons } = problem;
  const model = priorModel(true, pool.records.width);
  const { logits } = new Pairing(problem, { ...model, rivalry: [side, 1 - side] }, NO_VERDICTS);
  const [own, far] = side === 0 ? [pairs.firsts, pairs.seconds] : [pairs.seconds, pairs.firsts];
  const good = new Map<number, number[]>();
  const add = (group: number, candidate: number) =>
    good.set(group, [...(good.get(group) ?? []), candidate].slice(0, 2));
  for (const twins of pool.twins) add(twins[side], twins[1 - side]);
  // The bar is low because the scores have not yet been shifted for how many records match.
  const likely = [...logits.keys()].filter((at) => logits[at] > -0.7).sort((a, b) => logits[b] - logits[a]);
  for (const at of likely) add(own[at], far[at]);
  const asOneTable = comparisons.scorer(priorModel(false, pool.records.width).weights);
  const doubles = [...good.values()].filter(({ length }) => length === 2);
  const duplicates = doubles.filter(([one, other]) => asOneTable(one, other) > 0);
  // Records with one candidate count too, or a few editorials with one title would speak for a whole bibliography.
  const share = duplicates.length / (doubles.length + 0.1 * good.size + 2);
  return 0.9 * Math.max(0, Math.min(1, (0.6 - share) / 0.15));
}
