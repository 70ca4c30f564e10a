import { filtered } from '../../../base/math/compact-lists.ts';
import { addScaled, dot, dotsWithRows, softmaxRows } from '../../../base/math/dense.ts';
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
/** A class that trails by so many logits has a chance under that step. */
export const HOPELESS = Math.log(NEGLIGIBLE_STEP);

const passesFor = ({ shares }: Taught): number =>
  Math.max(TEACHER.roughPasses, Math.min(TEACHER.passes, TEACHER.work / shares.length));

/** Softmax regression on tokens, positions and numbers, fitted by coordinate ascent on its dual. */
export class Regression {
  /** The next three arrays hold one class's weights after another's. */
  readonly positionWeights: Float64Array;
  readonly numberWeights: Float64Array;
  readonly intercepts: Float64Array;
  private readonly classCount: number;
  /** Of two classes only the first is fitted, since the second's weights are their opposites. */
  private readonly fittedCount: number;
  /** Only the examples' tokens get weights. This is where a token's weights start; 0 if it has none. */
  private readonly offsets: Int32Array;
  private readonly tokenWeights: Float64Array;
  private readonly expanded: Float64Array;
  /** The dual variables. At the optimum, an example's variable for a class is its label less its fitted probability. */
  private readonly pulls: Float64Array;
  private readonly order: Int32Array;
  /** Room for one visit's work on each class. */
  private readonly chances: Float64Array;
  private readonly rates: Float64Array;
  private readonly live: Int32Array;

  constructor(
    private readonly taught: Taught,
    isTaught: (example: number) => boolean = () => true,
    passes: number = passesFor(taught),
  ) {
    const { classes, features, numbers, banned, shares } = taught;
    const { columns, columnCount, rowCount } = features.tokens;
    const classCount = classes.length;
    const fittedCount = classCount === 2 ? 1 : classCount;
    const offsets = new Int32Array(columnCount);
    let used = 1;
    for (let at = 0; at < columns.length; at++)
      if (offsets[columns[at]] === 0 && !banned?.[columns[at]]) offsets[columns[at]] = fittedCount * used++;
    this.classCount = classCount;
    this.fittedCount = fittedCount;
    this.offsets = offsets;
    this.tokenWeights = new Float64Array(used * fittedCount);
    this.positionWeights = new Float64Array(classCount * features.width);
    this.expanded = new Float64Array(numbers?.size ?? 0);
    this.numberWeights = new Float64Array(classCount * this.expanded.length);
    this.intercepts = new Float64Array(classCount);
    this.pulls = new Float64Array(shares.length);
    this.chances = new Float64Array(classCount);
    this.rates = new Float64Array(classCount);
    this.live = new Int32Array(classCount);
    this.order = filtered(
      new Int32Array(rowCount).map((_, example) => example),
      isTaught,
    );
    this.fit(passes);
    if (classCount !== 2) return;
    for (const weights of [this.positionWeights, this.numberWeights, this.intercepts])
      addScaled(weights, weights.length / 2, weights, 0, weights.length / 2, -1);
  }

  tokenWeight(token: number, k: number): number {
    const offset = this.offsets[token];
    return k < this.fittedCount ? this.tokenWeights[offset + k] : 0 - this.tokenWeights[offset];
  }

  /** Writes a row's logit for each class, without its head start. */
  score(features: Features, row: number, logits: Float64Array): void {
    const { tokens, tokenValues, rowScales, positions, width } = features;
    const { fittedCount, offsets, tokenWeights, intercepts } = this;
    const { starts, columns } = tokens;
    const end = starts[row + 1];
    dotsWithRows(positions, row * width, this.positionWeights, width, fittedCount, logits);
    // Four classes at a time share their reads of the row.
    let k = 0;
    for (; k + 3 < fittedCount; k += 4) {
      let a = 0;
      let b = 0;
      let c = 0;
      let d = 0;
      for (let at = starts[row]; at < end; at++) {
        const from = offsets[columns[at]] + k;
        const value = tokenValues[columns[at]];
        a += value * tokenWeights[from];
        b += value * tokenWeights[from + 1];
        c += value * tokenWeights[from + 2];
        d += value * tokenWeights[from + 3];
      }
      logits[k] += intercepts[k] + a * rowScales[row];
      logits[k + 1] += intercepts[k + 1] + b * rowScales[row];
      logits[k + 2] += intercepts[k + 2] + c * rowScales[row];
      logits[k + 3] += intercepts[k + 3] + d * rowScales[row];
    }
    for (; k < fittedCount; k++) {
      let total = 0;
      for (let at = starts[row]; at < end; at++)
        total += tokenValues[columns[at]] * tokenWeights[offsets[columns[at]] + k];
      logits[k] += intercepts[k] + total * rowScales[row];
    }
    if (fittedCount < this.classCount) logits[1] = -logits[0];
    if (this.expanded.length > 0) this.addNumbers(features, row, logits);
  }

