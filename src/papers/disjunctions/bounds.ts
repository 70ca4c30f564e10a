import { streakLength } from '../../base/math/streak.ts';
import type { Requirement } from '../requirement.ts';
import { warmUpLength } from './methods/neighbour.ts';
import { planVotes } from './methods/noisy-bisect.ts';
import { holdOutLength } from './methods/noisy-cover.ts';
import { planWarmUp } from './methods/votes.ts';

export interface DisjunctionGoal {
  readonly epsilon: number;
  readonly delta: number;
  /** n */
  readonly tokens: number;
  /** k */
  readonly nonIndicators: number;
  /** T: the components once the non-indicators are removed. */
  readonly components: number;
  /** ε0 */
  readonly rarestShare: number;
  /** ln|C(ε)|, for the hypotheses that are nearly compatible with the distribution. Default: T·ln 2, its least value. */
  readonly logHypotheses?: number;
  readonly noise?: number;
}

/** The labels that the stopping rule takes over so many hypotheses, at most. */
function testLabels(rounds: number, epsilon: number, delta: number): number {
  let labels = 0;
  for (let round = 1; round <= rounds; round++) labels += streakLength(round, epsilon, delta);
  return labels;
}

/** Theorem 1's pool, after which every hypothesis that fits it is nearly compatible with the distribution. */
export function coverPoolSize({ tokens, epsilon, delta }: DisjunctionGoal): number {
  return Math.ceil((tokens * Math.log(3) + Math.log(2 / delta)) / epsilon);
}

export function coverLabels({
  nonIndicators,
  rarestShare,
  components,
  epsilon,
  delta,
  logHypotheses,
}: DisjunctionGoal): number {
  const toChoose = Math.ceil(((logHypotheses ?? components * Math.LN2) + Math.log(2 / delta)) / epsilon);
  return Math.max(warmUpLength(nonIndicators, rarestShare, delta), toChoose);
}

/** The pool after which T ≤ log2|C(ε)|: as Lemma 1 prints it, and what is enough. */
export function componentLemmaPoolSize({ tokens, epsilon, delta }: DisjunctionGoal): {
  printed: number;
  enough: number;
} {
  return {
    printed: Math.ceil((2 * tokens ** 2 * Math.log(tokens / delta)) / epsilon),
    enough: Math.ceil((tokens * Math.log(3) + Math.log(1 / delta)) / epsilon),
  };
}

/** Theorem 2, with T for the number of positive components. */
export function neighbourLabels({ nonIndicators, rarestShare, components, epsilon, delta }: DisjunctionGoal): number {
  return warmUpLength(nonIndicators, rarestShare, delta) + testLabels(nonIndicators + components + 1, epsilon, delta);
}

/** Theorem 3. */
export function bisectLabels({ tokens, nonIndicators, components, epsilon, delta }: DisjunctionGoal): number {
  return components + nonIndicators * Math.ceil(Math.log2(tokens)) + testLabels(nonIndicators + 1, epsilon, delta);
}

export function disjunctionRequirements(goal: DisjunctionGoal): Requirement[] {
  const { tokens, epsilon, delta, noise } = goal;
  const supervised = Math.ceil((tokens * Math.LN2 + Math.log(1 / delta)) / epsilon);
  const lemma = componentLemmaPoolSize(goal);
  const bestCase = goal.logHypotheses === undefined ? '; the labels are for the best case, |C(ε)| = 2^T' : '';
  return [
    {
      method: 'no unlabeled rows',
      basis: 'Occam bound',
      labels: supervised,
      promise: 'error ≤ ε, with probability 1 − δ',
    },
    {
      method: 'cover',
      basis: 'Theorem 1',
      labels: coverLabels(goal),
      unlabeled: coverPoolSize(goal),
      promise: `error ≤ ε, with probability 1 − 2δ${bestCase}`,
    },
    {
      method: 'neighbour',
      basis: 'Theorem 2',
      labels: neighbourLabels(goal),
      unlabeled: lemma.enough,
      promise: 'stops by then with error ≤ ε, with probability 1 − 2δ',
    },
    {
      method: 'bisect',
      basis: 'Theorem 3',
      labels: bisectLabels(goal),
      unlabeled: 4 * supervised,
      promise: 'stops by then with error ≤ ε on the pool and ≤ 2ε beyond it, with probability 1 − 2δ',
    },
    {
      method: 'components',
      basis: 'Lemma 1 as printed',
      labels: 0,
      unlabeled: lemma.printed,
      promise: "T ≤ log2|C(ε)|, for which neighbour's pool is enough",
    },
    ...(noise === undefined ? [] : noisyRequirements({ ...goal, noise })),
  ];
}

/** These algorithms adapt to the labels that they see, so the figures are estimates and not bounds. */
function noisyRequirements(goal: DisjunctionGoal & { readonly noise: number }): Requirement[] {
  const { tokens, nonIndicators, components, epsilon, delta, noise } = goal;
  const warmUp = planWarmUp(tokens, goal);
  const { size } = planVotes(tokens, noise, delta);
  const votes = components + nonIndicators * (Math.ceil(Math.log2(tokens)) + 1);
  const basis = 'binomial tails';
  return [
    {
      method: 'cover, with noise',
      basis,
      labels: warmUp.length + holdOutLength(2 ** nonIndicators, goal),
      promise: `an estimate: ${warmUp.length} to mark tokens by ${warmUp.votes} votes each, and the rest to choose a cover`,
    },
    {
      method: 'neighbour, with noise',
      basis,
      labels: warmUp.length + holdOutLength(2, goal),
      promise: 'a least figure: the same marks and one test; each correction adds a batch',
    },
    {
      method: 'bisect, with noise',
      basis,
      labels: votes * size + testLabels(nonIndicators + 1, epsilon * (1 - noise), delta),
      promise: `an estimate: ${votes} votes of up to ${size} rows, and the tests; a test that noise spoils adds votes`,
    },
  ];
}
