import { argMax, dot, softmaxRows } from '../../../base/math/dense.ts';
import { randomIndex, randomStream } from '../../../base/math/random.ts';
import { POSITION, VOTES } from '../settings.ts';
import type { Graph } from './graph.ts';
import { NaiveBayes } from './naive-bayes.ts';

/**
 * No one number of clusters suits all tasks, so several mixtures are fitted. Each is initialised from twice as many
 * spectral coordinates as it has clusters.
 */
export const MIXTURE_SIZES: readonly number[] = Array.from(
  { length: Math.log2(POSITION.fine / POSITION.coarse) + 1 },
  (_, step) => (POSITION.coarse / 2) << step,
);

/**
 * A mixture clusters the nodes by EM, with no label. Spectral coordinates change smoothly between topics, whereas
 * clusters put their boundaries where rows are sparse. The clusters are initialised by cosine similarity on the first
 * `coordinates`.
 */
export function fitMixture(graph: Graph, coordinates: Float64Array, size: number): NaiveBayes {
  const nodeCount = graph.groups.length;
  const random = randomStream('mixture', size);
  const seeds = Array.from({ length: size }, () => randomIndex(random, nodeCount) * POSITION.fine);
  const lengths = seeds.map((seed) => Math.sqrt(dot(coordinates, seed, coordinates, seed, 2 * size)) || 1);
  let beliefs: Float64Array = new Float64Array(nodeCount * size);
  const cosines = new Float64Array(size);
  for (let node = 0; node < nodeCount; node++) {
    for (let k = 0; k < size; k++)
      cosines[k] = dot(coordinates, seeds[k], coordinates, node * POSITION.fine, 2 * size) / lengths[k];
    beliefs[node * size + argMax(cosines)] = 1;
  }
  for (let round = 1; round < VOTES.rounds; round++)
    beliefs = softmaxRows(new NaiveBayes(graph, beliefs, size).votesOn(graph.linksOfNode, VOTES.sharpness), size);
  return new NaiveBayes(graph, beliefs, size);
}
