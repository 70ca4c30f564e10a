import type { Attempt } from '../certify/audit/attempt.ts';
import type { CandidateSequence } from '../certify/audit/candidate-sequence.ts';
import { PLANNING } from '../certify/planning/settings.ts';
import type { Entry } from '../data/journal/answer-log.ts';

/** An attempt as it stood after some of its questions. */
export interface Check {
  readonly entries: readonly Entry[];
  readonly sequence: CandidateSequence;
}

/**
 * Keeps what `judge` makes of an attempt's last check. What is shown of an open attempt rests on that alone, and so neither
 * gives the latest prediction away nor changes at a restart. `since` is the number of questions after the check.
 */
export function atLastCheck<Value>(
  judge: (attempt: Attempt, check: Check, since: number) => Value,
): (attempt: Attempt) => Value {
  const kept = new WeakMap<Attempt, { readonly at: number; readonly value: Value }>();
  return (attempt) => {
    const own = attempt.ownEntries;
    const since = own.length % PLANNING.checkEvery;
    const at = own.length - since;
    const known = kept.get(attempt);
    if (known?.at === at) return known.value;
    const value = judge(attempt, { entries: own.slice(0, at), sequence: attempt.sequenceAfter(at) }, since);
    kept.set(attempt, { at, value });
    return value;
  };
}
