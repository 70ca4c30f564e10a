// A hard row looks much like a slip, and the more labels there are, the more such rows there are. So the list of doubts is
// cut by how many right labels it is expected to hold, and it is long only where many labels are plainly wrong.

import type { DoubtedLabel } from './learner.ts';

/** A label with the learner's chance that it is a slip. That is good for ranking, and too rough to show. */
export interface Suspect extends DoubtedLabel {
  readonly chance: number;
}

const DOUBTS = {
  leastChance: 0.1,
  /** The right labels that the list may be expected to hold: so many, and this share of its length. */
  right: 1.25,
  rightShare: 0.1,
  /** Among more labels than this, some hard rows pass for sure slips, so the fixed part of that allowance shrinks. */
  labels: 100,
};

/** The most doubtful first. */
export function doubtsAmong(suspects: readonly Suspect[], labelCount: number): DoubtedLabel[] {
  const ranked = suspects.filter(({ chance }) => chance > DOUBTS.leastChance).sort((a, b) => b.chance - a.chance);
  const doubts: DoubtedLabel[] = [];
  const allowance = DOUBTS.right * Math.min(1, DOUBTS.labels / labelCount);
  let right = 0;
  for (const { chance, ...doubt } of ranked) {
    right += 1 - chance;
    if (right > allowance + DOUBTS.rightShare * (doubts.length + 1)) break;
    doubts.push(doubt);
  }
  return doubts;
}
