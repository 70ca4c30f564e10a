// The graph's components, or parts, do not always match the classes. These likelihood ratios, in nats, test whether
// they do.

import { argMax, sum } from '../../../base/math/dense.ts';
import type { RowGraph } from '../../../papers/disjunctions/methods/row-graph.ts';
import { PARTS, SAMPLE } from '../settings.ts';
import type { Skeleton } from './skeleton.ts';

/** How much likelier the labels are if each part has a class than if they fall independently. */
export function agreement(labelsOfParts: readonly number[][], labels: readonly number[], classCount: number): number {
  if (classCount < 2) return 0;
  const shares = new Float64Array(classCount).fill(1 / (labels.length + classCount));
  for (const label of labels) shares[label] += 1 / (labels.length + classCount);
  let total = 0;
  for (const inPart of labelsOfParts) {
    const counts = new Int32Array(classCount);
    for (const label of inPart) counts[label]++;
    const logRatios = shares.map(
      (share, k) =>
        Math.log(share) +
        counts[k] * Math.log((1 - PARTS.strayChance) / share) +
        (inPart.length - counts[k]) * Math.log(PARTS.strayChance / (1 - share)),
    );
    const most = logRatios[argMax(logRatios)];
    // The penalty for a part with mixed labels is capped, since removing a token may yet split that part.
    total += Math.max(-2 * PARTS.penalty, most + Math.log(sum(logRatios.map((logRatio) => Math.exp(logRatio - most)))));
  }
  return total;
}

/**
 * This is how much better a row's label predicts its hubs, the very common tokens, than its part does. If each part
 * has one class, the label adds nothing. So this detects a hub that decides the class, long before two labels conflict
 * within a part.
 */
export function hubRivalry(
  { hubs }: Skeleton,
  graph: RowGraph,
  parts: Int32Array,
  groups: readonly number[],
  labels: readonly number[],
): number {
  const rivals = Array.from(hubs.keys())
    .filter((token) => hubs[token] === 1)
    .sort((left, right) => graph.rowsOf(right).length - graph.rowsOf(left).length)
    .slice(0, PARTS.manyHubs);
  if (rivals.length === 0) return 0;
  // Rows with no live token count as one more part.
  const partOfRow = new Int32Array(graph.rowCount).map((_, row) => {
    const token = graph.firstLiveToken(row);
    return token === undefined ? parts.length : parts[token];
  });
  const sizes = new Int32Array(parts.length + 1);
  for (const part of partOfRow) sizes[part]++;
  const rows = groups.filter((group) => group < graph.rowCount).slice(0, SAMPLE.standIns);

  let total = 0;
  const holders = new Int32Array(sizes.length);
  for (const hub of rivals) {
    holders.fill(0);
    for (const row of graph.rowsOf(hub)) holders[partOfRow[row]]++;
    const held = rows.map((row) => graph.tokensOf(row).includes(hub));
    let byPart = 0;
    rows.forEach((row, at) => {
      const share = holders[partOfRow[row]] / sizes[partOfRow[row]];
      byPart += Math.log(held[at] ? share : 1 - share);
    });
    // The questions may favour a hub whatever the class, which is no evidence.
    const byNothing = logChanceByKey(held, () => 0);
    const byLabel = logChanceByKey(held, (at) => labels[at]);
    total += Math.max(0, byLabel - Math.max(byPart, byNothing) - Math.log(1 + rivals.length));
  }
  return total;
}

/**
 * This is the prequential log likelihood of some outcomes, where each is predicted from the earlier ones with the same
 * key.
 */
function logChanceByKey(outcomes: readonly boolean[], keyOf: (at: number) => number): number {
  const tallies = new Map<number, number[]>();
  let total = 0;
  outcomes.forEach((outcome, at) => {
    const tally = tallies.get(keyOf(at)) ?? [0.5, 0.5];
    total += Math.log(tally[Number(outcome)] / (tally[0] + tally[1]));
    tally[Number(outcome)]++;
    tallies.set(keyOf(at), tally);
  });
  return total;
}
