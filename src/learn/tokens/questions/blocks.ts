// A late answer teaches little, and a fit takes longer with each. So a long run chooses its questions a block at a time.

import { refitsAround } from '../../../base/math/schedule.ts';
import { askedCount, onEarlierEvidence } from '../../earlier-evidence.ts';
import type { Evidence, RowRequest } from '../../learner.ts';
import { QUESTIONS } from '../settings.ts';

export type Choose = (evidence: Evidence, count: number) => RowRequest[];

/** How many of the `asked` questions are in the block that is open, and its length. */
function blockAround(asked: number): { since: number; size: number } {
  const { singly, blockGrowth } = QUESTIONS;
  if (asked < singly) return { since: 0, size: 1 };
  const [last, next] = refitsAround(asked - singly, { first: 0, growth: blockGrowth, leastWait: 1 });
  return { since: asked - singly - last, size: next - last };
}

/** A block follows from the answers before it, so a resumed run asks as an unbroken one does. */
export function inBlocks(choose: Choose, groupOf: (row: number) => number): Choose {
  const onEarlier = onEarlierEvidence<RowRequest[]>();
  return (evidence, count) => {
    const { since, size } = blockAround(askedCount(evidence));
    if (size <= count) return choose(evidence, count);
    const taken = new Set(evidence.answers.slice(evidence.answers.length - since).map(({ row }) => groupOf(row)));
    const block = onEarlier(evidence, since, (earlier) => choose(earlier, size));
    const open = block.filter(({ row }) => !taken.has(groupOf(row)));
    return open.length >= count ? open.slice(0, count) : choose(evidence, count);
  };
}
