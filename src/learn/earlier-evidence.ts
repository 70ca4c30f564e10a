// A learner that refits only now and then must still be a function of its evidence, or a resumed run would ask otherwise.

import type { Evidence } from './learner.ts';

export const askedCount = ({ answers }: Evidence): number => answers.filter(({ reason }) => reason !== 'given').length;

type OnEarlier<Value> = (evidence: Evidence, since: number, work: (earlier: Evidence) => Value) => Value;

/** Does some work on the evidence less its last `since` answers, and keeps the value while that part stays the same. */
export function onEarlierEvidence<Value>(): OnEarlier<Value> {
  let kept: { key: string; guesses: Evidence['guesses']; value: Value } | undefined;
  return (evidence, since, work) => {
    const earlier = { ...evidence, answers: evidence.answers.slice(0, evidence.answers.length - since) };
    const { guesses, descriptions = [], ...rest } = earlier;
    const key = JSON.stringify([[...descriptions], rest]);
    if (kept?.key !== key || kept.guesses !== guesses) kept = { key, guesses, value: work(earlier) };
    return kept.value;
  };
}
