import { sum } from '../../../base/math/dense.ts';
import { columnsOf, multiplySparse, type SparseRows, transpose } from '../../../base/math/sparse.ts';
import { RULE } from '../settings.ts';
import { pointPrices } from './point-prices.ts';
import type { TrainingRows } from './training-rows.ts';

/** Points have one digit, so that a rule is easy to read. */
const MOST_FITTED_POINTS = 9;

/** The points that one class gives to one token. */
export interface CardEntry {
  readonly token: number;
  readonly owner: number;
  points: number;
  /** Set if a hint asks for the entry, which then keeps a point whatever it gains. */
  readonly hinted?: boolean;
}

/** A rule in the making, with its log loss on the training rows. Gains are falls in that loss, in nats. */
export class Scorecard {
  /** The classes' intercepts are in points, and are rounded only at the end. */
  readonly starts: Float64Array;
  private readonly rowCount: number;
  private readonly classCount: number;
  private readonly rowsOfToken: SparseRows;
  private readonly weights: Float64Array;
  /** Class by class: each row's weight times its target, and the exponential of its logit. */
  private readonly wanted: Float64Array[];
  private readonly odds: Float64Array[];
  private readonly totalOdds: Float64Array;
  private readonly prices: Float64Array[];

  constructor(
    private readonly training: TrainingRows,
    pointPrice: number,
  ) {
    const { rows, weights, targets, classes } = training;
    this.rowCount = rows.rowCount;
    this.classCount = classes.length;
    this.rowsOfToken = transpose(rows);
    this.weights = weights;
    this.starts = new Float64Array(classes.length);
    this.wanted = classes.map((_, k) => weights.map((weight, row) => weight * targets[row * classes.length + k]));
    this.odds = classes.map((_, k) =>
      weights.map((_, row) => Math.exp(RULE.logitsPerPoint * training.pinnedPoints[row * classes.length + k])),
    );
    this.totalOdds = weights.map((_, row) => this.odds.reduce((total, odds) => total + odds[row], 0));
    this.prices = pointPrices(training, this.rowsOfToken, this.wanted, pointPrice);
  }

  /** The share of the rows that the teacher expects the rule to get wrong. */
  expectedError(): number {
    const [{ odds, classCount }, weights] = [this, this.training.realWeights];
    let errors = 0;
    for (let row = 0; row < this.rowCount; row++) {
      let winner = 0;
      for (let k = 1; k < classCount; k++) if (odds[k][row] > odds[winner][row]) winner = k;
      errors += weights[row] * (1 - this.training.beliefs[row * classCount + winner]);
    }
    return errors / sum(weights);
  }

  /** A row is decided by the entry that gives its winning class the most points, and of equal ones by the commonest. */
  rowsDecidedBy(entries: readonly CardEntry[]): Map<CardEntry, number> {
    const [{ odds, rowsOfToken }, weights] = [this, this.training.realWeights];
    const rowsOf = ({ token }: CardEntry): Int32Array => columnsOf(rowsOfToken, token);
    const [isTaken, decided] = [new Uint8Array(this.rowCount), new Map<CardEntry, number>()];
    for (const entry of entries.toSorted((a, b) => b.points - a.points || rowsOf(b).length - rowsOf(a).length)) {
      for (const row of rowsOf(entry)) {
        if (isTaken[row] || odds.some((ofClass) => ofClass[row] > odds[entry.owner][row])) continue;
        isTaken[row] = 1;
        decided.set(entry, (decided.get(entry) ?? 0) + weights[row]);
      }
    }
    return decided;
  }

  /** The exact gain of giving an entry other points. */
  gain({ token, owner, points }: CardEntry, newPoints: number): number {
    const { weights, totalOdds } = this;
    const { starts, columns } = this.rowsOfToken;
    const odds = this.odds[owner];
    const wanted = this.wanted[owner];
    const shift = (newPoints - points) * RULE.logitsPerPoint;
    const growth = Math.expm1(shift);
    let gain = this.prices[owner][token] * (points ** 2 - newPoints ** 2);
    for (let at = starts[token]; at < starts[token + 1]; at++) {
      const row = columns[at];
      gain += shift * wanted[row] - weights[row] * Math.log(1 + (growth * odds[row]) / totalOdds[row]);
    }
    return gain;
  }

