// A late answer teaches little, and a fit takes longer with each. So a long run chooses its questions a block at a time.

import { refitsAround } from '../../../base/math/schedule.ts';
import type { Evidence, RowRequest } from '../../learner.ts';
import { QUESTIONS } from '../settings.ts';

export type Choose = (evidence: Evidence, count: number) => RowRequest[];

/** The count of questions at which the block around `asked` begins, and its length. */
function blockAround(asked: number): { start: number; size: number } {
  const { singly, blockGrowth } = QUESTIONS;
  if (asked < singly) return { start: asked, size: 1 };
  const [last, next] = refitsAround(asked - singly, { first: 0, growth: blockGrowth, leastWait: 1 });
  return { start: singly + last, size: next - last };
}

/** A block follows from the answers before it, so a resumed run asks as an unbroken one does. */
export function inBlocks(choose: Choose, groupOf: (row: number) => number): Choose {
  let kept: { key: string; guesses: Evidence['guesses']; requests: RowRequest[] } | undefined;
  return (evidence, count) => {
    const { answers, guesses, descriptions = [], ...rest } = evidence;
    const given = answers.filter(({ reason }) => reason === 'given').length;
    const { start, size } = blockAround(answers.length - given);
    if (size <= count) return choose(evidence, count);
    const before = answers.slice(0, given + start);
    const key = JSON.stringify([before, [...descriptions], rest]);
    if (kept?.key !== key || kept.guesses !== guesses)
      kept = { key, guesses, requests: choose({ ...evidence, answers: before }, size) };
    const since = new Set(answers.slice(before.length).map(({ row }) => groupOf(row)));
    const open = kept.requests.filter(({ row }) => !since.has(groupOf(row)));
    return open.length >= count ? open.slice(0, count) : choose(evidence, count);
  };
}
