import { dotsWithRows, pickDenseRows } from '../../../base/math/dense.ts';
import { memoised } from '../../../base/math/memoised.ts';
import { type Random, randomIndex } from '../../../base/math/random.ts';
import { coordinatesOf, likeness } from '../../../rule/model/numbers.ts';
import type { Evidence } from '../../learner.ts';
import { nodeOf } from '../features/graph.ts';
import type { FeatureSpace, Features } from '../features/space.ts';
import type { Hints } from '../hints/hints.ts';
import { NUMBERS, SAMPLE } from '../settings.ts';
import { collectExamples, type Examples } from '../teacher/examples.ts';
import { cosineOf, Nearest } from './nearest.ts';

/** Rows that differ can share a position, and may still differ in class. */
const MOST_REACH = 0.999;

const nearestIn = memoised((nodes: Features) => new Nearest(nodes));

/** The groups that were answered, skipped or chosen for the batch in hand, and how near they are to the rest. */
export class Asked {
  readonly groups = new Set<number>();
  readonly examples: Examples;
  /** Skipped or in this batch: no label is known, but their neighbours are worth less. */
  private readonly unlabelledNodes: number[] = [];
  private readonly coordinates = new Map<Features, Float64Array[]>();
  /** A node is compared with some examples through `nearest`, and with the other ones anew. */
  private readonly nearest: Nearest;
  private readonly otherExamples: number[] = [];

  constructor(
    readonly space: FeatureSpace,
    evidence: Evidence,
    hints: Hints,
  ) {
    this.examples = collectExamples(space, evidence, hints, SAMPLE.standIns);
    for (const group of this.examples.groups) this.groups.add(group);
    for (const { row } of evidence.answers) this.add(space.graph.pool.groupOfRow[row]);
    const { features, guessed, groups } = this.examples;
    const compared = Math.min(guessed.to > guessed.from ? guessed.from : features.tokens.rowCount, SAMPLE.standIns);
    // The likeness of numbers changes with each answer, and a ban moves an example from its node's position.
    const isSteady = space.numbers.width === 0 && hints.bans.length === 0;
    const members: number[] = [];
    for (let at = 0; at < compared; at++) {
      const node = isSteady && at < groups.length ? nodeOf(space.graph, groups[at]) : undefined;
      if (node === undefined) this.otherExamples.push(at);
      else members.push(node);
    }
    this.nearest = nearestIn(space.nodes);
    this.nearest.setMembers(members);
  }

  add(group: number): void {
    if (this.groups.has(group)) return;
    this.groups.add(group);
    const node = nodeOf(this.space.graph, group);
    if (node !== undefined && this.unlabelledNodes.push(node) > SAMPLE.standIns) this.unlabelledNodes.shift();
  }

  isOpen(node: number): boolean {
    return !this.groups.has(this.space.graph.groups[node]);
  }

  /** Up to `limit` nodes not yet asked, from a random place in their random order. */
  openNodes(limit: number, random: Random): number[] {
    const nodeCount = this.space.graph.groups.length;
    const start = randomIndex(random, nodeCount);
    const open: number[] = [];
    for (let step = 0; step < nodeCount && open.length < limit; step++) {
      const node = (start + step) % nodeCount;
      if (this.isOpen(node)) open.push(node);
    }
    return open;
  }

  /** Looks beyond the graph's sample too. */
  firstOpenGroup(): number | undefined {
    let group = 0;
    while (this.groups.has(group)) group++;
    return group < this.space.graph.pool.groupCount ? group : undefined;
  }

  /** The cosine of a node's position and another row's, blended with the likeness of their numbers. It is at most 1. */
  private closeness(node: number, row: number, rows: Features = this.space.nodes): number {
    return this.withNumbers(cosineOf(this.space.nodes, node, rows, row), node, row, rows);
  }

  private withNumbers(cosine: number, node: number, row: number, rows: Features): number {
    const { nodes, numbers } = this.space;
    if (numbers.width === 0) return cosine;
    const alike = likeness(this.coordinatesIn(nodes, node), this.coordinatesIn(rows, row), 0) ** NUMBERS.closenessPower;
    return nodes.width === 0 ? alike : (cosine + alike) / 2;
  }

  /**
   * A node's reach is its similarity to its nearest neighbour among the asked rows. It is given as the most once it is known
   * to be `enough`, so that it does not matter how far the search had got.
   */
  reachOf(node: number, enough: number = 1): number {
    const { otherExamples, examples } = this;
    let reach = this.nearest.cosineAt(node, enough);
    for (const other of this.unlabelledNodes) reach = Math.max(reach, this.closeness(node, other));
    for (let at = 0; at < otherExamples.length && reach < enough; at++)
      reach = Math.max(reach, this.closeness(node, otherExamples[at], examples.features));
    return reach >= enough ? MOST_REACH : Math.min(reach, MOST_REACH);
  }

  /** The closeness of each pair of the nodes, as a square matrix. */
  closenessAmong(nodes: readonly number[]): Float64Array {
    const { positions, lengths, width } = this.space.nodes;
    const size = nodes.length;
    const picked = pickDenseRows(positions, width, nodes);
    const [matrix, products] = [new Float64Array(size * size), new Float64Array(size)];
    for (let i = 0; i < size; i++) {
      dotsWithRows(picked, i * width, picked, width, i + 1, products);
      for (let j = 0; j <= i; j++) {
        const cosine = products[j] / (lengths[nodes[i]] * lengths[nodes[j]] || 1);
        matrix[i * size + j] = this.withNumbers(cosine, nodes[i], nodes[j], this.space.nodes);
        matrix[j * size + i] = matrix[i * size + j];
      }
    }
    return matrix;
  }

  private coordinatesIn(rows: Features, row: number): Float64Array {
    const known = this.coordinates.get(rows) ?? [];
    if (known.length === 0) this.coordinates.set(rows, known);
    known[row] ??= coordinatesOf(this.examples.numbers.features.scales, rows.numbers, row * this.space.numbers.width);
    return known[row];
  }
}
