import type { TokenPool } from '../../dataset/token-pool.ts';
import { argMax, sum } from '../../math/dense.ts';
import { IntList } from '../../math/int-list.ts';
import { BREAK } from '../../rule/vocabulary.ts';
import { Flood } from '../paper/flood.ts';
import { RowGraph } from '../paper/row-graph.ts';
import { PARTS } from '../settings.ts';
import { findHubs } from './hubs.ts';

/** The pool's first groups, as rows of their words and values, without the hubs. Its components are called *parts*. */
export class Skeleton {
  /** Its rows are groups. Its `dead` tokens are set afresh before each use. */
  readonly graph: RowGraph;
  readonly hubs: Uint8Array;
  /** The term of each token. Tokens are numbered in group order, so nothing depends on the order of the file. */
  readonly terms: Int32Array;
  /** 1 for each token of a long part. */
  readonly inLongPart: Uint8Array;
  /** The parts before any label: for each token, the least token of its part. */
  readonly parts: Int32Array;
  /** 1 plus the token of each term; 0 if it has none. */
  private readonly places: Int32Array;

  constructor(
    readonly pool: TokenPool,
    linkBudget: number,
  ) {
    this.places = new Int32Array(pool.vocabulary.size);
    ({ graph: this.graph, terms: this.terms } = linkGroups(pool, this.places, linkBudget));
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

/** How many rows each part has, at its name. */
export function weighParts(pool: TokenPool, graph: RowGraph, parts: Int32Array): Float64Array {
  const weights = new Float64Array(parts.length);
  for (let group = 0; group < graph.rowCount; group++) {
    const token = graph.firstLiveToken(group);
    if (token !== undefined) weights[parts[token]] += pool.sizeOf(group);
  }
  return weights;
}

const skeletons = new WeakMap<TokenPool, Skeleton | undefined>();

/** Undefined for a pool that does not come apart. */
export function skeletonOf(pool: TokenPool): Skeleton | undefined {
  if (!skeletons.has(pool)) skeletons.set(pool, findSkeleton(pool));
  return skeletons.get(pool);
}

function findSkeleton(pool: TokenPool): Skeleton | undefined {
  const trial = new Skeleton(pool, PARTS.links / 10);
  if (!keepsItsRows(trial.graph)) return undefined;
  const skeleton = trial.graph.rowCount < pool.groupCount ? new Skeleton(pool, PARTS.links) : trial;
  return keepsItsRows(skeleton.graph) && isKnit(skeleton.graph) && mayComeApart(skeleton) ? skeleton : undefined;
}

/** Names of shops also fall into pieces, but only because most of their words occur once. */
function isKnit(graph: RowGraph): boolean {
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

function linkGroups(pool: TokenPool, places: Int32Array, linkBudget: number): { graph: RowGraph; terms: Int32Array } {
  const [starts, tokens, terms] = [new IntList(), new IntList(), new IntList()];
  const lastHolder = new Int32Array(pool.vocabulary.size);
  starts.push(0);
  for (let group = 0; group < pool.groupCount && tokens.length < linkBudget; group++) {
    for (const term of pool.termsOf(group)) {
      if (term === BREAK || lastHolder[term] === group + 1) continue;
      lastHolder[term] = group + 1;
      if (places[term] === 0) {
        terms.push(term);
        places[term] = terms.length;
      }
      tokens.push(places[term] - 1);
    }
    starts.push(tokens.length);
  }
  return { graph: new RowGraph(starts.view(), tokens.view(), terms.length), terms: terms.view() };
}

function keepsItsRows(graph: RowGraph): boolean {
  let [bare, links] = [0, 0];
  for (let row = 0; row < graph.rowCount; row++) if (graph.firstLiveToken(row) === undefined) bare++;
  for (let token = 0; token < graph.tokenCount; token++) if (!graph.dead[token]) links += graph.rowsOf(token).length;
  const isProse = graph.dead.reduce((hubs, dead) => hubs + dead, 0) > PARTS.manyHubs && 2 * links < graph.tokens.length;
  return !isProse && bare <= PARTS.mostBare * graph.rowCount && links > PARTS.rowLength * graph.rowCount;
}

function meanOverlap(graph: RowGraph): number {
  let overlap = 0;
  for (let token = 0; token < graph.tokenCount; token++) overlap += (graph.rowsOf(token).length / graph.rowCount) ** 2;
  return overlap;
}
