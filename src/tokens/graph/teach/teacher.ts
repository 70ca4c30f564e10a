import { dot, softmaxRows } from '../../../math/dense.ts';
import { randomStream, shuffle } from '../../../math/random.ts';
import { POSITION_WIDTH } from '../space/embedding.ts';
import type { Features } from '../space/features.ts';
import { type Examples, HINT_LENGTH } from './examples.ts';

/** The prior variance of the weights on tokens, of those on the position, and of the intercepts. */
const TOKEN_VARIANCE = 20;
const POSITION_VARIANCE = 28;
const INTERCEPT_VARIANCE = 10;
const ROW_VARIANCE = TOKEN_VARIANCE + POSITION_VARIANCE + INTERCEPT_VARIANCE;
const HINT_VARIANCE = TOKEN_VARIANCE * HINT_LENGTH ** 2 + POSITION_VARIANCE + INTERCEPT_VARIANCE;
/** Passes over the examples: as many as the work allows, counted in examples times classes. */
const PASSES = { least: 4, most: 25, work: 150_000 };
/** A step too small to be worth taking, which is true of most classes when there are many. */
const NEGLIGIBLE_STEP = 1e-4;

/** Softmax regression on tokens and positions, fitted by coordinate ascent on its dual. It never leaves the learner. */
export class Teacher {
  /** The log loss on the examples plus the price of the weights, in nats. */
  readonly cost: number;
  private readonly classCount: number;
  /** Only the examples' tokens get weights. This is where a token's weights start; 0 if it has none. */
  private readonly offsets: Int32Array;
  private readonly tokenWeights: Float64Array;
  private readonly positionWeights: Float64Array;
  private readonly intercepts: Float64Array;

  /** `headStarts` are logits that the examples already have, so that the teacher learns only what they miss. */
  constructor(examples: Examples, headStarts: Float64Array = new Float64Array(examples.shares.length)) {
    const classCount = examples.classes.length;
    const { tokens } = examples.features;
    this.classCount = classCount;
    this.offsets = new Int32Array(tokens.columnCount);
    let used = 1;
    for (const token of tokens.columns) this.offsets[token] ||= classCount * used++;
    this.tokenWeights = new Float64Array(used * classCount);
    this.positionWeights = new Float64Array(classCount * POSITION_WIDTH);
    this.intercepts = new Float64Array(classCount);
    this.cost = this.costOf(examples, headStarts, this.fit(examples, headStarts));
  }

  /** Writes a row's logit for each class. */
  score({ tokens, tokenValues, rowScales, positions }: Features, row: number, logits: Float64Array): void {
    const { classCount, offsets, tokenWeights, positionWeights, intercepts } = this;
    for (let k = 0; k < classCount; k++) {
      logits[k] =
        intercepts[k] + dot(positions, row * POSITION_WIDTH, positionWeights, k * POSITION_WIDTH, POSITION_WIDTH);
    }
    for (let at = tokens.starts[row]; at < tokens.starts[row + 1]; at++) {
      const offset = offsets[tokens.columns[at]];
      if (offset === 0) continue;
      const value = tokenValues[tokens.columns[at]] * rowScales[row];
      for (let k = 0; k < classCount; k++) logits[k] += value * tokenWeights[offset + k];
    }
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

  private costOf({ features, shares }: Examples, headStarts: Float64Array, pulls: Float64Array): number {
    const logits = this.scoreAll(features);
    const chances = softmaxRows(
      logits.map((logit, at) => logit + headStarts[at]),
      this.classCount,
    );
    const logLoss = shares.reduce((total, share, at) => total - share * Math.log(chances[at] + 1e-12), 0);
    return logLoss + dot(pulls, 0, logits, 0, logits.length) / 2;
  }

  /** Returns each example's pull on each class. */
  private fit({ features, shares, groups }: Examples, headStarts: Float64Array): Float64Array {
    const { classCount } = this;
    // At the optimum an example's pull on a class is its label less its fitted chance.
    const pulls = new Float64Array(shares.length);
    const chances = new Float64Array(classCount);
    const rates = new Float64Array(classCount);
    const order = new Int32Array(features.tokens.rowCount).map((_, example) => example);
    const random = randomStream('teacher');
    const passes = Math.max(PASSES.least, Math.min(PASSES.most, PASSES.work / shares.length));
    for (let pass = 0; pass < passes; pass++) {
      for (const example of shuffle(order, random)) {
        this.score(features, example, chances);
        const start = example * classCount;
        for (let k = 0; k < classCount; k++) chances[k] += headStarts[start + k];
        softmaxRows(chances, classCount);
        // A Newton step for each class, with the curvature at its worst on the way, shifted so that the steps sum to 0.
        const variance = example < groups.length ? ROW_VARIANCE : HINT_VARIANCE;
        let totalStep = 0;
        let totalRate = 0;
        for (let k = 0; k < classCount; k++) {
          const implied = shares[start + k] - pulls[start + k];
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
          this.pull(features, example, k, step);
        }
      }
    }
    return pulls;
  }

  private pull({ tokens, tokenValues, rowScales, positions }: Features, row: number, k: number, step: number): void {
    const { offsets, tokenWeights, positionWeights } = this;
    this.intercepts[k] += INTERCEPT_VARIANCE * step;
    for (let at = 0; at < POSITION_WIDTH; at++) {
      positionWeights[k * POSITION_WIDTH + at] += POSITION_VARIANCE * step * positions[row * POSITION_WIDTH + at];
    }
    for (let at = tokens.starts[row]; at < tokens.starts[row + 1]; at++) {
      const token = tokens.columns[at];
      tokenWeights[offsets[token] + k] += TOKEN_VARIANCE * step * tokenValues[token] * rowScales[row];
    }
  }
}
