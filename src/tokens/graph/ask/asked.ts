import type { Answer } from '../../../learner/learner.ts';
import { type Random, randomIndex } from '../../../math/random.ts';
import { SAMPLE } from '../../settings.ts';
import type { Hints } from '../hints/hints.ts';
import { closeness, type FeatureSpace } from '../space/features.ts';
import { nodeOf } from '../space/graph.ts';
import { collectExamples, type Examples } from '../teach/examples.ts';

/** The groups that were answered, skipped or chosen for the batch in hand, and how near they are to the rest. */
export class Asked {
  readonly groups = new Set<number>();
  readonly examples: Examples;
  /** Skipped or in this batch: no label is known, but their neighbours are worth less. */
  private readonly unlabelledNodes: number[] = [];

  constructor(
    readonly space: FeatureSpace,
    answers: readonly Answer[],
    hints: Hints,
  ) {
    this.examples = collectExamples(space, answers, hints);
    for (const group of this.examples.groups) this.groups.add(group);
    for (const { row } of answers) this.add(space.graph.pool.groupOfRow[row]);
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

  /** A node's closeness to the nearest one that was asked. The search stops once that is known to be `enough`. */
  reachOf(node: number, enough: number = 1): number {
    const { nodes, features } = this.examples;
    const compared = Math.min(features.tokens.rowCount, SAMPLE.standIns);
    let reach = 0;
    for (const other of this.unlabelledNodes) reach = Math.max(reach, closeness(nodes, node, nodes, other));
    for (let at = 0; at < compared && reach < enough; at++)
      reach = Math.max(reach, closeness(nodes, node, features, at));
    // Rows that differ can share a position, and may still differ in class.
    return Math.min(reach, 0.999);
  }
}
