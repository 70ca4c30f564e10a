// The weights as numbers to compute with, where they start from, and their saved form.

import { COLUMN_FEATURES, type MatchWeights, RECORD_FEATURES } from '../../rule/matcher/weights.ts';

export interface Model {
  /** One for each feature. */
  readonly weights: Float64Array;
  readonly rivalry: readonly [left: number, right: number];
  readonly joinAt: number;
}

type Prior = MatchWeights['record'];

const ONE_TABLE: Prior = {
  base: -12,
  words: 3,
  letters: 4,
  mostCovered: 4,
  leastCovered: 0,
  evidence: 6,
  conflict: -3,
  rarestShared: 0,
  sharedCode: 0,
  codeConflict: -1,
  wordConflict: -1,
  extraWord: 0,
  nearBest: 4,
  nearOwnBest: 0,
  crowd: 0,
};
const TWO_TABLES: Prior = {
  base: -14,
  words: 3,
  letters: 5,
  mostCovered: 4,
  leastCovered: 0,
  evidence: 6,
  conflict: -3,
  rarestShared: 0,
  sharedCode: 2,
  codeConflict: -2,
  wordConflict: -1,
  extraWord: 0,
  nearBest: 5,
  nearOwnBest: 2,
  crowd: -3,
};

export function priorModel(isTwoTables: boolean, width: number): Model {
  const weights = new Float64Array(RECORD_FEATURES.length + width * COLUMN_FEATURES.length);
  weights.set(RECORD_FEATURES.map((name) => (isTwoTables ? TWO_TABLES : ONE_TABLE)[name]));
  return { weights, rivalry: [1, 1], joinAt: 0 };
}

export function modelOf({ record, columns, rivalry, joinAt }: MatchWeights): Model {
  const weights = [
    ...RECORD_FEATURES.map((name) => record[name]),
    ...columns.flatMap((column) => COLUMN_FEATURES.map((name) => column[name])),
  ];
  return { weights: Float64Array.from(weights), rivalry: [rivalry.left, rivalry.right], joinAt };
}

/** The numbers are rounded to be read. */
export function weightsOf({ weights, rivalry, joinAt }: Model): MatchWeights {
  const rounded = (value: number): number => Math.round(1000 * value) / 1000 || 0;
  const named = <Name extends string>(names: readonly Name[], start: number) =>
    Object.fromEntries(names.map((name, at) => [name, rounded(weights[start + at])])) as Record<Name, number>;
  return {
    record: named(RECORD_FEATURES, 0),
    columns: Array.from({ length: (weights.length - RECORD_FEATURES.length) / COLUMN_FEATURES.length }, (_, column) =>
      named(COLUMN_FEATURES, RECORD_FEATURES.length + column * COLUMN_FEATURES.length),
    ),
    rivalry: { left: rounded(rivalry[0]), right: rounded(rivalry[1]) },
    joinAt: rounded(joinAt),
  };
}
