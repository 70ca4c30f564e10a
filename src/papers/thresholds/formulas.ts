// Exact expected errors. Throughout, m counts the labels, u the unlabeled points, and t is the share of positives.
import { binomialMass, leastPassing } from '../../base/math/binomial.ts';
import type { Requirement } from '../requirement.ts';

/** For a continuous distribution. */
export function closureError(m: number, t: number): number {
  return (1 - (1 - t) ** (m + 1)) / (m + 1);
}

/** For every distribution. It is 1/(2m + 2) at t = 0 and t = 1, and less between. */
export function massMidpointError(m: number, t: number): number {
  return (1 - t ** (m + 1) - (1 - t) ** (m + 1) + Math.abs(1 - 2 * t) ** (m + 1)) / (2 * m + 2);
}

/** Entry j is the chance that j particular points, of the u + 1 without a label and the m with one, are all unlabeled. */
function allUnlabeledChances(m: number, u: number): number[] {
  const chances = [1];
  for (let j = 1; j <= u + 1; j++) chances.push((chances[j - 1] * (u + 2 - j)) / (m + u + 2 - j));
  return chances;
}

/** For every distribution. */
export function rankMidpointError(m: number, u: number, t: number): number {
  const points = m + u + 1;
  const chances = allUnlabeledChances(m, u);
  const [sums, evenSums] = [[0], [0]];
  for (let j = 1; j <= points; j++) {
    sums.push(sums[j - 1] + (chances[j] ?? 0));
    evenSums.push(evenSums[j - 1] + (chances[2 * j] ?? 0));
  }
  let error = 0;
  for (let positives = 0; positives <= points; positives++) {
    const negatives = points - positives;
    const given = (sums[positives] + sums[negatives] - 2 * evenSums[Math.min(positives, negatives)]) / (2 * (u + 1));
    error += binomialMass(positives, points, t) * given;
  }
  return error;
}

/** W(m, u), which bounds `rankMidpointError` for every t. It falls from 1/(m + 1) to 1/(2m + 2) as u grows. */
export function rankMidpointBound(m: number, u: number): number {
  const evenSum = allUnlabeledChances(m, u).reduce((sum, chance, j) => (j > 0 && j % 2 === 0 ? sum + chance : sum), 0);
  return 1 / (m + 1) - evenSum / (u + 1);
}

/** B(m, c): the least error of any rule in the open/closed experiment. m·B tends to (c + ½)/e^c, at most 1/√e. */
export function openClosedBayesError(m: number, c: number = 0.5): number {
  const q = c / m;
  const p = 1 - q;
  const ends = Math.max(0, 1 - q / (2 * p)) ** (m + 2);
  return p ** m * ((q * m) / (m + 1) + (p * ((m + 3) / 2 - ends)) / ((m + 1) * (m + 2)));
}

/** G(m, c): the error there of a rule that is told how many sample points hit the threshold. The paper bounds this. */
export function openClosedInformedError(m: number, c: number = 0.5): number {
  const q = c / m;
  return (1 - q) ** m * ((q * m) / (m + 1) + (1 - q) / (2 * m + 4));
}

/** The error there of the geometric midpoint. */
export function openClosedMidpointError(m: number, c: number = 0.5): number {
  const q = c / m;
  let error = (1 - q) ** m * (q / 2 + (1 - q) / (2 * m + 4));
  for (let hits = 1; hits <= m; hits++) error += (binomialMass(hits, m, q) * (1 - q)) / (2 * (m - hits + 2));
  return error;
}

/** Theorem 1: no rule that lacks the distribution has a lower worst-case error. */
export function supervisedLowerBound(m: number): number {
  return Math.max(1 / (2 * m + 4), openClosedBayesError(m) - (m + 1) / m ** 3);
}

/** Theorem 3: the geometric midpoint on c·m powers of 1/3, for even c. m times it tends to 1 as m and c grow. */
export function powersOfThirdError(m: number, c: number): number {
  const n = c * m;
  let sum = 0;
  for (let i = 1; i <= n / 2; i++) sum += (1 - i / n) ** m;
  return sum / n;
}

/** Past this, the rank midpoint's bound is within a rounding of its large-pool form. */
const LARGEST_EXACT_POOL = 100_000;

export function thresholdRequirements(epsilon: number, rows: number): Requirement[] {
  const labelsFor = (errorAt: (m: number) => number): number =>
    leastPassing(1, (m) => errorAt(m) <= epsilon * (1 + 1e-12));
  const poolBound = (m: number): number =>
    rows > LARGEST_EXACT_POOL ? (m + rows) / ((m + 2 * rows) * (m + 1)) : rankMidpointBound(m, rows);
  const promise = 'expected error ≤ ε';
  return [
    { method: 'closure', basis: 'one-inclusion bound', labels: labelsFor((m) => 1 / (m + 1)), promise },
    {
      method: 'lower bound, no unlabeled rows',
      basis: 'Theorem 1',
      labels: labelsFor(supervisedLowerBound),
      promise: 'with fewer, some distribution gives an expected error over ε',
    },
    {
      method: 'mass midpoint',
      basis: 'Theorem 2',
      labels: labelsFor((m) => 1 / (2 * m + 2)),
      promise: `${promise}, given the distribution`,
    },
    { method: 'rank-midpoint', basis: 'the bound W(m, u)', labels: labelsFor(poolBound), unlabeled: rows, promise },
    {
      method: 'bisect',
      basis: 'binary search',
      labels: Math.min(rows, 2 + Math.ceil(Math.log2(Math.max(1, rows - 1)))),
      unlabeled: rows,
      promise: 'no error on the pool',
    },
  ];
}
