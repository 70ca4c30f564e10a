import { argMax } from '../../../math/dense.ts';
import type { Random } from '../../../math/random.ts';
import { closeness } from '../space/features.ts';
import { Teacher } from '../teach/teacher.ts';
import type { Asked } from './asked.ts';

/** How many nodes are scored: as many as the work allows, counted in nodes times classes. */
const SCORED = { least: 1500, work: 30_000 };
const SHORTLIST = 60;

export interface Doubt {
  readonly node: number;
  /** The odds of the node's second class against its first. */
  readonly odds: number;
}

/** The open nodes where the teacher's first class has the narrowest lead. */
export function findDoubts(asked: Asked, random: Random): Doubt[] {
  const teacher = new Teacher(asked.examples);
  const logits = new Float64Array(asked.examples.classes.length);
  const scored = asked.openNodes(Math.max(SCORED.least, SCORED.work / logits.length), random);
  const leads = new Float64Array(scored.length);
  scored.forEach((node, at) => {
    teacher.score(asked.space.nodes, node, logits);
    const first = argMax(logits);
    const top = logits[first];
    logits[first] = -Infinity;
    leads[at] = top - logits[argMax(logits)];
  });
  const widest = leads.slice().sort()[Math.min(SHORTLIST, leads.length) - 1];
  const doubts: Doubt[] = [];
  scored.forEach((node, at) => {
    if (leads[at] <= widest) doubts.push({ node, odds: Math.exp(-leads[at]) });
  });
  return doubts.sort((left, right) => right.odds - left.odds).slice(0, SHORTLIST);
}

/** The doubted node that is most like the others, and least like those skipped or already in the batch. */
export function mostTypicalDoubt(asked: Asked, doubts: readonly Doubt[]): number | undefined {
  const { nodes, graph } = asked.space;
  const open = doubts.filter(({ node }) => asked.isOpen(node));
  const novelties = open.map(({ node }) => 1 - asked.closenessToUnlabelled(node) ** 2);
  const gains = open.map(({ node, odds }, at) => {
    let likeness = 0;
    open.forEach((other, to) => {
      likeness +=
        graph.weights[other.node] * novelties[to] * Math.max(0, closeness(nodes, node, nodes, other.node)) ** 2;
    });
    return likeness * novelties[at] * odds;
  });
  return open[argMax(gains)]?.node;
}
