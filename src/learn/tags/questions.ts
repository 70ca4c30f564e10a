// A row is worth asking if its tags are in doubt, and if it holds common tokens that few answers have shown.

import { argMax } from '../../base/math/dense.ts';
import { sigmoid } from '../../base/math/logistic.ts';
import { type Random, randomIndex } from '../../base/math/random.ts';
import type { Evidence, RowRequest } from '../learner.ts';
import { graphTokensOf } from '../tokens/features/graph.ts';
import type { TagSpace } from './features.ts';
import { logitsOf, type TagFit } from './fit.ts';

/** Most cuts are under an even chance, so doubt is greatest this far below it, in logits. */
const LIFT = 1;
/** How far the seed may change a row's worth. */
const JITTER = 0.2;

export function doubtsOf(space: TagSpace, fit: TagFit): Float64Array {
  const [logits, count] = [logitsOf(space, fit, space.nodes), fit.tags.length];
  return space.nodes.scales.map((_, node) => {
    let doubt = 1e-6;
    for (let k = 0; k < count; k++) {
      const chance = sigmoid(logits[node * count + k] + LIFT);
      doubt += chance * (1 - chance);
    }
    return doubt;
  });
}

export function chooseTagQuestions(
  space: TagSpace,
  doubts: Float64Array,
  { answers }: Evidence,
  count: number,
  random: Random,
): RowRequest[] {
  const { pool, groups, degrees, values } = space.graph;
  const [asked, seen, requests] = [new Set<number>(), new Float64Array(degrees.length), [] as RowRequest[]];
  function note(group: number): void {
    asked.add(group);
    for (const token of graphTokensOf(space.graph, group)) seen[token]++;
  }
  for (const { row } of answers) note(pool.groupOf(row));
  while (requests.length < count) {
    const ofTokens = degrees.map((degree, token) => (values[token] ** 2 * Math.sqrt(degree)) / (1 + seen[token]) ** 2);
    const worths = space
      .sums(space.nodes, ofTokens, 1)
      .map((novelty, node) => (asked.has(groups[node]) ? -1 : novelty * doubts[node] * (1 + JITTER * random())));
    const best = argMax(worths);
    // Once the sample is used up, the other groups follow in their order, which is as good as random.
    const group = worths[best] >= 0 ? groups[best] : pool.groupOfRow.toSorted().find((one) => !asked.has(one));
    if (group === undefined) break;
    requests.push({ row: pool.rowsOf(group)[randomIndex(random, pool.sizeOf(group))], reason: 'boundary' });
    note(group);
  }
  return requests;
}
