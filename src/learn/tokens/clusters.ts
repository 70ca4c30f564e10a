// The topics that a table's texts fall into, found with no label, for a person to name.

import { addScaled, argMax, dot, sum, unit } from '../../base/math/dense.ts';
import { randomIndex, randomStream } from '../../base/math/random.ts';
import { columnsOf } from '../../base/math/sparse.ts';
import type { TokenPool } from '../../data/dataset/token-pool.ts';
import { BREAK } from '../../rule/vocabulary.ts';
import { buildGraph, type Graph } from './features/graph.ts';
import { FeatureSpace, type Features } from './features/space.ts';
import { CLUSTERS } from './settings.ts';

export interface Cluster {
  /** The share of the rows that it holds. */
  readonly share: number;
  /** The words that set it apart, the most telling first. No word belongs to two clusters. */
  readonly words: readonly string[];
  /** A few of its most typical rows. */
  readonly rows: readonly number[];
}

const TYPICAL_ROWS = 3;

/** The largest first. A cluster with no word of its own is left out, since naming it would teach nothing. */
export function largestClusters(pool: TokenPool): Cluster[] {
  const graph = buildGraph(pool);
  const { nodes } = new FeatureSpace(graph);
  const members = kMeans(nodes);
  const words = tellingWords(graph, members);
  return members
    .map((own, k) => ({
      share: sum(own.map((node) => graph.weights[node])) / sum(graph.weights),
      words: words[k],
      rows: own.slice(0, TYPICAL_ROWS).map((node) => pool.rowsOf(graph.groups[node])[0]),
    }))
    .filter((cluster) => cluster.words.length > 0)
    .sort((left, right) => right.share - left.share);
}

/** Spherical k-means on the nodes' positions, from the best of several starts. Each cluster lists its most central nodes first. */
function kMeans({ positions, width, lengths }: Features): number[][] {
  const placed = [...lengths.keys()].filter((node) => lengths[node] > 0);
  const [random, count] = [randomStream('clusters'), Math.min(CLUSTERS.count, placed.length >> 2)];
  const cosineTo = (centre: Float64Array, node: number): number => dot(centre, 0, positions, node * width, width);
  const centreOf = (members: readonly number[]): Float64Array => {
    const total = new Float64Array(width);
    for (const node of members) addScaled(total, 0, positions, node * width, width, 1);
    return unit(total);
  };
  const nearestAmong = (nodes: readonly number[], centres: readonly Float64Array[]): number[][] => {
    const members = centres.map((): number[] => []);
    for (const node of nodes) members[argMax(centres.map((centre) => cosineTo(centre, node)))].push(node);
    return members.filter(({ length }) => length > 0);
  };
  if (count < 2) return [];
  // Nodes are in an order that is as good as random, so the first are a sample.
  const sample = placed.slice(0, CLUSTERS.rows);
  const fits = Array.from({ length: CLUSTERS.starts }, () => {
    let members = Array.from({ length: count }, () => [sample[randomIndex(random, sample.length)]]);
    for (let round = 0; round < CLUSTERS.rounds; round++) members = nearestAmong(sample, members.map(centreOf));
    const centres = members.map(centreOf);
    return { centres, fit: sum(members.flatMap((own, k) => own.map((node) => cosineTo(centres[k], node)))) };
  });
  return nearestAmong(placed, fits[argMax(fits.map(({ fit }) => fit))].centres).map((own) => {
    const centre = centreOf(own);
    const cosines = new Map(own.map((node) => [node, cosineTo(centre, node)]));
    return own.sort((left, right) => (cosines.get(right) ?? 0) - (cosines.get(left) ?? 0));
  });
}

/** A word is a cluster's if most of its rows are there. */
function tellingWords({ pool, tokens, wordsOfNode, degrees }: Graph, members: readonly number[][]): string[][] {
  return members.map((own) => {
    const counts = new Map<number, number>();
    for (const node of own)
      for (const token of columnsOf(wordsOfNode, node)) counts.set(token, (counts.get(token) ?? 0) + 1);
    return [...counts]
      .map(([token, count]) => ({ token, count, purity: count / (degrees[token] + 1) }))
      .filter(({ token, purity }) => purity > CLUSTERS.purity && tokens.seconds.items[token] === BREAK)
      .sort((left, right) => right.count * right.purity ** 2 - left.count * left.purity ** 2)
      .flatMap(({ token }) => {
        const found = pool.vocabulary.token(tokens.firsts.items[token]);
        return 'text' in found ? found.text : [];
      })
      .slice(0, CLUSTERS.words);
  });
}
