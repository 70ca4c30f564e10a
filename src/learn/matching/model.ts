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

// These were fitted by ridge logistic regression to the true pairs of the tuning tasks and of generated people.
const ONE_TABLE: Prior = {
  base: -0.6,
  words: 0.3,
  letters: 1.8,
  mostCovered: 0.3,
  leastCovered: -0.1,
  evidence: 2.9,
  conflictShare: -4.5,
  conflictAmount: -2.1,
  rarestShared: 1.1,
  sharedCode: 1.7,
  codeConflict: -2.9,
  wordConflict: -1.1,
  extraWord: 0.5,
};
const TWO_TABLES: Prior = {
  base: -2.1,
  words: 1.6,
  letters: 2.5,
  mostCovered: 2.2,
  leastCovered: 1.6,
  evidence: 0.6,
  conflictShare: -2.8,
  conflictAmount: -4.4,
  rarestShared: 2.8,
  sharedCode: 1.9,
  codeConflict: -0.6,
  wordConflict: -0.8,
  extraWord: -1,
};

export function priorModel(isTwoTables: boolean, width: number): Model {
  const weights = new Float64Array(RECORD_FEATURES.length + width * COLUMN_FEATURES.length);
  weights.set(RECORD_FEATURES.map((name) => (isTwoTables ? TWO_TABLES : ONE_TABLE)[name]));
  return { weights, rivalry: [1, 1], joinAt: 0, growth: 0.3 };
}

/** How far each weight is expected to move. A wide table's columns each move less, so that together they count no more. */
export function spreadsOf(width: number, spreads: { base: number; record: number; column: number }): Float64Array {
  return new Float64Array(RECORD_FEATURES.length + width * COLUMN_FEATURES.length)
    .fill(spreads.column * Math.min(1, Math.sqrt(10 / width)))
    .fill(spreads.record, 0, RECORD_FEATURES.length)
    .fill(spreads.base, 0, 1);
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
