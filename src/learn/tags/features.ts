// What the tags share. Every feature is linear in a row's tokens or in its vector, so a fit is a model as it stands.

import { dot, scaleRows } from '../../base/math/dense.ts';
import { multiplySparse, type SparseRows, sparseRows, transpose } from '../../base/math/sparse.ts';
import type { Vectors } from '../../data/dataset/vectors.ts';
import { type Graph, graphTokensOf } from '../tokens/features/graph.ts';
import { MeaningBasis } from '../tokens/features/meaning-basis.ts';
import { tokenCoordinates } from '../tokens/features/spectrum.ts';
import { POSITION } from '../tokens/settings.ts';
import { TAGS } from './settings.ts';

export interface TagRows {
  readonly tokens: SparseRows;
  /** A row's logit is this times the sum of its tokens' weights, as a model has it. */
  readonly scales: Float64Array;
  /** Rows of the encoder's entries. */
  readonly meanings: Float64Array;
}

export class TagSpace {
  readonly meaning: MeaningBasis | undefined;
  readonly meaningWidth: number;
  /** Each token's spectral coordinates, scaled so that a row's have a mean squared length of 1. */
  readonly coordinates: Float64Array;
  readonly nodes: TagRows;
  readonly nodesOfToken: SparseRows;
  private readonly squaredValues: Float64Array;

  constructor(
    readonly graph: Graph,
    vectors?: Vectors,
  ) {
    this.meaning = vectors && new MeaningBasis(vectors, graph.groups);
    this.meaningWidth = this.meaning?.width ?? 0;
    this.squaredValues = graph.values.map((value) => value * value);
    this.nodesOfToken = transpose(graph.tokensOfNode);
    this.nodes = this.rowsOf(graph.groups, graph.tokensOfNode);
    const [all, { width }] = [tokenCoordinates(graph), TAGS];
    this.coordinates = new Float64Array(graph.tokens.size * width).map(
      (_, at) => all[Math.floor(at / width) * POSITION.fine + (at % width)] ?? 0,
    );
    const positions = this.sums(this.nodes, this.coordinates, width);
    const factor = Math.sqrt(graph.groups.length / (dot(positions, 0, positions, 0, positions.length) || 1));
    for (let at = 0; at < this.coordinates.length; at++) this.coordinates[at] *= factor;
  }

  rowsOf(groups: ArrayLike<number>, known?: SparseRows): TagRows {
    const { graph, meaning, meaningWidth } = this;
    const tokens =
      known ??
      sparseRows(
        Array.from(groups, (group) => graphTokensOf(graph, group)),
        graph.tokens.size,
      );
    const squares = multiplySparse(tokens, this.squaredValues, 1);
    const meanings = new Float64Array(groups.length * meaningWidth);
    for (let row = 0; meaning && row < groups.length; row++)
      meaning.write(meaning.vectors.ofGroup(groups[row]), meanings, row * meaningWidth);
    return { tokens, scales: squares.map((total) => (total > 0 ? total ** -0.5 : 0)), meanings };
  }

  /** Each row's scale times the sum of its tokens' entries, which are rows of `width`. */
  sums({ tokens, scales }: TagRows, entries: Float64Array, width: number): Float64Array {
    return scaleRows(multiplySparse(tokens, entries, width), width, scales);
  }
}
