export { disjunctionBaselines } from './theory/disjunctions/baselines.ts';
export { components, countCompatible, isCompatible, margin } from './theory/disjunctions/compatibility.ts';
export { findHypothesis, indicatorGraph, minimalVertexCovers } from './theory/disjunctions/indicator-graph.ts';
export type { TokenSet } from './theory/disjunctions/instance.ts';
export { type PlantedSetting, plantedTable } from './theory/disjunctions/planted.ts';
export { reduceSat } from './theory/disjunctions/sat.ts';
export { type Plan, type PlanOptions, plan } from './theory/plan.ts';
export {
  closureError,
  massMidpointError,
  openClosedBayesError,
  openClosedMidpointError,
  powersOfThirdError,
  rankMidpointBound,
  rankMidpointError,
  supervisedLowerBound,
} from './theory/thresholds/formulas.ts';
export { powersOfThirdTrial } from './theory/thresholds/hard-cases.ts';
export { openClosedBayesRule, openClosedTrial } from './theory/thresholds/open-closed.ts';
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
} from './theory/thresholds/predictors.ts';
