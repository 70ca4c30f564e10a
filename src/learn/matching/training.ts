// Learns the weights: first from the tables alone, and then from the answers.

import { sigmoid } from '../../base/math/logistic.ts';
import type { MatchEvidence } from './match-learner.ts';
import { type Model, priorModel } from './model.ts';
import { type Example, fitWeights } from './regression.ts';
import { NO_EVIDENCE, type Problem, type Solver } from './solution.ts';

export function selfTrained(problem: Problem, solve: Solver): Model {
  const { pool, pairs, comparisons } = problem;
  const prior = priorModel(pool.isTwoTables, pool.records.width);
  const priorScore = comparisons.scorer(prior.weights);
  let model = prior;
  const stride = Math.ceil(pairs.firsts.length / 8000);
  for (let round = 0; round < 2; round++) {
    const { logitOf } = solve(problem, model, NO_EVIDENCE);
    const examples: Example[] = [];
    for (let at = 0; at < pairs.firsts.length; at += stride) {
      const [one, other] = [pairs.firsts[at], pairs.seconds[at]];
      examples.push({
        features: comparisons.of(one, other),
        offset: priorScore(one, other),
        target: sigmoid(2 * logitOf(one, other)),
        weight: 1,
      });
    }
    const change = fitWeights(
      examples,
      prior.weights.map(() => 0.5),
    );
    model = { ...prior, weights: prior.weights.map((weight, at) => weight + change[at]) };
  }
  return model;
}

export function corrected(problem: Problem, solve: Solver, start: Model, evidence: MatchEvidence): Model {
  const { pool, comparisons } = problem;
  const score = comparisons.scorer(start.weights);
  const logitOf = pool.isTwoTables ? solve(problem, start, NO_EVIDENCE).logitOf : score;
  const examples = evidence.pairs
    .filter(({ isSame }) => isSame !== undefined)
    .map(({ rows, isSame }) => {
      const [one, other] = rows.map((row) => pool.groupOfRow[row]).sort((a, b) => a - b);
      return { features: comparisons.of(one, other), offset: logitOf(one, other), target: Number(isSame), weight: 1 };
    });
  const change = fitWeights(
    examples,
    start.weights.map(() => 1),
  );
  return { ...start, weights: start.weights.map((weight, at) => weight + change[at]) };
}
