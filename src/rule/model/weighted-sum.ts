import { IntList } from '../../base/math/int-list.ts';
import { memoised } from '../../base/math/memoised.ts';
import { PairTable } from '../../base/math/pair-table.ts';
import type { Model, ModelEncoder, ModelFeatures } from '../rule.ts';
import { BREAK, type Vocabulary } from '../vocabulary.ts';
import { ENTRIES, expandNumbers, numberFeatureCount, standardise } from './numbers.ts';
import { checksumIn, unpacked } from './packing.ts';
import { forEachPiece, PIECE, valueOfToken } from './words.ts';

export function weightCount({
  features,
  encoder,
}: {
  features: Omit<ModelFeatures, 'checksum'>;
  encoder?: ModelEncoder;
}): number {
  return features.tokens.length + features.pieces.length + numberFeatureCount(features) + (encoder?.width ?? 0) + 1;
}

/** An audit runs many models that differ only in a head start, so what they share is unpacked once. */
const matrices = memoised((_: ModelFeatures) => new Map<string, Float32Array>());

/** Each feature's weights for all the classes, side by side. */
export function weightMatrix(model: Model): Float32Array {
  const { classes, features } = model;
  const key = classes.map(({ weights }) => checksumIn(weights)).join();
  let matrix = matrices(features).get(key);
  if (matrix === undefined) {
    matrix = new Float32Array(weightCount(model) * classes.length);
    for (let k = 0; k < classes.length; k++) {
      const weights = unpacked(classes[k].weights);
      for (let at = 0; at < weights.length; at++) matrix[at * classes.length + k] = weights[at];
    }
    matrices(features).set(key, matrix);
  }
  return matrix;
}

/** Works out a model's logits for encoded rows. Its fields describe the row that was summed last. */
export class WeightedSum {
  readonly logits: Float64Array;
  /** The places of the tokens and pieces that the row holds, and the factor that gives them a length of 1. */
  readonly held = new IntList();
  scale = 0;
  readonly weights: Float32Array;

  private readonly tokens = new PairTable();
  /** For each term, one more than the place of its token, or else 0. */
  private readonly loneTokens: Int32Array;
  private readonly beginsPhrase: Uint8Array;
  private readonly squaredValues: Float64Array;
  private readonly lastSeen: Float64Array;
  private readonly entries: Float64Array;
  private readonly numberFeatures: Float64Array;
  private rowCount = 1;
  private isSummed = false;

  constructor(
    private readonly model: Model,
    private readonly vocabulary: Vocabulary,
  ) {
    const { features, classes } = model;
    for (const token of features.tokens) {
      const [first, second = BREAK] = vocabulary.termsOf(typeof token === 'string' ? { text: token } : token);
      this.tokens.add(first, second);
    }
    for (const piece of features.pieces) this.tokens.add(piece, PIECE);
    const [firsts, seconds] = [this.tokens.firsts.view(), this.tokens.seconds.view()];
    this.loneTokens = new Int32Array(vocabulary.size);
    this.beginsPhrase = new Uint8Array(vocabulary.size);
    seconds.forEach((second, token) => {
      if (second === BREAK) this.loneTokens[firsts[token]] = token + 1;
      else if (second !== PIECE) this.beginsPhrase[firsts[token]] = 1;
    });
    this.squaredValues = Float64Array.from(
      firsts,
      (first, token) => valueOfToken(vocabulary, first, seconds[token]) ** 2,
    );
    this.lastSeen = new Float64Array(this.tokens.size);
    this.weights = weightMatrix(model);
    this.logits = new Float64Array(classes.length);
    this.entries = new Float64Array(features.scales.length * ENTRIES);
    this.numberFeatures = new Float64Array(numberFeatureCount(features));
  }

  /** Takes a word of the next row that is not among the model's tokens. */
  readonly readPieces = (codes: Int32Array, start: number, end: number): void => {
    this.begin();
    forEachPiece(codes, start, end, this.model.format === 4 || this.model.features.letters === true, this.notePiece);
  };

  sum(terms: Int32Array, length: number, numbers: Float64Array, vector: Float32Array | undefined): void {
    const { logits, weights, held, squaredValues } = this;
    const width = logits.length;
    this.findTokens(terms, length);
    logits.fill(0);
    // These sums are exact, since the weights have few digits. So the order in which the tokens were found does not matter.
    let squares = 0;
    for (let at = 0; at < held.length; at++) {
      const token = held.items[at];
      squares += squaredValues[token];
      for (let k = 0; k < width; k++) logits[k] += weights[token * width + k];
    }
    this.scale = squares > 0 ? 1 / Math.sqrt(squares) : 0;
    for (let k = 0; k < width; k++) logits[k] = logits[k] * this.scale + weights[weights.length - width + k];
    if (numbers.length > 0) this.addNumbers(numbers, logits);
    if (vector) this.addVector(vector, logits);
  }

  addNumbers(numbers: Float64Array, logits: Float64Array): void {
    standardise(this.model.features.scales, numbers, this.entries, 0);
    expandNumbers(this.model.features, this.entries, 0, this.numberFeatures);
    this.addDense(this.numberFeatures, this.tokens.size, 1, logits);
  }

  /** Only the vector's direction counts. */
  addVector(vector: Float32Array, logits: Float64Array): void {
    let squares = 0;
    for (let at = 0; at < vector.length; at++) squares += vector[at] * vector[at];
    this.addDense(vector, this.tokens.size + this.numberFeatures.length, 1 / (Math.sqrt(squares) || 1), logits);
  }

  private addDense(values: ArrayLike<number>, first: number, factor: number, logits: Float64Array): void {
    const [{ weights }, width] = [this, logits.length];
    for (let at = 0, from = first * width; at < values.length; at++, from += width) {
      const value = factor * values[at];
      for (let k = 0; k < width; k++) logits[k] += value * weights[from + k];
    }
  }

  private findTokens(terms: Int32Array, length: number): void {
    const { loneTokens, beginsPhrase, vocabulary } = this;
    this.begin();
    // The last term is always a BREAK.
    for (let at = 0; at < length - 1; at++) {
      const term = terms[at];
      if (term === BREAK) continue;
      const digits = vocabulary.digitsTerm(term);
      if (loneTokens[digits] > 0) this.note(loneTokens[digits] - 1);
      if (loneTokens[term] > 0) this.note(loneTokens[term] - 1);
      else if (digits === BREAK) vocabulary.spellWord(term, this.readPieces);
      const phrase = beginsPhrase[term] && terms[at + 1] !== BREAK ? this.tokens.find(term, terms[at + 1]) : undefined;
      if (phrase !== undefined) this.note(phrase);
    }
    this.isSummed = true;
  }

  private begin(): void {
    if (!this.isSummed) return;
    this.isSummed = false;
    this.held.length = 0;
    this.rowCount++;
  }

  private readonly notePiece = (hash: number): void => {
    const piece = this.tokens.find(hash, PIECE);
    if (piece !== undefined) this.note(piece);
  };

  private note(token: number): void {
    if (this.lastSeen[token] === this.rowCount) return;
    this.lastSeen[token] = this.rowCount;
    this.held.push(token);
  }
}
