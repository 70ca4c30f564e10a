import { dot } from '../../../math/dense.ts';
import { multiplySparse, type SparseRows } from '../../../math/sparse.ts';
import { Embedding, POSITION_WIDTH } from './embedding.ts';
import { type Graph, isPhrase } from './graph.ts';

/** How much a phrase counts beside a word that is equally rare. */
const PHRASE_VALUE = 0.5;

/** Rows as the teacher sees them: a TF-IDF vector of length 1, and a position in the embedding. */
export interface Features {
  readonly tokens: SparseRows;
  /** A row's entry for a token is the token's value times the row's scale. */
  readonly tokenValues: Float64Array;
  readonly rowScales: Float64Array;
  readonly positions: Float64Array;
}

/** A graph with the features of its nodes. */
export class FeatureSpace {
  readonly nodes: Features;
  private readonly embedding: Embedding;
  private readonly tokenValues: Float64Array;
  private readonly squaredValues: Float64Array;

  constructor(readonly graph: Graph) {
    this.embedding = new Embedding(graph);
    this.tokenValues = graph.degrees.map((degree, token) => {
      const rarity = 1 + Math.log((1 + graph.groups.length) / (1 + degree));
      return isPhrase(graph, token) ? PHRASE_VALUE * rarity : rarity;
    });
    this.squaredValues = this.tokenValues.map((value) => value * value);
    this.nodes = this.featuresOf(graph.tokensOfNode);
  }

  featuresOf(tokens: SparseRows): Features {
    const rowScales = multiplySparse(tokens, this.squaredValues, 1).map((total) => (total > 0 ? total ** -0.5 : 0));
    return { tokens, tokenValues: this.tokenValues, rowScales, positions: this.embedding.positions(tokens) };
  }
}

/** The cosine of two rows' positions. */
export function closeness(left: Features, leftRow: number, right: Features, rightRow: number): number {
  return dot(left.positions, leftRow * POSITION_WIDTH, right.positions, rightRow * POSITION_WIDTH, POSITION_WIDTH);
}
