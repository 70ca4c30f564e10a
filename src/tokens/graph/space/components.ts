import type { SparseRows } from '../../../math/sparse.ts';
import { UnionFind } from '../../../math/union-find.ts';

/** The connected components of the graph, each named by its first node. */
export interface Components {
  readonly ofNode: Int32Array;
  /** The weight of each component, at its name; 0 elsewhere. */
  readonly weights: Float64Array;
}

export function findComponents({ rowCount, starts, columns }: SparseRows, nodeWeights: Float64Array): Components {
  const sets = new UnionFind(nodeWeights.length);
  for (let token = 0; token < rowCount; token++) {
    for (let at = starts[token] + 1; at < starts[token + 1]; at++) sets.join(columns[at - 1], columns[at]);
  }
  const ofNode = sets.roots();
  const weights = new Float64Array(nodeWeights.length);
  for (let node = 0; node < ofNode.length; node++) weights[ofNode[node]] += nodeWeights[node];
  return { ofNode, weights };
}
