export { type Plan, type PlanOptions, plan } from './api/plan.ts';
export { disjunctionBaselines } from './papers/disjunctions/baselines.ts';
export { components, countCompatible, isCompatible, margin } from './papers/disjunctions/compatibility.ts';
export { findHypothesis, indicatorGraph, minimalVertexCovers } from './papers/disjunctions/indicator-graph.ts';
export type { TokenSet } from './papers/disjunctions/instance.ts';
export { type PlantedSetting, plantedTable } from './papers/disjunctions/planted.ts';
export { reduceSat } from './papers/disjunctions/sat.ts';
export {
  closureError,
  massMidpointError,
  openClosedBayesError,
  openClosedMidpointError,
  powersOfThirdError,
  rankMidpointBound,
  rankMidpointError,
  supervisedLowerBound,
} from './papers/thresholds/formulas.ts';
export { powersOfThirdTrial } from './papers/thresholds/hard-cases.ts';
export { openClosedBayesRule, openClosedTrial } from './papers/thresholds/open-closed.ts';
export {
  closure,
  type Distribution,
  geometricMidpoint,
  type LabelledPoint,
  massMidpoint,
  meanKeyMidpoint,
  posteriorMedian,
  rankMidpoint,
  type ThresholdPredictor,
} from './papers/thresholds/predictors.ts';
