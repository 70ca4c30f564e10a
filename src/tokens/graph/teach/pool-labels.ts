import { labelledPartsOf } from '../../parts/labelled-parts.ts';
import type { FeatureSpace } from '../space/features.ts';
import { type Graph, nodeOf } from '../space/graph.ts';
import type { Examples } from './examples.ts';
import { teachWithVotes } from './trusted-votes.ts';

/** In logits: the lead of a class throughout a component where it has every label. */
const COMPONENT_LEAD = 4;
/** The most that the log of a class's count of labels adds to its logit, where there are hints. */
const SIZE_SAY = 3;
/** In logits: the most that a small class falls behind for that, since a few labels overstate how small it is. */
const MOST_SIZE_LAG = 1.6;

export interface PoolLabels {
  /** For each node, a logit for each class. */
  readonly logits: Float64Array;
  /** For each labelled group, the chance that its label is a slip. */
  readonly slips: Float64Array;
  /** The nodes of components whose labels all agree. */
  readonly settled: ReadonlySet<number>;
  /** The class of each term that the skeleton's parts decide. */
  readonly classOfTerm: ReadonlyMap<number, number>;
}

export function labelPool(space: FeatureSpace, examples: Examples): PoolLabels {
  const { logits, slips } = teachWithVotes(space, examples);
  if (examples.taught.length > 0) restoreClassSizes(logits, examples);
  const classCount = examples.classes.length;
  const settled = settledClasses(space.graph, examples);
  for (const [node, k] of settled) logits[node * classCount + k] += COMPONENT_LEAD;
  const classOfTerm = labelledPartsOf(space.graph.pool, examples)?.classesOfTerms() ?? new Map<number, number>();
  for (const [node, k] of claimedNodes(space.graph, classOfTerm)) {
    logits.fill(0, node * classCount, (node + 1) * classCount)[node * classCount + k] = COMPONENT_LEAD;
    settled.set(node, k);
  }
  return { logits, slips, settled: new Set(settled.keys()), classOfTerm };
}

/** The nodes whose terms have one class between them. */
function claimedNodes({ pool, groups }: Graph, classOfTerm: ReadonlyMap<number, number>): Map<number, number> {
  const classOfNode = new Map<number, number>();
  for (let node = 0; classOfTerm.size > 0 && node < groups.length; node++) {
    const claims = Array.from(pool.termsOf(groups[node])).flatMap((term) => classOfTerm.get(term) ?? []);
    if (claims.length > 0 && claims.every((k) => k === claims[0])) classOfNode.set(node, claims[0]);
  }
  return classOfNode;
}

/**
 * People hint at small classes as much as at large ones, which makes the classes look alike in size. The labels know
 * better, so they correct that: most when they are as many as the hints, and little when either far outnumbers the other.
 */
function restoreClassSizes(logits: Float64Array, { classes, groups, shares, taught }: Examples): void {
  const sizes = new Float64Array(classes.length).fill(1);
  for (let at = 0; at < groups.length * classes.length; at++) sizes[at % classes.length] += shares[at];
  const say = (SIZE_SAY * 4 * groups.length * taught.length) / (groups.length + taught.length) ** 2;
  const largest = sizes.reduce((most, size) => Math.max(most, size));
  const lags = sizes.map((size) => Math.min(MOST_SIZE_LAG, say * Math.log(largest / size)));
  for (let at = 0; at < logits.length; at++) logits[at] -= lags[at % classes.length];
}

/** The embedding has room for only so many components, so their labels are also passed on directly. */
function settledClasses(graph: Graph, { groups, shares, classes }: Examples): Map<number, number> {
  const { ofNode } = graph.components;
  const classesIn = new Map<number, Set<number>>();
  groups.forEach((group, example) => {
    const node = nodeOf(graph, group);
    if (node === undefined) return;
    const seen = classesIn.get(ofNode[node]) ?? new Set();
    for (let k = 0; k < classes.length; k++) if (shares[example * classes.length + k] > 0) seen.add(k);
    classesIn.set(ofNode[node], seen);
  });
  const classOfNode = new Map<number, number>();
  ofNode.forEach((component, node) => {
    const seen = classesIn.get(component);
    if (seen?.size === 1) for (const k of seen) classOfNode.set(node, k);
  });
  return classOfNode;
}
