import { argMax, sum } from '../../../math/dense.ts';
import { type Random, randomIndex } from '../../../math/random.ts';
import { closeness } from '../space/features.ts';
import { nodeOf } from '../space/graph.ts';
import type { Asked } from './asked.ts';

/** How many nodes are searched for an unreached region, and how many of them are compared to find its middle. */
const REGION_SEARCH = { nodes: 1500, shortlist: 200 };
const REMOTE_SEARCH_NODES = 10_000;
/** A component is worth a question with this many rows, and this share of the rows that the average question has. */
const LEAST_COMPONENT = { rows: 4, share: 0.2 };

/** A node of the largest component that has had no question, if that is worth one. */
export function inUnreachedComponent(asked: Asked, random: Random): number | undefined {
  const { graph } = asked.space;
  const { ofNode, weights } = graph.components;
  const unreached = weights.slice();
  for (const group of asked.groups) {
    const node = nodeOf(graph, group);
    if (node !== undefined) unreached[ofNode[node]] = 0;
  }
  const largest = argMax(unreached);
  const total = sum(weights);
  // A giant component is left to `leastReached`, which finds a typical node of it.
  if (!(unreached[largest] >= LEAST_COMPONENT.rows) || unreached[largest] > total / 2) return undefined;
  const isLarge = unreached[largest] * (asked.groups.size + 1) >= LEAST_COMPONENT.share * total;
  const hasGiant = weights[argMax(weights)] > total / 2;
  if (hasGiant && !isLarge) return undefined;
  const members = Array.from(ofNode.keys()).filter((node) => ofNode[node] === largest);
  return members[randomIndex(random, members.length)];
}

/** The middle of the largest region that no question has reached. */
export function leastReached(asked: Asked, random: Random): number | undefined {
  const { nodes, graph } = asked.space;
  const drawn = asked.openNodes(REGION_SEARCH.nodes, random).map((node) => {
    const reach = asked.reachOf(node, 1);
    const need = graph.weights[node] * Math.max(1e-6, 1 - reach) ** 2;
    // The least tickets are a sample drawn in proportion to need.
    return { node, reach, ticket: -Math.log(1 - random()) / need };
  });
  const shortlist = drawn.sort((left, right) => left.ticket - right.ticket).slice(0, REGION_SEARCH.shortlist);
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

/** The node that is least like any that was asked. */
export function mostRemote(asked: Asked, random: Random): number | undefined {
  const { nodes } = asked.space;
  const open = asked.openNodes(REMOTE_SEARCH_NODES, random);
  let best = { node: open.at(0), reach: Infinity };
  for (const node of open) {
    // A node with no position is far from everything, and tells nothing.
    if (closeness(nodes, node, nodes, node) < 0.5) continue;
    const reach = asked.reachOf(node, best.reach);
    if (reach < best.reach) best = { node, reach };
  }
  return best.node;
}
