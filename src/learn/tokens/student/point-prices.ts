import { sum } from '../../../base/math/dense.ts';
import { columnsOf, multiplySparse, type SparseRows } from '../../../base/math/sparse.ts';
import { NUMBERS } from '../settings.ts';
import type { TrainingRows } from './training-rows.ts';

/**
 * A price is the L2 penalty on a token's points for a class, in nats. It is larger the less the token says for
 * the class on its own. It is infinite if a word says nothing, or if every labelled row that holds it is of another
 * class.
 */
export function pointPrices(
  training: TrainingRows,
  rowsOfToken: SparseRows,
  wanted: Float64Array[],
  price: number,
): Float64Array[] {
  const { rows, weights, targets, labelledCount, given } = training;
  const total = sum(weights);
  const holding = multiplySparse(rowsOfToken, weights, 1);
  return wanted.map((ofClass, owner) => {
    const share = (sum(ofClass) + 0.5) / (total + 1);
    const prices = multiplySparse(rowsOfToken, ofClass, 1).map((mass, token) => {
      const evidence = Math.log(((mass + share) / (holding[token] - mass + 1 - share)) * (1 / share - 1));
      const counted = training.isThreshold(token) ? Math.max(NUMBERS.leastEvidence, evidence) : evidence;
      return counted > 0 ? (price * total) / counted ** 2 : Infinity;
    });
    const isWitnessed = new Map<number, boolean>();
    for (let row = 0; row < labelledCount; row++) {
      const isOfClass = targets[row * wanted.length + owner] >= 1 / wanted.length;
      for (const token of columnsOf(rows, row)) isWitnessed.set(token, isOfClass || (isWitnessed.get(token) ?? false));
    }
    for (const [token, isSo] of isWitnessed) if (!isSo) prices[token] = Infinity;
    for (const [token, hinted] of given)
      prices[token] = hinted === owner ? Math.min(prices[token], price * total) : Infinity;
    return prices;
  });
}
