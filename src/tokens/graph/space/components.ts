import type { SparseRows } from '../../../math/sparse.ts';

/** The connected components of the graph, each named by its first node. */
export interface Components {
  readonly ofNode: Int32Array;
  /** The weight of each component, at its name; 0 elsewhere. */
  readonly weights: Float64Array;
}

export function findComponents({ rowCount, starts, columns }: SparseRows, nodeWeights: Float64Array): Components {
  const parents = new Int32Array(nodeWeights.length).map((_, node) => node);
  const rootOf = (start: number): number => {
    let node = start;
    while (parents[node] !== node) {
      parents[node] = parents[parents[node]];
      node = parents[node];
    }
    return node;
  };
  for (let token = 0; token < rowCount; token++) {
    for (let at = starts[token] + 1; at < starts[token + 1]; at++) {
      const left = rootOf(columns[at - 1]);
      const right = rootOf(columns[at]);
      parents[Math.max(left, right)] = Math.min(left, right);
    }
  }
  const ofNode = parents.map((_, node) => rootOf(node));
  const weights = new Float64Array(nodeWeights.length);
  for (let node = 0; node < ofNode.length; node++) weights[ofNode[node]] += nodeWeights[node];
  return { ofNode, weights };
}
