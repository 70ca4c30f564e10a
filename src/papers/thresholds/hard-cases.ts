// Distributions on which the geometric midpoint does badly. Each function draws one sample and gives its error.
import { type Random, randomIndex } from '../../base/math/random.ts';
import { geometricMidpoint } from './predictors.ts';

/**
 * Theorem 3: uniform on 3^−e for e = 1 to n = c·m, with the smaller half positive. The midpoint calls everything below
 * the smallest negative point positive. It runs on exponents, since 3^−e underflows from e = 645 without a sign.
 */
export function powersOfThirdTrial(m: number, c: number, random: Random): number {
  const n = c * m;
  let smallestNegative = 0;
  for (let point = 0; point < m; point++) {
    const exponent = 1 + randomIndex(random, n);
    if (exponent <= n / 2) smallestNegative = Math.max(smallestNegative, exponent);
  }
  return (n / 2 - smallestNegative) / n;
}

/** Uniform on ±3^−e for e = 1 to `depth`, cut at 0. (m + 1) times the error nears 3/2. Doubles allow a depth of 600. */
export function twoSidedClusterTrial(m: number, depth: number, random: Random): number {
  const sample = Array.from({ length: m }, () => {
    const positive = random() < 0.5;
    return { x: (positive ? -1 : 1) * 3 ** -(1 + randomIndex(random, depth)), positive };
  });
  const predict = geometricMidpoint(sample, [-1, 1]);
  let wrong = 0;
  for (let exponent = 1, size = 1 / 3; exponent <= depth; exponent++, size /= 3)
    wrong += Number(!predict(-size)) + Number(predict(size));
  return wrong / (2 * depth);
}
