import { dot, softmaxRows } from '../../../base/math/dense.ts';
import { randomStream, shuffle } from '../../../base/math/random.ts';
import { ENTRIES, expandNumbers, type NumberFeatures } from '../../../rule/model/numbers.ts';
import type { Features } from '../features/space.ts';
import { TEACHER } from '../settings.ts';

export interface NumberPrior {
  readonly features: NumberFeatures;
  /** For each example, `size` features of its numbers, and their product with the prior covariance of the weights. */
  readonly size: number;
  readonly values: Float64Array;
  readonly directions: Float64Array;
}

/** What a regression is fitted to. */
export interface Taught {
  readonly classes: readonly string[];
  readonly features: Features;
  /** For each example, the share of its labels that each class has. */
  readonly shares: Float64Array;
  /** The examples from `from` up to `to` are guesses. Their `shares` are the likelihoods of the guess under each class. */
  readonly guessed?: { readonly from: number; readonly to: number };
  /** The prior variances of the weights, in logits. */
  readonly variances: { readonly token: number; readonly position: number; readonly intercept: number };
  readonly numbers?: NumberPrior;
  /** Logits that the examples already have, so that the regression learns only what they miss. */
  readonly headStarts?: Float64Array;
  /** 1 for each token that must have no weight. */
  readonly banned?: Uint8Array;
}

/** A step too small to be worth taking, which is true of most classes when there are many. */
const NEGLIGIBLE_STEP = 1e-4;

/** Softmax regression on tokens, positions and numbers, fitted by coordinate ascent on its dual. */
export class Regression {
  /** The next three arrays hold one class's weights after another's. */
  readonly positionWeights: Float64Array;
  readonly numberWeights: Float64Array;
  readonly intercepts: Float64Array;
  private readonly classCount: number;
  /** Only the examples' tokens get weights. This is where a token's weights start; 0 if it has none. */
  private readonly offsets: Int32Array;
  private readonly tokenWeights: Float64Array;
  private readonly expanded: Float64Array;

  constructor(
    private readonly taught: Taught,
    isTaught: (example: number) => boolean = () => true,
    passes: number = Math.max(Math.sqrt(TEACHER.passes), Math.min(TEACHER.passes, TEACHER.work / taught.shares.length)),
  ) {
    const { classes, features, numbers, banned } = taught;
    const classCount = classes.length;
    this.classCount = classCount;
    this.offsets = new Int32Array(features.tokens.columnCount);
    let used = 1;
    for (const token of features.tokens.columns) if (!banned?.[token]) this.offsets[token] ||= classCount * used++;
    this.tokenWeights = new Float64Array(used * classCount);
    this.positionWeights = new Float64Array(classCount * features.width);
    this.expanded = new Float64Array(numbers?.size ?? 0);
    this.numberWeights = new Float64Array(classCount * this.expanded.length);
    this.intercepts = new Float64Array(classCount);
    this.fit(new Int32Array(features.tokens.rowCount).map((_, example) => example).filter(isTaught), passes);
  }

  tokenWeight(token: number, k: number): number {
    return this.tokenWeights[this.offsets[token] + k];
  }

  /** Writes a row's logit for each class, without its head start. */
  score(features: Features, row: number, logits: Float64Array): void {
    const { tokens, tokenValues, rowScales, positions, width } = features;
    const { classCount, offsets, tokenWeights, positionWeights, intercepts } = this;
    for (let k = 0; k < classCount; k++)
      logits[k] = intercepts[k] + dot(positions, row * width, positionWeights, k * width, width);
    for (let at = tokens.starts[row]; at < tokens.starts[row + 1]; at++) {
      const offset = offsets[tokens.columns[at]];
      if (offset === 0) continue;
      const value = tokenValues[tokens.columns[at]] * rowScales[row];
      for (let k = 0; k < classCount; k++) logits[k] += value * tokenWeights[offset + k];
    }
    this.addNumbers(features, row, logits);
  }

