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
export function tokenCoordinates({ wordsOfNode, nodesOfWord, degrees: all, values, weights }: Graph): Float64Array {
  const degrees = all.subarray(0, wordsOfNode.columnCount);
  const tokenScales = degrees.map((degree, token) => values[token] / Math.sqrt(degree + SAMPLE.cushion));
  const nodeScales = weights.map((_, node) => 1 / (wordsOfNode.starts[node + 1] - wordsOfNode.starts[node] + 1));
  const multiply = (dense: Float64Array, width: number): Float64Array => {
    const ofNodes = multiplySparse(wordsOfNode, scaleRows(dense.slice(), width, tokenScales), width);
    return scaleRows(multiplySparse(nodesOfWord, scaleRows(ofNodes, width, nodeScales), width), width, tokenScales);
  };
  // The first vector says only how common a token is.
  const width = POSITION.fine + 1;
  const spectrum = leadingSpectrum(multiply, degrees.length, width, POSITION.rounds, randomStream('embedding'));
  const coordinates = new Float64Array(degrees.length * POSITION.fine);
  for (let token = 0, to = 0; token < degrees.length; token++) {
    for (let k = 1; k < width; k++)
      coordinates[to++] = spectrum.vectors[token * width + k] * spectrum.values[k] * tokenScales[token];
  }
  return coordinates;
}
