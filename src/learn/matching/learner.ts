// The learner of matches: candidates, then weights, then pairs or clusters.

import { dot, sum } from '../../base/math/dense.ts';
import { logitOf } from '../../base/math/logistic.ts';
import { counted } from '../../base/wording.ts';
import type { RecordPool } from '../../data/records/record-pool.ts';
import { pairQuestion } from '../../data/records/records.ts';
import { COLUMN_FEATURES, RECORD_FEATURES } from '../../rule/matcher/weights.ts';
import type { RowRequest } from '../learner.ts';
import { findCandidates, workingPairs } from './candidates.ts';
import { Comparisons } from './comparisons.ts';
import { corrected } from './correction.ts';
import type { MatchLearner, MatchOptions } from './match-learner.ts';
import { type Model, modelOf, weightsOf } from './model.ts';
import { Clustering } from './one-table.ts';
import { PairFeatures } from './pair-features.ts';
import { selfTrained } from './self-training.ts';
import type { Problem, Solution } from './solution.ts';
import { Pairing } from './two-tables.ts';
import { Verdicts } from './verdicts.ts';

/** Learning and questions use no more pairs than this, nor more features in all, so their cost does not grow with the table. */
const WORKING_PAIRS = 80_000;
const WORKING_FEATURES = 12e6;

export function matchLearner(pool: RecordPool, options: MatchOptions): MatchLearner {
  const { rowCount, width } = pool.records;
  const { weights: saved, onProgress } = options;
  const candidates = findCandidates(pool, onProgress);
  const comparisons = new Comparisons(new PairFeatures(pool.terms));
  const pairs = workingPairs(candidates, Math.min(WORKING_PAIRS, Math.floor(WORKING_FEATURES / comparisons.count)));
  const working: Problem = { pool, options: { ...options, onProgress: undefined }, comparisons, pairs };
  const solve = (problem: Problem, model: Model, verdicts: Verdicts): Solution =>
    new (pool.isTwoTables ? Pairing : Clustering)(problem, model, verdicts);
  const start = saved === undefined ? selfTrained({ ...working, options }) : modelOf(saved);
  const fixed: Model = options.oneToOne ? { ...start, rivalry: [1, 1] } : start;
  const learn = (verdicts: Verdicts): Solution =>
    saved === undefined ? corrected(working, start, verdicts) : solve(working, fixed, verdicts);

  return {
    next(evidence, count) {
      const verdicts = new Verdicts(rowCount, evidence);
      const groupsKey = (one: number, other: number) =>
        pairQuestion(rowCount, pool.groupOfRow[one], pool.groupOfRow[other]);
      const asked = new Set(evidence.pairs.map(({ rows }) => groupsKey(...rows)));
      const requests: RowRequest[] = [];
      for (const groups of learn(verdicts).questions()) {
        if (requests.length >= count) break;
        const [one, other] = groups.map((group) => pool.rowsOf(group)[0]);
        if (asked.has(groupsKey(one, other))) continue;
        asked.add(groupsKey(one, other));
        requests.push({ row: pairQuestion(rowCount, one, other), reason: 'boundary' });
      }
      return requests;
    },

    rule(evidence) {
      const verdicts = new Verdicts(rowCount, evidence);
      const learned = learn(verdicts);
      const { model } = learned;
      const whole = pairs === candidates ? learned : solve({ ...working, options, pairs: candidates }, model, verdicts);
      const outcome = whole.outcome();
      const pointsOf = (one: number, other: number): number[] => {
        const features = comparisons.of(pool.groupOfRow[one], pool.groupOfRow[other]);
        const points = Array.from({ length: width }, (_, column) => {
          const from = RECORD_FEATURES.length + column * COLUMN_FEATURES.length;
          return dot(features, from, model.weights, from, COLUMN_FEATURES.length);
        });
        const chance = Math.max(0.001, Math.min(0.999, outcome.chanceOf(one, other)));
        return [...points, logitOf(chance) - sum(points)];
      };
      const broken = verdicts.contradicted + outcome.unmet;
      const warnings =
        broken === 0
          ? []
          : [`Could not obey ${counted(broken, 'answer')} of "the same" that other answers contradict.`];
      return {
        weights: weightsOf(model),
        links: outcome.links,
        warnings,
        chanceOf: outcome.chanceOf,
        pointsOf,
        beliefs: outcome.beliefs,
      };
    },
  };
}
