import { firstWhere } from './order.ts';

const EXACT_BELOW = 256;
const LOG_FACTORIALS = new Float64Array(EXACT_BELOW);
for (let n = 2; n < EXACT_BELOW; n++) LOG_FACTORIALS[n] = LOG_FACTORIALS[n - 1] + Math.log(n);

/** From the table, or from Stirling's series, whose next term is below 1e-15 there. */
function logFactorial(n: number): number {
  if (n < EXACT_BELOW) return LOG_FACTORIALS[n];
  return n * Math.log(n) - n + Math.log(2 * Math.PI * n) / 2 + 1 / (12 * n) - 1 / (360 * n ** 3);
}

function logChoose(n: number, k: number): number {
  return logFactorial(n) - logFactorial(k) - logFactorial(n - k);
}

/** P(X = successes) for X binomial. */
export function binomialMass(successes: number, trials: number, p: number): number {
  const failures = trials - successes;
  if (successes < 0 || failures < 0) return 0;
  const logOdds = (successes && successes * Math.log(p)) + (failures && failures * Math.log1p(-p));
  return Math.exp(logChoose(trials, successes) + logOdds);
}

/** P(X ≤ successes). The smaller tail is summed outward from its largest term, so far tails keep their precision. */
export function binomialAtMost(successes: number, trials: number, p: number): number {
  if (successes < 0) return 0;
  if (successes >= trials) return 1;
  if (successes > trials * p) return 1 - binomialAtMost(trials - successes - 1, trials, 1 - p);
  let sum = 0;
  let term = binomialMass(successes, trials, p);
  for (let count = successes; count >= 0 && term > sum * Number.EPSILON; count--) {
    sum += term;
    term *= (count * (1 - p)) / ((trials - count + 1) * p);
  }
  return sum;
}

/** P(X ≥ successes). */
export function binomialAtLeast(successes: number, trials: number, p: number): number {
  return binomialAtMost(trials - successes, trials, 1 - p);
}

/** The least whole number from `start` on that passes a test which, once passed, stays passed. */
export function leastPassing(start: number, passes: (count: number) => boolean): number {
  let span = 1;
  while (!passes(start + span)) {
    if (span > Number.MAX_SAFE_INTEGER / 4) return Infinity;
    span *= 2;
  }
  return start + firstWhere(span, (offset) => passes(start + offset));
}

const RANGE_STEPS = 10_000;

/** Clopper and Pearson's bounds on a chance, rounded outward. Each is wrong with a chance of at most `doubt`. */
export function exactRange(successes: number, trials: number, doubt: number): [lower: number, upper: number] {
  const upperFor = (count: number): number =>
    firstWhere(RANGE_STEPS, (step) => binomialAtMost(count, trials, step / RANGE_STEPS) <= doubt) / RANGE_STEPS;
  return [1 - upperFor(trials - successes), upperFor(successes)];
}
