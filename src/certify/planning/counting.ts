// How a count spends its answers. It affects the width of the ranges, and never whether they hold.

import type { Review } from './review.ts';
import { PLANNING } from './settings.ts';
import { weigher } from './weights.ts';

/** The answers that go on learning, of about so many in all. Guesses alone need only enough to show what they are worth. */
export function answersToLearn(total: number, has: { readonly input: boolean; readonly guesses: boolean }): number {
  const most = has.input ? Infinity : has.guesses ? PLANNING.firstReview : 0;
  return Math.min(most, Math.floor(PLANNING.learningShare * total));
}

/** Drawing in proportion to the root of the chance of a miss gives the least variance. */
export function countingWeights({ risks, answered }: Review): (row: number) => number {
  const accuracy = { metric: 'accuracy' } as const;
  const sample = risks.profile(accuracy, answered).risks;
  const mean = sample.reduce((total, { miss }) => total + miss / sample.length, 0);
  const weightFor = weigher({ unit: PLANNING.countingUnit * mean || Infinity, power: 1 / 2 });
  return (row) => weightFor(risks.riskOf(accuracy, row).miss);
}
