import { argMax } from '../../../math/dense.ts';
import type { Random } from '../../../math/random.ts';
import { QUESTIONS } from '../../settings.ts';
import { closeness } from '../space/features.ts';
import { Teacher } from '../teach/teacher.ts';
import type { Asked } from './asked.ts';

export interface CloseCall {
  readonly node: number;
  /** The odds of the node's second class against its first. */
  readonly odds: number;
}

/** A sample of the open nodes, those where the teacher's first class has the narrowest lead first. */
export function findCloseCalls(asked: Asked, random: Random): CloseCall[] {
  const teacher = new Teacher(asked.examples);
  const logits = new Float64Array(asked.examples.classes.length);
  const doubts = asked.openNodes(Math.max(QUESTIONS.searched, QUESTIONS.scored / logits.length), random).map((node) => {
    teacher.score(asked.examples.nodes, node, logits);
    const first = argMax(logits);
    const top = logits[first];
    logits[first] = -Infinity;
    return { node, odds: Math.exp(logits[argMax(logits)] - top) };
  });
  return doubts.sort((left, right) => right.odds - left.odds);
}

/** Of the nodes that are both doubted and unlike any that was asked, the one that is most like the others. */
export function mostTypicalCloseCall(asked: Asked, doubts: readonly CloseCall[]): number | undefined {
  const [{ graph }, { nodes }] = [asked.space, asked.examples];
  const best: { node: number; worth: number }[] = [];
  for (const { node, odds } of doubts) {
    const bar = best[QUESTIONS.shortlist - 1]?.worth ?? -1;
    if (odds <= bar) break;
    if (!asked.isOpen(node)) continue;
    const worth = odds * Math.sqrt(1 - asked.reachOf(node, 1 - (Math.max(0, bar) / odds) ** 2));
    if (worth <= bar) continue;
    best.push({ node, worth });
    best.sort((left, right) => right.worth - left.worth).splice(QUESTIONS.shortlist);
  }
  const gains = best.map(({ node, worth }) => {
    let likeness = 0;
    for (const other of best)
      likeness += graph.weights[other.node] * Math.max(0, closeness(nodes, node, nodes, other.node)) ** 2;
    // A row with no position is like no other, but still stands for its copies.
    return worth * Math.max(likeness, graph.weights[node]);
  });
  return best[argMax(gains)]?.node;
}
