import { argMax } from '../../../base/math/dense.ts';
import { firstWhere } from '../../../base/math/order.ts';
import type { Random } from '../../../base/math/random.ts';
import { QUESTIONS, TEACHER } from '../settings.ts';
import { Regression } from '../teacher/regression.ts';
import type { Asked } from './asked.ts';

export interface CloseCall {
  readonly node: number;
  /** The odds of the node's second class against its first. */
  readonly odds: number;
  /** Its first class. */
  readonly leader: number;
}

/**
 * Margin sampling sorts a sample of the unasked nodes by the lead of their first class, with the narrowest
 * first. It leaves out the self-training, which would take too long for each question.
 */
export function findCloseCalls(asked: Asked, random: Random): CloseCall[] {
  const { examples, space } = asked;
  const regression = new Regression(examples, undefined, TEACHER.roughPasses);
  const width = examples.classes.length;
  const [logits, matches] = [new Float64Array(width), new Float64Array(width)];
  const calls = asked.openNodes(QUESTIONS.searched, random).map((node) => {
    regression.score(space.nodes, node, logits);
    examples.matchNames(space.nodes, node, matches);
    for (let k = 0; k < width; k++) logits[k] += matches[k];
    const leader = argMax(logits);
    const top = logits[leader];
    logits[leader] = -Infinity;
    return { node, leader, odds: Math.exp(logits[argMax(logits)] - top) };
  });
  return calls.sort((left, right) => right.odds - left.odds);
}

/**
 * Among the nodes that are uncertain and unlike any that was asked, this picks the one that is most representative of
 * the others.
 */
export function mostTypicalCloseCall(asked: Asked, doubts: readonly CloseCall[]): number | undefined {
  const { graph } = asked.space;
  const best: { node: number; worth: number }[] = [];
  for (const { node, odds } of doubts) {
    const bar = best[QUESTIONS.shortlist - 1]?.worth ?? -1;
    if (odds <= bar) break;
    if (!asked.isOpen(node)) continue;
    const worth = odds * Math.sqrt(1 - asked.reachOf(node, 1 - (Math.max(0, bar) / odds) ** 2));
    if (worth <= bar) continue;
    best.splice(
      firstWhere(best.length, (at) => best[at].worth < worth),
      0,
      { node, worth },
    );
    if (best.length > QUESTIONS.shortlist) best.pop();
  }
  const closeness = asked.closenessAmong(best.map(({ node }) => node));
  const gains = best.map(({ node, worth }, place) => {
    let likeness = 0;
    for (let at = 0; at < best.length; at++)
      likeness += graph.weights[best[at].node] * Math.max(0, closeness[place * best.length + at]) ** 2;
    // A row with no dense features is similar to no other, but it still represents its own copies.
    return worth * Math.max(likeness, graph.weights[node]);
  });
  return best[argMax(gains)]?.node;
}
