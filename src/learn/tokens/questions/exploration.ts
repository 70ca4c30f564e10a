import { argMax } from '../../../base/math/dense.ts';
import { firstWhere } from '../../../base/math/order.ts';
import type { Random } from '../../../base/math/random.ts';
import { QUESTIONS } from '../settings.ts';
import type { Asked } from './asked.ts';

/** The middle of the largest region that no question has reached. */
export function leastReached(asked: Asked, random: Random): number | undefined {
  const { graph } = asked.space;
  const size = 2 * QUESTIONS.shortlist;
  // Taking the smallest exponential keys samples nodes in proportion to their size and their squared distance from the
  // asked rows, as k-means++ does. That distance can only raise a key, so the search can stop early.
  const drawn = asked
    .openNodes(QUESTIONS.searched, random)
    .map((node) => ({ node, least: -Math.log(1 - random()) / graph.weights[node] }))
    .sort((left, right) => left.least - right.least);
  const shortlist: { node: number; reach: number; ticket: number }[] = [];
  for (const { node, least } of drawn) {
    const bar = shortlist[size - 1]?.ticket ?? Infinity;
    if (least >= bar) break;
    const reach = asked.reachOf(node, 1 - Math.sqrt(least / bar));
    const ticket = least / (1 - reach) ** 2;
    if (ticket >= bar) continue;
    shortlist.splice(
      firstWhere(shortlist.length, (at) => shortlist[at].ticket > ticket),
      0,
      { node, reach, ticket },
    );
    shortlist.splice(size);
  }
  const closeness = asked.closenessAmong(shortlist.map(({ node }) => node));
  const gains = shortlist.map((_, place) => {
    let gain = 0;
    for (let at = 0; at < shortlist.length; at++) {
      const close = closeness[place * shortlist.length + at];
      if (close > shortlist[at].reach) gain += close ** 2 - shortlist[at].reach ** 2;
    }
    return gain;
  });
  return shortlist[argMax(gains)]?.node;
}
