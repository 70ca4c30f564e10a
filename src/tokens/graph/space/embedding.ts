import { dot, scaleRows } from '../../../math/dense.ts';
import { randomStream } from '../../../math/random.ts';
import { multiplySparse, type SparseRows, SparseRowsBuilder, transpose } from '../../../math/sparse.ts';
import { leadingSpectrum } from '../../../math/svd.ts';
import { type Graph, isPhrase } from './graph.ts';

/** A position holds the first few coordinates, then the first several, and so on, so coarse structure counts most. */
const BLOCKS = [4, 16, 64];
const COORDINATES = BLOCKS[BLOCKS.length - 1];
const POWER_STEPS = 4;
/** Added to a token's degree, so that a few rare tokens do not pass for a cluster. */
const DEGREE_CUSHION = 10;

export const POSITION_WIDTH = BLOCKS.reduce((total, block) => total + block);

/** Places rows by the leading singular vectors of the normalised graph, which mark its near-components. */
export class Embedding {
  private readonly tokenVectors: Float64Array;

  constructor(graph: Graph) {
    const { links, linked } = linksOf(graph);
    const reverse = transpose(links);
    const tokenScales = Float64Array.from(linked, (token) => (graph.degrees[token] + DEGREE_CUSHION) ** -0.5);
    const nodeScales = graph.weights.map((_, node) => 1 / (links.starts[node + 1] - links.starts[node] + 1));
    const multiply = (dense: Float64Array, width: number): Float64Array => {
      const ofNodes = multiplySparse(links, scaleRows(dense.slice(), width, tokenScales), width);
      return scaleRows(multiplySparse(reverse, scaleRows(ofNodes, width, nodeScales), width), width, tokenScales);
    };
    const width = COORDINATES + 4;
    const { values, vectors } = leadingSpectrum(multiply, linked.length, width, POWER_STEPS, randomStream('embedding'));
    this.tokenVectors = new Float64Array(graph.tokens.size * COORDINATES);
    linked.forEach((token, at) => {
      // The first vector says only how common a token is.
      for (let k = 1; k <= COORDINATES; k++) {
        this.tokenVectors[token * COORDINATES + k - 1] = vectors[at * width + k] * values[k] * tokenScales[at];
      }
    });
  }

  /** For each row of the graph's tokens, a vector of length 1, or 0 if none of its tokens has a place. */
  positions(rows: SparseRows): Float64Array {
    const sums = multiplySparse(rows, this.tokenVectors, COORDINATES);
    const positions = new Float64Array(rows.rowCount * POSITION_WIDTH);
    let to = 0;
    for (let from = 0; from < sums.length; from += COORDINATES) {
      for (const block of BLOCKS) {
        const scale = 1 / Math.sqrt(dot(sums, from, sums, from, block) * BLOCKS.length + 1e-18);
        for (let k = 0; k < block; k++) positions[to++] = sums[from + k] * scale;
      }
    }
    return positions;
  }
}

/** The graph without its phrases, which form clusters of wording, and the token of each of its columns. */
function linksOf(graph: Graph): { links: SparseRows; linked: number[] } {
  const linked: number[] = [];
  const columnOf = Array.from(graph.degrees, (_, token) =>
    isPhrase(graph, token) ? undefined : linked.push(token) - 1,
  );
  const { rowCount, starts, columns } = graph.tokensOfNode;
  const links = new SparseRowsBuilder();
  for (let node = 0; node < rowCount; node++) {
    for (let at = starts[node]; at < starts[node + 1]; at++) {
      const column = columnOf[columns[at]];
      if (column !== undefined) links.add(column);
    }
    links.endRow();
  }
  return { links: links.build(linked.length), linked };
}
