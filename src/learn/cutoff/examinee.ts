// The cut-off learner, as an estimate sees it.

import { quoted } from '../../base/wording.ts';
import type { ScorePool } from '../../data/dataset/score-pool.ts';
import type { Examinee, Opinion } from '../accuracy/held-out.ts';
import { classesSeen, type LabelledAnswer } from '../learner.ts';
import type { Posterior } from './posterior.ts';

/** The accuracy is averaged over so many evenly spread rows. */
const RANKS = 500;
/** It keeps log odds finite. */
const TINY = 1e-9;

/** `posteriorOf` gives the chance of the second of the two classes. Rows with no score are left out. */
export function examineeOf(
  pool: ScorePool,
  labels: readonly LabelledAnswer[],
  posteriorOf: (labels: readonly LabelledAnswer[]) => Posterior,
): Examinee {
  const { sorted, scores, column } = pool;
  const [no, yes] = classesSeen(labels);
  const inputOf = (row: number): number => pool.countBelow(scores[row]);
  const sample = unlabelledRanks(pool, Int32Array.from(labels, ({ row }) => inputOf(row)).sort());
  function opinionsAfter(taught: readonly LabelledAnswer[], ranks: readonly number[]): Opinion[] {
    const posterior = posteriorOf(taught);
    return ranks.map((rank) => {
      const chance = posterior.chanceAt(rank);
      const doubt = Math.max(TINY, Math.min(chance, 1 - chance));
      return { label: chance > 0.5 ? yes : no, sureness: Math.log((1 - doubt) / doubt), chanceOfOther: () => 1 };
    });
  }
  return {
    labels,
    rowCount: sorted.length,
    sample,
    inputOf,
    opinionsAfter,
    opinions: () => opinionsAfter(labels, sample),
    traitsOf: (rank) => ({ facts: [], numbers: [[quoted(column), sorted[rank]]] }),
  };
}

/** `taken` ascends. A rank is that of the first row with its score. */
function unlabelledRanks(pool: ScorePool, taken: Int32Array): number[] {
  const open = pool.sorted.length - taken.length;
  const count = Math.min(RANKS, open);
  let passed = 0;
  return Array.from({ length: count }, (_, at) => {
    const place = Math.floor(((at + 0.5) * open) / count);
    while (taken[passed] <= place + passed) passed++;
    return pool.countBelow(pool.sorted[place + passed]);
  });
}
