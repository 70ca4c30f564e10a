import { scaleRows } from '../../../base/math/dense.ts';
import { randomStream } from '../../../base/math/random.ts';
import { multiplySparse } from '../../../base/math/sparse.ts';
import { leadingSpectrum } from '../../../base/math/svd.ts';
import { POSITION, SAMPLE } from '../settings.ts';
import type { Graph } from './graph.ts';

/**
 * The spectral embedding gives each token's entries in the leading singular vectors of the normalised
 * row-token matrix, which mark the graph's loosely joined clusters.
 */
export function tokenCoordinates({ linksOfNode, nodesOfLink, degrees: all, values, weights }: Graph): Float64Array {
  const degrees = all.subarray(0, linksOfNode.columnCount);
  const tokenScales = degrees.map((degree, token) => values[token] / Math.sqrt(degree + SAMPLE.cushion));
  const nodeScales = weights.map((_, node) => (linksOfNode.starts[node + 1] - linksOfNode.starts[node] + 1) ** -0.5);
  const tokens = { links: nodesOfLink, scales: tokenScales };
  const nodes = { links: linksOfNode, scales: nodeScales };
  // The search takes time in proportion to its vectors' length, and either side's vectors give the other's.
  const [short, long] = nodeScales.length < tokenScales.length ? [nodes, tokens] : [tokens, nodes];
  const squares = long.scales.map((scale) => scale * scale);
  const across = (dense: Float64Array, width: number): Float64Array =>
    scaleRows(multiplySparse(long.links, scaleRows(dense.slice(), width, short.scales), width), width, squares);
  const multiply = (dense: Float64Array, width: number): Float64Array =>
    scaleRows(multiplySparse(short.links, across(dense, width), width), width, short.scales);
  // The first vector says only how common a token is.
  const width = POSITION.fine + 1;
  const spectrum = leadingSpectrum(multiply, short.scales.length, width, POSITION.rounds, randomStream('embedding'));
  const [vectors, factors] =
    short === tokens
      ? [scaleRows(spectrum.vectors, width, tokenScales), spectrum.values]
      : [across(spectrum.vectors, width), spectrum.values.map(Math.sqrt)];
  const coordinates = new Float64Array(degrees.length * POSITION.fine);
  for (let token = 0, to = 0; token < degrees.length; token++) {
    for (let k = 1; k < width; k++) coordinates[to++] = vectors[token * width + k] * factors[k];
  }
  return coordinates;
}
