import { dot, softmaxRows } from '../../../math/dense.ts';
import { randomStream, shuffle } from '../../../math/random.ts';
import { TEACHER } from '../../settings.ts';
import type { Features } from '../space/features.ts';
import type { Examples } from './examples.ts';

const { tokenVariance, positionVariance } = TEACHER;
/** A step too small to be worth taking, which is true of most classes when there are many. */
const NEGLIGIBLE_STEP = 1e-4;

/** Softmax regression on tokens and positions, fitted by coordinate ascent on its dual. It never leaves the learner. */
export class Teacher {
  private readonly classCount: number;
  private readonly width: number;
  /** Only the examples' tokens get weights. This is where a token's weights start; 0 if it has none. */
  private readonly offsets: Int32Array;
  private readonly tokenWeights: Float64Array;
  private readonly positionWeights: Float64Array;
  private readonly intercepts: Float64Array;

  /** `headStarts` are logits that the examples already have, so that the teacher learns only what they miss. */
  constructor(
    examples: Pick<Examples, 'classes' | 'features' | 'shares'>,
    headStarts: Float64Array = new Float64Array(examples.shares.length),
    isTaught: (example: number) => boolean = () => true,
  ) {
    const classCount = examples.classes.length;
    const { tokens } = examples.features;
    this.classCount = classCount;
    this.width = examples.features.width;
    this.offsets = new Int32Array(tokens.columnCount);
    let used = 1;
    for (const token of tokens.columns) this.offsets[token] ||= classCount * used++;
    this.tokenWeights = new Float64Array(used * classCount);
    this.positionWeights = new Float64Array(classCount * this.width);
    this.intercepts = new Float64Array(classCount);
    this.fit(examples, headStarts, isTaught);
  }

  /** Writes a row's logit for each class. */
  score({ tokens, tokenValues, rowScales, positions }: Features, row: number, logits: Float64Array): void {
    const { classCount, width, offsets, tokenWeights, positionWeights, intercepts } = this;
    for (let k = 0; k < classCount; k++) {
      logits[k] = intercepts[k] + dot(positions, row * width, positionWeights, k * width, width);
    }
    for (let at = tokens.starts[row]; at < tokens.starts[row + 1]; at++) {
      const offset = offsets[tokens.columns[at]];
      if (offset === 0) continue;
      const value = tokenValues[tokens.columns[at]] * rowScales[row];
      for (let k = 0; k < classCount; k++) logits[k] += value * tokenWeights[offset + k];
    }
  }

  /** The length of the weights on some entries of the position, over all classes. */
  relianceOn(start: number, count: number): number {
    const { positionWeights, width } = this;
    let total = 0;
    for (let from = start; from < positionWeights.length; from += width)
      total += dot(positionWeights, from, positionWeights, from, count);
    return Math.sqrt(total);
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

  private fit(
    { features, shares }: Pick<Examples, 'features' | 'shares'>,
    headStarts: Float64Array,
    isTaught: (example: number) => boolean,
  ): void {
    const { classCount } = this;
    // At the optimum an example's pull on a class is its label less its fitted chance.
    const pulls = new Float64Array(shares.length);
    const chances = new Float64Array(classCount);
    const rates = new Float64Array(classCount);
    const order = new Int32Array(features.tokens.rowCount).map((_, example) => example).filter(isTaught);
    const random = randomStream('teacher');
    const passes = Math.max(Math.sqrt(TEACHER.passes), Math.min(TEACHER.passes, TEACHER.work / shares.length));
    for (let pass = 0; pass < passes; pass++) {
      for (const example of shuffle(order, random)) {
        this.score(features, example, chances);
        const start = example * classCount;
        for (let k = 0; k < classCount; k++) chances[k] += headStarts[start + k];
        softmaxRows(chances, classCount);
        // A Newton step for each class, with the curvature at its worst on the way, shifted so that the steps sum to 0.
        // The variance is that of the row's tokens, the intercept and its position.
        const variance = 2 * tokenVariance + positionVariance * (features.lengths?.[example] ?? 1) ** 2;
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
  }

  private pull({ tokens, tokenValues, rowScales, positions }: Features, row: number, k: number, step: number): void {
    const { width, offsets, tokenWeights, positionWeights } = this;
    this.intercepts[k] += tokenVariance * step;
    for (let at = 0; at < width; at++) {
      positionWeights[k * width + at] += positionVariance * step * positions[row * width + at];
    }
    for (let at = tokens.starts[row]; at < tokens.starts[row + 1]; at++) {
      const token = tokens.columns[at];
      tokenWeights[offsets[token] + k] += tokenVariance * step * tokenValues[token] * rowScales[row];
    }
  }
}
