import { argMax } from '../../../math/dense.ts';
import type { Random } from '../../../math/random.ts';
import { QUESTIONS } from '../../settings.ts';
import { closeness } from '../space/features.ts';
import type { Asked } from './asked.ts';

/** The middle of the largest region that no question has reached. */
export function leastReached(asked: Asked, random: Random): number | undefined {
  const [{ graph }, { nodes }] = [asked.space, asked.examples];
  const drawn = asked.openNodes(QUESTIONS.searched, random).map((node) => {
    const reach = asked.reachOf(node);
    // The least tickets are a sample drawn in proportion to need.
    return { node, reach, ticket: -Math.log(1 - random()) / (graph.weights[node] * (1 - reach) ** 2) };
  });
  const shortlist = drawn.sort((left, right) => left.ticket - right.ticket).slice(0, 2 * QUESTIONS.shortlist);
  const gains = shortlist.map(({ node }) => {
    let gain = 0;
    for (const other of shortlist) {
      const close = closeness(nodes, node, nodes, other.node);
      if (close > other.reach) gain += close ** 2 - other.reach ** 2;
    }
    return gain;
  });
  return shortlist[argMax(gains)]?.node;
}
