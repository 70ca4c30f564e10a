// Corrects a model by the answers. It is the mean of a normal prior, so a few answers move it a little and many move it far.

import { dot } from '../../base/math/dense.ts';
import { sigmoid } from '../../base/math/logistic.ts';
import type { RecordPool } from '../../data/records/record-pool.ts';
import { type Model, rounded, shifted, spreadsOf } from './model.ts';
import { Clustering } from './one-table.ts';
import { fitWeights } from './regression.ts';
import type { Lesson, Problem, Solution } from './solution.ts';
import { Pairing } from './two-tables.ts';
import type { Verdicts } from './verdicts.ts';

/** A review counts as an answer about each of so many of its record's nearest neighbours. */
const NEIGHBOURS = 8;
const SPREADS = { base: 1.5, record: 1.5, column: 1.5 };
const [FACTOR_SPREAD, RIVALRY_SPREAD] = [0.2, 0.3];
const SLIP_LOG_ODDS = 6;

export function corrected(problem: Problem, start: Model, verdicts: Verdicts): Solution {
  const lessons = lessonsOf(problem.pool, verdicts);
  if (!problem.pool.isTwoTables) {
    const clustering = new Clustering(problem, refitted(problem, start, lessons), verdicts);
    clustering.fitCut(lessons);
    return clustering;
  }
  const pairing = new Pairing(problem, rounded(start), verdicts);
  return lessons.length === 0 ? pairing : new Pairing(problem, refitted(problem, start, lessons, pairing), verdicts);
}

/** An answer that the model finds far less likely than a slip is probably one. It is obeyed, but teaches little. */
const trustIn = (logit: number): number => sigmoid(logit + SLIP_LOG_ODDS);

function lessonsOf(pool: RecordPool, { same, different, reviewed }: Verdicts): Lesson[] {
  const { groupOfRow } = pool;
  const lessons: Lesson[] = [];
  const add = (one: number, other: number, isSame: boolean): void => {
    if (one === other || pool.isBlankGroup(one) || pool.isBlankGroup(other)) return;
    lessons.push({ one: Math.min(one, other), other: Math.max(one, other), target: Number(isSame) });
  };
  for (const [one, other] of same)
    if (!reviewed.has(one) && !reviewed.has(other)) add(groupOfRow[one], groupOfRow[other], true);
  for (const [one, other] of different) add(groupOfRow[one], groupOfRow[other], false);
  for (const [row, rows] of reviewed) {
    const matches = [...new Set(Array.from(rows, (match) => groupOfRow[match]))].sort((a, b) => a - b);
    const near = pool.neighboursOf(groupOfRow[row], NEIGHBOURS).map(({ group }) => group);
    for (const group of new Set([...near, ...matches.slice(0, 2)]))
      add(groupOfRow[row], group, matches.includes(group));
  }
  return lessons;
}

/** Besides each weight, it fits a factor for them all, and the two sides' rivalry. */
function refitted(
  { pool, comparisons, options }: Problem,
  start: Model,
  lessons: readonly Lesson[],
  pairing?: Pairing,
): Model {
  const size = start.weights.length;
  const features = lessons.map(({ one, other }) => comparisons.of(one, other));
  // Centred features leave the level of the scores to the first weight alone.
  const centre = start.weights.map((_, at) =>
    at === 0 ? 0 : features.reduce((total, values) => total + values[at] / features.length, 0),
  );
  const examples = lessons.map(({ one, other, target }, at) => {
    const [left, right] = pairing?.rivalsOf(one, other) ?? [0, 0];
    const score = dot(start.weights, 0, features[at], 0, size);
    const offset = score - start.rivalry[0] * left - start.rivalry[1] * right;
    return {
      features: Float64Array.of(...features[at].map((value, index) => value - centre[index]), score, -left, -right),
      offset,
      target,
      weight: trustIn(target === 1 ? offset : -offset),
    };
  });
  const spreads = spreadsOf(pool.records.width, SPREADS);
  const rivalrySpread = options.oneToOne ? 1e-6 : RIVALRY_SPREAD;
  const change = fitWeights(examples, Float64Array.of(...spreads, FACTOR_SPREAD, rivalrySpread, rivalrySpread));
  change[0] -= dot(centre, 0, change, 0, size);
  const rivalryOf = (side: number) => Math.max(0, Math.min(1, start.rivalry[side] + change[size + 1 + side]));
  const model = shifted(
    start,
    start.weights.map((weight, at) => change[at] + weight * Math.max(-0.9, change[size])),
  );
  return rounded({ ...model, rivalry: [rivalryOf(0), rivalryOf(1)] });
}