  /** Adds the part of a row's logits that comes from its numbers. */
  addNumbers({ numbers: entries }: Features, row: number, logits: Float64Array): void {
    const { taught, expanded, numberWeights, fittedCount } = this;
    if (!taught.numbers?.size) return;
    const { features, size, values } = taught.numbers;
    const isExample = entries === taught.features.numbers;
    if (!isExample) expandNumbers(features, entries, row * features.scales.length * ENTRIES, expanded);
    for (let k = 0; k < fittedCount; k++) {
      const logit = dot(isExample ? values : expanded, isExample ? row * size : 0, numberWeights, k * size, size);
      logits[k] += logit;
      if (fittedCount < this.classCount) logits[1] -= logit;
    }
  }

  /** The logits of all rows, as a dense matrix. */
  scoreAll(features: Features): Float64Array {
    const { classCount } = this;
    const all = new Float64Array(features.tokens.rowCount * classCount);
    const logits = new Float64Array(classCount);
    for (let row = 0; row < features.tokens.rowCount; row++) {
      this.score(features, row, logits);
      for (let k = 0; k < classCount; k++) all[row * classCount + k] = logits[k];
    }
    return all;
  }

  /**
   * The logits, with their head starts, that each of the first `count` examples would get if it had not been taught. This is
   * approximate leave-one-out: an example has moved its own logit by its pull times the variance that the other
   * examples leave there. The weights are taken to be independent, so numbers, whose weights are not, are not allowed for.
   */
  leftOutLogits(count: number): Float64Array {
    const { classCount, fittedCount, offsets, pulls, order } = this;
    const { features, headStarts, variances } = this.taught;
    const { tokens, tokenValues, rowScales, positions, width } = features;
    const { starts, columns } = tokens;
    const logits = this.scoreAll(features);
    if (headStarts) addScaled(logits, 0, headStarts, 0, logits.length, 1);
    const curvatures = softmaxRows(logits.slice(), classCount);
    for (let at = 0; at < curvatures.length; at++)
      curvatures[at] *= ((1 - curvatures[at]) * classCount) / Math.max(1, classCount - 1);
    const ofTokens = new Float64Array(this.tokenWeights.length).fill(1 / variances.token);
    const ofPositions = new Float64Array(fittedCount * width).fill(1 / variances.position);
    const ofIntercepts = new Float64Array(fittedCount).fill(1 / variances.intercept);
    for (const row of order) {
      for (let k = 0; k < fittedCount; k++) {
        const curvature = curvatures[row * classCount + k];
        if (curvature < NEGLIGIBLE_STEP) continue;
        ofIntercepts[k] += curvature;
        for (let at = 0; at < width; at++) ofPositions[k * width + at] += curvature * positions[row * width + at] ** 2;
        for (let at = starts[row]; at < starts[row + 1]; at++)
          ofTokens[offsets[columns[at]] + k] += curvature * (tokenValues[columns[at]] * rowScales[row]) ** 2;
      }
    }
    for (let row = 0; row < count; row++) {
      for (let k = 0; k < fittedCount; k++) {
        const pull = pulls[row * classCount + k];
        if (Math.abs(pull) < NEGLIGIBLE_STEP) continue;
        const own = curvatures[row * classCount + k] < NEGLIGIBLE_STEP ? 0 : curvatures[row * classCount + k];
        let variance = 1 / (ofIntercepts[k] - own);
        for (let at = 0; at < width; at++) {
          const square = positions[row * width + at] ** 2;
          variance += square / (ofPositions[k * width + at] - own * square);
        }
        for (let at = starts[row]; at < starts[row + 1]; at++) {
          const offset = offsets[columns[at]];
          const square = (tokenValues[columns[at]] * rowScales[row]) ** 2;
          if (offset > 0) variance += square / (ofTokens[offset + k] - own * square);
        }
        logits[row * classCount + k] -= variance * pull;
        if (fittedCount < classCount) logits[row * classCount + 1] += variance * pull;
      }
    }
    return logits.subarray(0, count * classCount);
  }

