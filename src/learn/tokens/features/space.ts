import { dot, pickDenseRows, softmaxRows } from '../../../base/math/dense.ts';
import { multiplySparse, pickRows, type SparseRows, sparseRows } from '../../../base/math/sparse.ts';
import type { Vectors } from '../../../data/dataset/vectors.ts';
import { POSITION, VOTES } from '../settings.ts';
import { type Graph, graphTokensOf, linksAmong, nodeOf } from './graph.ts';
import { MeaningBasis } from './meaning-basis.ts';
import { fitMixture, MIXTURE_SIZES } from './mixtures.ts';
import type { NaiveBayes } from './naive-bayes.ts';
import { NumberColumns } from './numbers.ts';
import { tokenCoordinates } from './spectrum.ts';

/**
 * A row's dense features, or position, have three parts of equal norm: the leading spectral coordinates, all of them,
 * and the cluster memberships.
 */
const PART_COUNT = 3;
const POSITION_WIDTH = MIXTURE_SIZES.reduce((total, size) => total + size, POSITION.coarse + POSITION.fine);

/** Rows as the teacher sees them: their tokens and their position, each as a vector of length 1, and their numbers. */
export interface Features {
  readonly tokens: SparseRows;
  /** Those of them that link rows into clusters. */
  readonly links: SparseRows;
  /** A row's entry for a token is the token's value times the row's scale. */
  readonly tokenValues: Float64Array;
  readonly rowScales: Float64Array;
  /** Rows of `width` entries: the encoder's, and then the tokens' position. */
  readonly positions: Float64Array;
  readonly width: number;
  /** The length of each row of `positions`. */
  readonly lengths: Float64Array;
  /** Rows of standardised numbers. */
  readonly numbers: Float64Array;
}

/** The space holds the features that need no label: the graph, and the dense features of any row of its tokens. */
export class FeatureSpace {
  readonly nodes: Features;
  readonly numbers: NumberColumns;
  readonly meaning: MeaningBasis | undefined;
  private readonly coordinates: Float64Array;
  private readonly mixtures: readonly NaiveBayes[];
  private readonly squaredValues: Float64Array;

  /** Without `spreadsLabels` no cluster is sought, and a row's position is only its encoder's vector. */
  constructor(
    readonly graph: Graph,
    vectors?: Vectors,
    readonly spreadsLabels: boolean = true,
  ) {
    this.meaning = vectors && new MeaningBasis(vectors, graph.groups);
    this.coordinates = spreadsLabels ? tokenCoordinates(graph) : new Float64Array();
    const ofNodes = this.coordinatesOf(graph.linksOfNode);
    this.mixtures = spreadsLabels ? MIXTURE_SIZES.map((size) => fitMixture(graph, ofNodes, size)) : [];
    this.squaredValues = graph.values.map((value) => value * value);
    this.numbers = new NumberColumns(graph.pool);
    this.nodes = this.featuresOf(graph.tokensOfNode, graph.groups);
  }

  featuresOfGroups(groups: readonly number[]): Features {
    const { graph, nodes } = this;
    const rows = groups.map((group) => nodeOf(graph, group));
    if (rows.every((node) => node !== undefined)) {
      return {
        ...nodes,
        tokens: pickRows(nodes.tokens, rows),
        links: pickRows(nodes.links, rows),
        rowScales: pickDenseRows(nodes.rowScales, 1, rows),
        positions: pickDenseRows(nodes.positions, nodes.width, rows),
        lengths: pickDenseRows(nodes.lengths, 1, rows),
        numbers: pickDenseRows(nodes.numbers, this.numbers.width, rows),
      };
    }
    return this.featuresOf(
      sparseRows(
        groups.map((group) => graphTokensOf(graph, group)),
        graph.tokens.size,
      ),
      groups,
    );
  }

  /** The first rows are those of `groups`. A row with no token has the position 0. */
  featuresOf(tokens: SparseRows, groups: ArrayLike<number>): Features {
    const { meaning, graph, spreadsLabels } = this;
    const width = (meaning?.width ?? 0) + (spreadsLabels && graph.linksOfNode.columnCount > 0 ? POSITION_WIDTH : 0);
    const rowScales = multiplySparse(tokens, this.squaredValues, 1).map((total) => (total > 0 ? total ** -0.5 : 0));
    const links = linksAmong(graph, tokens);
    const sums = this.coordinatesOf(links);
    const chances = this.mixtures.map((mixture) => softmaxRows(mixture.votesOn(links, VOTES.sharpness), mixture.width));
    const positions = new Float64Array(tokens.rowCount * width);
    for (let row = 0; row < tokens.rowCount; row++) {
      if (row < groups.length) meaning?.write(meaning.vectors.ofGroup(groups[row]), positions, row * width);
      if (!spreadsLabels || links.starts[row] === links.starts[row + 1]) continue;
      const from = row * POSITION.fine;
      let to = row * width + (meaning?.width ?? 0);
      for (const count of [POSITION.coarse, POSITION.fine]) {
        const scale = 1 / Math.sqrt(dot(sums, from, sums, from, count) * PART_COUNT + 1e-18);
        for (let k = 0; k < count; k++) positions[to++] = sums[from + k] * scale;
      }
      MIXTURE_SIZES.forEach((size, at) => {
        for (let k = 0; k < size; k++)
          positions[to++] = Math.sqrt(chances[at][row * size + k] / (PART_COUNT * MIXTURE_SIZES.length));
      });
    }
    const [lengths, numbers] = [lengthsOf(positions, tokens.rowCount), this.numbers.entriesOf(groups, tokens.rowCount)];
    return { tokens, links, tokenValues: graph.values, rowScales, positions, width, lengths, numbers };
  }

  private coordinatesOf(links: SparseRows): Float64Array {
    return multiplySparse(links, this.coordinates, this.spreadsLabels ? POSITION.fine : 0);
  }
}

export function lengthsOf(positions: Float64Array, rowCount: number): Float64Array {
  const width = positions.length / rowCount;
  return new Float64Array(rowCount).map((_, row) =>
    Math.sqrt(dot(positions, row * width, positions, row * width, width)),
  );
}
