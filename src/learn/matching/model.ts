// The weights as numbers to compute with, where they start from, and their saved form.

import { COLUMN_FEATURES, type MatchWeights, RECORD_FEATURES } from '../../rule/matcher/weights.ts';

export interface Model {
  /** One for each feature. */
  readonly weights: Float64Array;
  readonly rivalry: readonly [left: number, right: number];
  readonly joinAt: number;
  readonly growth: number;
}

type Prior = MatchWeights['record'];

const ONE_TABLE: Prior = {
  base: -1.3,
  words: -0.5,
  letters: 1,
  mostCovered: 0.5,
  leastCovered: 0.1,
  evidence: 2.3,
  conflict: -3.8,
  rarestShared: 1,
  sharedCode: 1.8,
  codeConflict: -2.7,
  wordConflict: -0.9,
  extraWord: 0.2,
  nearBest: -0.7,
  nearOwnBest: 0,
  crowd: -0.1,
  telling: 0.8,
  tellingCovered: 0.7,
  tellingShared: 1.5,
  tellingConflict: -0.8,
};
const TWO_TABLES: Prior = {
  base: -2.8,
  words: 0.4,
  letters: 1.5,
  mostCovered: 1.6,
  leastCovered: 0.9,
  evidence: -0.1,
  conflict: -3.2,
  rarestShared: 1.5,
  sharedCode: 1.9,
  codeConflict: -0.8,
  wordConflict: -1.2,
  extraWord: -1.1,
  nearBest: 0.9,
  nearOwnBest: 1.7,
  crowd: -0.4,
  telling: 0,
  tellingCovered: 1.4,
  tellingShared: 1.2,
  tellingConflict: -0.1,
};

export function priorModel(isTwoTables: boolean, width: number): Model {
  const weights = new Float64Array(RECORD_FEATURES.length + width * COLUMN_FEATURES.length);
  weights.set(RECORD_FEATURES.map((name) => (isTwoTables ? TWO_TABLES : ONE_TABLE)[name]));
  return { weights, rivalry: [1, 1], joinAt: -0.5, growth: 0 };
}

export const shifted = (model: Model, change: ArrayLike<number>): Model => ({
  ...model,
  weights: model.weights.map((weight, at) => weight + (change[at] ?? 0)),
});

/** The model as it will be once it is saved and read, so that it then gives the same links. */
export const rounded = (model: Model): Model => modelOf(weightsOf(model));

export function modelOf({ record, columns, rivalry, joinAt, growth }: MatchWeights): Model {
  const weights = [
    ...RECORD_FEATURES.map((name) => record[name]),
    ...columns.flatMap((column) => COLUMN_FEATURES.map((name) => column[name])),
  ];
  return { weights: Float64Array.from(weights), rivalry: [rivalry.left, rivalry.right], joinAt, growth };
}

/** The numbers are rounded to be read. */
export function weightsOf({ weights, rivalry, joinAt, growth }: Model): MatchWeights {
  const short = (value: number): number => Math.round(1000 * value) / 1000 || 0;
  const named = <Name extends string>(names: readonly Name[], start: number) =>
    Object.fromEntries(names.map((name, at) => [name, short(weights[start + at])])) as Record<Name, number>;
  return {
    record: named(RECORD_FEATURES, 0),
    columns: Array.from({ length: (weights.length - RECORD_FEATURES.length) / COLUMN_FEATURES.length }, (_, column) =>
      named(COLUMN_FEATURES, RECORD_FEATURES.length + column * COLUMN_FEATURES.length),
    ),
    rivalry: { left: short(rivalry[0]), right: short(rivalry[1]) },
    joinAt: short(joinAt),
    growth: short(growth),
  };
}