  private fit(passes: number): void {
    const { order } = this;
    const { features, shares, variances, numbers, guessed = { from: 0, to: 0 } } = this.taught;
    const { size = 0, values = shares, directions = shares } = numbers ?? {};
    const ownVariances = features.lengths.map((length, example) => {
      const ofNumbers = dot(values, example * size, directions, example * size, size);
      return variances.intercept + variances.token + variances.position * length ** 2 + ofNumbers;
    });
    const dueAt = new Int32Array(ownVariances.length);
    const due = new Int32Array(order.length);
    const random = randomStream('teacher');
    for (let pass = 0; pass < passes; pass++) {
      let count = 0;
      for (let at = 0; at < order.length; at++) if (dueAt[order[at]] <= pass) due[count++] = order[at];
      shuffle(due.subarray(0, count), random);
      for (let turn = 0; turn < count; turn++) {
        const example = due[turn];
        const isGuess = example >= guessed.from && example < guessed.to;
        const moved = this.visit(example, isGuess, ownVariances[example]);
        // An example that has settled rests until the passes have doubled. A guess has a small weight, so it
        // converges in a third of the passes.
        if (isGuess) dueAt[example] = passes > 6 ? pass + 3 : 0;
        else if (moved < TEACHER.settled) dueAt[example] = 2 * pass + 1;
      }
    }
  }

  /** Takes a step for one example, and gives the most that this moved a logit. */
  private visit(example: number, isGuess: boolean, ownVariance: number): number {
    const { classCount, fittedCount, pulls, chances, rates, live } = this;
    const { features, shares, headStarts } = this.taught;
    const start = example * classCount;
    this.score(features, example, chances);
    let top = -Infinity;
    for (let k = 0; k < classCount; k++) {
      if (headStarts) chances[k] += headStarts[start + k];
      if (chances[k] > top) top = chances[k];
    }
    // A class takes no part if it neither has nor should have a chance, which is true of most when there are many.
    let liveCount = 0;
    let total = 0;
    let mass = 0;
    for (let k = 0; k < classCount; k++) {
      const lead = chances[k] - top;
      if (lead < HOPELESS && Math.abs(shares[start + k] - pulls[start + k]) < NEGLIGIBLE_STEP) continue;
      live[liveCount++] = k;
      chances[k] = lead === 0 ? 1 : Math.exp(lead);
      total += chances[k];
      mass += chances[k] * shares[start + k];
    }
    const weight = isGuess ? TEACHER.guessWeight : 1;
    const variance = weight * ownVariance;
    // Each class takes a Newton step, with an upper bound on the curvature. The steps are shifted so that they sum to 0.
    let totalStep = 0;
    let totalRate = 0;
    for (let at = 0; at < liveCount; at++) {
      const k = live[at];
      const chance = chances[k] / total;
      // The target for a guess is the row's posterior given that guess, as in EM. So an uninformative guess has no effect.
      const implied = shares[start + k] * (isGuess ? chances[k] / mass : 1) - pulls[start + k];
      const curvature = Math.min(0.5, Math.max(implied, chance)) + 1e-9;
      const damping = 1 / (1 + variance * curvature);
      rates[k] = curvature * damping;
      chances[k] = (implied - chance) * damping;
      totalStep += chances[k];
      totalRate += rates[k];
    }
    const shift = totalStep / totalRate;
    let largest = 0;
    let movedCount = 0;
    for (let at = 0; at < liveCount; at++) {
      const k = live[at];
      const step = chances[k] - shift * rates[k];
      const size = Math.abs(step);
      if (size < NEGLIGIBLE_STEP) continue;
      if (size > largest) largest = size;
      pulls[start + k] += step;
      chances[k] = weight * step;
      if (k < fittedCount) live[movedCount++] = k;
    }
    this.pull(example, live, movedCount, chances);
    return largest * variance;
  }

  /** Moves the weights of the first `count` classes in `moved` by their steps. A token's weights lie together, so they move together. */
  private pull(row: number, moved: Int32Array, count: number, steps: Float64Array): void {
    if (count === 0) return;
    const { offsets, tokenWeights } = this;
    const { features, variances, numbers } = this.taught;
    const { tokens, tokenValues, rowScales, positions, width } = features;
    const { starts, columns } = tokens;
    for (let place = 0; place < count; place++) {
      const k = moved[place];
      this.intercepts[k] += variances.intercept * steps[k];
      addScaled(this.positionWeights, k * width, positions, row * width, width, variances.position * steps[k]);
      if (numbers)
        addScaled(this.numberWeights, k * numbers.size, numbers.directions, row * numbers.size, numbers.size, steps[k]);
    }
    const byToken = variances.token * rowScales[row];
    for (let at = starts[row], end = starts[row + 1]; at < end; at++) {
      const offset = offsets[columns[at]];
      if (offset === 0) continue;
      const value = byToken * tokenValues[columns[at]];
      for (let place = 0; place < count; place++) tokenWeights[offset + moved[place]] += value * steps[moved[place]];
    }
  }
}
