import { argMax, sum } from '../../../base/math/dense.ts';
import { memoised } from '../../../base/math/memoised.ts';
import type { TokenPool } from '../../../data/dataset/token-pool.ts';
import { Flood } from '../../../papers/disjunctions/methods/flood.ts';
import { TermGraph } from '../../../papers/disjunctions/methods/pool-graph.ts';
import type { RowGraph } from '../../../papers/disjunctions/methods/row-graph.ts';
import { PARTS } from '../settings.ts';
import { findHubs } from './hubs.ts';

/**
 * The pool's first groups, as rows of their words and values, without the hubs. Its components are called *parts*.
 * The graph's `dead` tokens are set afresh before each use.
 */
export class Skeleton extends TermGraph {
  readonly hubs: Uint8Array;
  /** 1 for each token of a long part. */
  readonly inLongPart: Uint8Array;
  /** The parts before any label: for each token, the least token of its part. */
  readonly parts: Int32Array;

  constructor(pool: TokenPool, linkBudget: number) {
    super(pool, pool.groupHashes.keys(), linkBudget);
    this.hubs = findHubs(this.graph);
    this.graph.dead.set(this.hubs);
    this.parts = this.graph.components();
    this.inLongPart = markLongParts(this.graph, this.parts);
  }

  /** A group's tokens, hubs aside and repeats included. The group may lie beyond the skeleton. */
  tokensOf(group: number): number[] {
    const tokens: number[] = [];
    for (const term of this.pool.termsOf(group)) {
      if (this.places[term] > 0 && !this.hubs[this.places[term] - 1]) tokens.push(this.places[term] - 1);
    }
    return tokens;
  }

  /** A token of one row, such as its number, will not be met again. */
  recurs(token: number): boolean {
    const groups = this.graph.rowsOf(token);
    return groups.length > 1 || this.pool.sizeOf(groups[0]) > 1;
  }
}

/** This counts each part's rows, at the index of the part's least token. */
export function weighParts(pool: TokenPool, graph: RowGraph, parts: Int32Array): Float64Array {
  const weights = new Float64Array(parts.length);
  for (let group = 0; group < graph.rowCount; group++) {
    const token = graph.firstLiveToken(group);
    if (token !== undefined) weights[parts[token]] += pool.sizeOf(group);
  }
  return weights;
}

/** It is undefined for a pool whose graph does not split into components. */
export const skeletonOf = memoised((pool: TokenPool): Skeleton | undefined => {
  const trial = new Skeleton(pool, PARTS.links / 10);
  if (!keepsItsRows(trial.graph)) return undefined;
  const skeleton = trial.graph.rowCount < pool.groupCount ? new Skeleton(pool, PARTS.links) : trial;
  return keepsItsRows(skeleton.graph) && sharesTokens(skeleton.graph) && mayComeApart(skeleton) ? skeleton : undefined;
});

/** Short texts such as the names of shops also split into components, but only because most of their words occur once. */
function sharesTokens(graph: RowGraph): boolean {
  let links = 0;
  for (let token = 0; token < graph.tokenCount; token++) {
    const { length } = graph.rowsOf(token);
    if (!graph.dead[token] && length > 1) links += length;
  }
  return links > PARTS.rowLength * graph.rowCount;
}

function mayComeApart({ pool, graph, parts, inLongPart }: Skeleton): boolean {
  const weights = weighParts(pool, graph, parts);
  const largest = argMax(weights);
  if (weights[largest] <= PARTS.giantShare * sum(weights)) return true;
  return inLongPart[largest] === 1 || meanOverlap(graph) < PARTS.sparseOverlap;
}

function markLongParts(graph: RowGraph, parts: Int32Array): Uint8Array {
  const { depths } = new Flood(graph, parts);
  const isLong = new Uint8Array(graph.tokenCount);
  for (let token = 0; token < depths.length; token++) if (depths[token] > PARTS.longDepth) isLong[parts[token]] = 1;
  return isLong.map((_, token) => isLong[parts[token]]);
}

function keepsItsRows(graph: RowGraph): boolean {
  let [bare, links] = [0, 0];
  for (let row = 0; row < graph.rowCount; row++) if (graph.firstLiveToken(row) === undefined) bare++;
  for (let token = 0; token < graph.tokenCount; token++) if (!graph.dead[token]) links += graph.rowsOf(token).length;
  const isProse =
    graph.dead.reduce((hubs, dead) => hubs + dead, 0) > PARTS.manyHubs && 2 * links < graph.links.columns.length;
  return !isProse && bare <= PARTS.mostBare * graph.rowCount && links > PARTS.rowLength * graph.rowCount;
}

function meanOverlap(graph: RowGraph): number {
  let overlap = 0;
  for (let token = 0; token < graph.tokenCount; token++) overlap += (graph.rowsOf(token).length / graph.rowCount) ** 2;
  return overlap;
}
