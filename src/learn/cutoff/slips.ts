import type { ScorePool } from '../../data/dataset/score-pool.ts';
import { doubtsAmong } from '../doubts.ts';
import type { DoubtedLabel, LabelledAnswer } from '../learner.ts';
import type { Posterior } from './posterior.ts';

/** The share of slips may be up to what both ends of the scale show together, with so many more that they may have missed. */
const UNSEEN_SLIPS = 6;
const HIGHEST_RATE = 0.08;
/** A score that is weak at one end is taken to be weak everywhere, by this share of it. */
const WEAKNESS = 0.5;
/** Where the other class has more than this share, a row is a close call. */
const CLOSE_CALL = 0.3;
/** The posterior is read at so many ranks at most. */
const RANKS = 20_000;

/** Of the labels that the rule contradicts, those that slips explain better than the overlap of the classes does. */
export function doubtedLabels(
  pool: ScorePool,
  posterior: Posterior,
  labels: readonly LabelledAnswer[],
  [yes, no]: readonly string[],
  saysYes: (rank: number) => boolean,
): DoubtedLabel[] {
  const [size, known] = [pool.sorted.length, [] as number[]];
  function straysAt(rank: number): number {
    const at = Math.floor(rank / Math.ceil(size / RANKS));
    known[at] ??= posterior.chanceAt(rank);
    return Math.abs(Number(saysYes(rank)) - known[at]);
  }
  const ends = [straysAt(0), straysAt(size - 1)];
  const rate = Math.min(HIGHEST_RATE, ends[0] + ends[1] + UNSEEN_SLIPS / labels.length);
  // Slips are as common at one end as at the other, so a difference between the ends is the score's own fault.
  const leastStrays = WEAKNESS * Math.abs(ends[0] - ends[1]);
  return doubtsAmong(
    labels.flatMap(({ row, label }) => {
      const rank = pool.countBelow(pool.scores[row]);
      if ((label === yes) === saysYes(rank) || straysAt(rank) > CLOSE_CALL) return [];
      const slips = rate * (1 - straysAt(rank));
      return { row, likelier: label === yes ? no : yes, chance: slips / Math.max(straysAt(rank), slips + leastStrays) };
    }),
    labels.length,
  );
}