  /** The best points for an entry, and their gain. The loss is convex, so single steps find them. */
  bestPoints(entry: CardEntry): { points: number; gain: number } {
    let { points } = entry;
    let gain = 0;
    for (const step of [1, -1]) {
      while (points + step >= (entry.hinted ? 1 : 0) && points + step <= MOST_FITTED_POINTS) {
        const next = this.gain(entry, points + step);
        if (next <= gain) break;
        points += step;
        gain = next;
      }
      if (gain > 0) break;
    }
    return { points, gain };
  }

  setPoints(entry: CardEntry, points: number): void {
    if (points === entry.points) return;
    const { starts, columns } = this.rowsOfToken;
    const odds = this.odds[entry.owner];
    const factor = Math.exp((points - entry.points) * RULE.logitsPerPoint);
    entry.points = points;
    for (let at = starts[entry.token]; at < starts[entry.token + 1]; at++) {
      const row = columns[at];
      const before = odds[row];
      odds[row] *= factor;
      this.totalOdds[row] = odds[row] + Math.max(0, this.totalOdds[row] - before);
    }
  }

  /** One bounded Newton step on each class's start. */
  refitStarts(): void {
    const { weights, totalOdds, rowCount } = this;
    this.odds.forEach((odds, owner) => {
      let slope = sum(this.wanted[owner]);
      let curvature = 1e-9;
      for (let row = 0; row < rowCount; row++) {
        const chance = odds[row] / totalOdds[row];
        slope -= weights[row] * chance;
        curvature += weights[row] * chance * (1 - chance);
      }
      const shift = Math.max(-1, Math.min(1, slope / curvature));
      const factor = Math.exp(shift);
      this.starts[owner] += shift / RULE.logitsPerPoint;
      for (let row = 0; row < rowCount; row++) {
        const before = odds[row];
        odds[row] *= factor;
        totalOdds[row] = odds[row] + Math.max(0, totalOdds[row] - before);
      }
    });
    // Summed afresh, since rounding errors build up in the running totals.
    totalOdds.fill(0);
    for (const odds of this.odds) for (let row = 0; row < rowCount; row++) totalOdds[row] += odds[row];
  }

  /** For each token, the class that seems to gain most from listing it, and an estimate of the gain. */
  prospects(): { owners: Int32Array; gains: Float64Array } {
    const { weights, totalOdds, rowCount, rowsOfToken } = this;
    const owners = new Int32Array(rowsOfToken.rowCount);
    const gains = new Float64Array(rowsOfToken.rowCount);
    const ofRows = new Float64Array(rowCount * 2);
    for (let owner = 0; owner < this.classCount; owner++) {
      const odds = this.odds[owner];
      const wanted = this.wanted[owner];
      for (let row = 0; row < rowCount; row++) {
        const chance = odds[row] / totalOdds[row];
        ofRows[2 * row] = wanted[row] - weights[row] * chance;
        ofRows[2 * row + 1] = weights[row] * chance * (1 - chance);
      }
      const ofTokens = multiplySparse(rowsOfToken, ofRows, 2);
      for (let token = 0; token < gains.length; token++) {
        const slope = ofTokens[2 * token];
        const price = this.prices[owner][token];
        if (slope * MOST_FITTED_POINTS <= gains[token] || price === Infinity) continue;
        // The curvature is taken to grow with the shift, as it does for a class that is still unlikely.
        const curvature = ofTokens[2 * token + 1] + price;
        const gain = (slope + curvature) * Math.log(1 + slope / curvature) - slope;
        if (gain <= gains[token]) continue;
        gains[token] = gain;
        owners[token] = owner;
      }
    }
    return { owners, gains };
  }
}
