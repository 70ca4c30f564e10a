// The learner of matches: candidates, weights, and then pairs or clusters.

import { dot, sum } from '../../base/math/dense.ts';
import { logitOf } from '../../base/math/logistic.ts';
import type { RecordPool } from '../../data/records/record-pool.ts';
import { pairQuestion } from '../../data/records/records.ts';
import { COLUMN_FEATURES, RECORD_FEATURES } from '../../rule/matcher/weights.ts';
import type { RowRequest } from '../learner.ts';
import { findCandidates, workingPairs } from './candidates.ts';
import { Comparisons } from './comparisons.ts';
import type { MatchEvidence, MatchLearner, MatchOptions } from './match-learner.ts';
import { type Model, modelOf, weightsOf } from './model.ts';
import { solveOneTable } from './one-table.ts';
import { PairFeatures } from './pair-features.ts';
import type { Problem } from './solution.ts';
import { corrected, selfTrained } from './training.ts';
import { solveTwoTables } from './two-tables.ts';

const WORKING_PAIRS = 150_000;

export function matchLearner(pool: RecordPool, options: MatchOptions): MatchLearner {
  const { rowCount, width } = pool.records;
  const candidates = findCandidates(pool, options.onProgress);
  const comparisons = new Comparisons(new PairFeatures(pool.terms, candidates));
  const working: Problem = {
    pool,
    options: { ...options, onProgress: undefined },
    comparisons,
    pairs: workingPairs(candidates, WORKING_PAIRS),
  };
  const solve = pool.isTwoTables ? solveTwoTables : solveOneTable;
  const start = options.weights === undefined ? selfTrained(working, solve) : modelOf(options.weights);
  const modelFor = (evidence: MatchEvidence): Model =>
    options.weights === undefined ? corrected(working, solve, start, evidence) : start;

  return {
    next(evidence, count) {
      const asked = new Set(evidence.pairs.map(({ rows }) => pairQuestion(rowCount, ...rows)));
      const requests: RowRequest[] = [];
      for (const [one, other] of solve(working, modelFor(evidence), evidence).questions()) {
        if (requests.length >= count) break;
        const row = pairQuestion(rowCount, pool.rowsOf(one)[0], pool.rowsOf(other)[0]);
        if (!asked.has(row)) requests.push({ row, reason: 'boundary' });
        asked.add(row);
      }
      return requests;
    },

    rule(evidence) {
      const weights = weightsOf(modelFor(evidence));
      const model = modelOf(weights);
      const outcome = solve({ ...working, options, pairs: candidates }, model, evidence).outcome();
      const pointsOf = (one: number, other: number): number[] => {
        const features = comparisons.of(pool.groupOfRow[one], pool.groupOfRow[other]);
        const points = Array.from({ length: width }, (_, column) => {
          const from = RECORD_FEATURES.length + column * COLUMN_FEATURES.length;
          return dot(features, from, model.weights, from, COLUMN_FEATURES.length);
        });
        return [...points, logitOf(Math.max(1e-12, outcome.chanceOf(one, other))) - sum(points)];
      };
      return { ...outcome, weights, warnings: [], pointsOf };
    },
  };
}