  /** Adds the part of a row's logits that comes from its numbers. */
  addNumbers({ numbers: entries }: Features, row: number, logits: Float64Array): void {
    const { taught, expanded, numberWeights } = this;
    if (!taught.numbers?.size) return;
    const { features, size, values } = taught.numbers;
    const isExample = entries === taught.features.numbers;
    if (!isExample) expandNumbers(features, entries, row * features.scales.length * ENTRIES, expanded);
    for (let k = 0; k < logits.length; k++)
      logits[k] += dot(isExample ? values : expanded, isExample ? row * size : 0, numberWeights, k * size, size);
  }

  /** The logits of all rows, as a dense matrix. */
  scoreAll(features: Features): Float64Array {
    const { classCount } = this;
    const all = new Float64Array(features.tokens.rowCount * classCount);
    const logits = new Float64Array(classCount);
    for (let row = 0; row < features.tokens.rowCount; row++) {
      this.score(features, row, logits);
      all.set(logits, row * classCount);
    }
    return all;
  }

  private fit(order: Int32Array, passes: number): void {
    const { classCount } = this;
    const { features, shares, headStarts, variances, numbers, guessed = { from: 0, to: 0 } } = this.taught;
    const ownVariances = features.lengths.map((length, example) => {
      const { size = 0, values = shares, directions = shares } = numbers ?? {};
      const ofNumbers = dot(values, example * size, directions, example * size, size);
      return variances.intercept + variances.token + variances.position * length ** 2 + ofNumbers;
    });
    // The pulls are the dual variables. At the optimum, an example's variable for a class is its label less its fitted
    // probability.
    const pulls = new Float64Array(shares.length);
    const chances = new Float64Array(classCount);
    const rates = new Float64Array(classCount);
    const random = randomStream('teacher');
    for (let pass = 0; pass < passes; pass++) {
      for (const example of shuffle(order, random)) {
        const isGuess = example >= guessed.from && example < guessed.to;
        // A guess has a small weight, so it converges in a third of the passes.
        if (isGuess && pass % 3 > 0 && passes > 6) continue;
        this.score(features, example, chances);
        const start = example * classCount;
        if (headStarts) for (let k = 0; k < classCount; k++) chances[k] += headStarts[start + k];
        softmaxRows(chances, classCount);
        // Each class takes a Newton step, with an upper bound on the curvature. The steps are shifted so that
        // they sum to 0.
        const weight = isGuess ? TEACHER.guessWeight : 1;
        const variance = weight * ownVariances[example];
        // The target for a guess is the row's posterior given that guess, as in EM. So an uninformative guess has no
        // effect.
        const mass = isGuess ? dot(chances, 0, shares, start, classCount) : 0;
        let totalStep = 0;
        let totalRate = 0;
        for (let k = 0; k < classCount; k++) {
          const implied = shares[start + k] * (isGuess ? chances[k] / mass : 1) - pulls[start + k];
          const curvature = Math.max(1e-9, Math.min(0.5, Math.max(implied, chances[k])));
          rates[k] = curvature / (1 + variance * curvature);
          chances[k] = (implied - chances[k]) / (1 + variance * curvature);
          totalStep += chances[k];
          totalRate += rates[k];
        }
        for (let k = 0; k < classCount; k++) {
          const step = chances[k] - (totalStep * rates[k]) / totalRate;
          if (Math.abs(step) < NEGLIGIBLE_STEP) continue;
          pulls[start + k] += step;
          this.pull(example, k, weight * step);
        }
      }
    }
  }

  private pull(row: number, k: number, step: number): void {
    const { offsets, tokenWeights, positionWeights, numberWeights } = this;
    const { features, variances, numbers } = this.taught;
    const { tokens, tokenValues, rowScales, positions, width } = features;
    const [byPosition, byToken] = [variances.position * step, variances.token * step * rowScales[row]];
    this.intercepts[k] += variances.intercept * step;
    for (let at = 0; at < width; at++) positionWeights[k * width + at] += byPosition * positions[row * width + at];
    for (let at = tokens.starts[row]; at < tokens.starts[row + 1]; at++) {
      const token = tokens.columns[at];
      if (offsets[token] > 0) tokenWeights[offsets[token] + k] += byToken * tokenValues[token];
    }
    if (numbers === undefined) return;
    const { size, directions } = numbers;
    for (let at = 0; at < size; at++) numberWeights[k * size + at] += step * directions[row * size + at];
  }
}
