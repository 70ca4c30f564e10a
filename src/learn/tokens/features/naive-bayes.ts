import { scaleRows, sum } from '../../../base/math/dense.ts';
import { multiplySparse, type SparseRows } from '../../../base/math/sparse.ts';
import { SAMPLE } from '../settings.ts';
import type { Graph } from './graph.ts';

/** Most counts are small, and for those Padé's approximation is within 1e-4 and several times as quick. */
const logOfOnePlus = (x: number): number => (x < 0.25 ? (x * (6 + x)) / (6 + 4 * x) : Math.log(1 + x));

/** The naive Bayes classifier is trained on the nodes' soft labels. */
export class NaiveBayes {
  private readonly tokenVotes: Float64Array;

  /** `beliefs` holds each node's chance of each of `width` classes, and `values` what each token counts for. */
  constructor(
    graph: Graph,
    beliefs: Float64Array,
    readonly width: number,
    private readonly values: Float64Array = graph.values.subarray(0, graph.linksOfNode.columnCount),
  ) {
    const counts = multiplySparse(graph.nodesOfLink, beliefs, width);
    const masses = new Float64Array(width).fill(1);
    for (let token = 0, at = 0; token < values.length; token++) {
      for (let k = 0; k < width; k++) masses[k] += values[token] * counts[at++];
    }
    const total = sum(masses);
    const scales = masses.map((mass) => total / mass / SAMPLE.cushion);
    const least = Math.log(SAMPLE.cushion);
    for (let token = 0, at = 0; token < values.length; token++) {
      for (let k = 0; k < width; k++, at++) counts[at] = values[token] * (least + logOfOnePlus(counts[at] * scales[k]));
    }
    this.tokenVotes = counts;
  }

  /** A logit for each row and class. Tokens are far from independent, so evidence grows only as the root of their number. */
  votesOn(rows: SparseRows, weight: number): Float64Array {
    const scales = multiplySparse(rows, this.values, 1).map((length) => (length > 0 ? weight / Math.sqrt(length) : 0));
    return scaleRows(multiplySparse(rows, this.tokenVotes, this.width), this.width, scales);
  }
}
