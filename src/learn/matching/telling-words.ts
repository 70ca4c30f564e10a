// How far a word tells which thing a record is about. "Neurosurgery" may be as rare as "Purdue", but the records that
// hold it have little else in common.

import type { RecordTerms } from '../../data/records/record-terms.ts';

/** For each word, so many pairs of the records that hold it are compared. */
const SAMPLED = 30;

/** For each word, from 0 to 1: mostly how alike the other words are of two records that hold it, and partly its rarity. */
export function tellingWords(recordTerms: RecordTerms, onGroup: (group: number) => void): Float32Array {
  const { starts, terms, rarities, width, groupCount } = recordTerms;
  const likeness = new Float32Array(rarities.length);
  const counts = new Int32Array(rarities.length);
  /** For each word, the last group that held it. */
  const holders = new Int32Array(rarities.length).fill(-1);
  const totals = new Float32Array(groupCount);
  const eachWord = (group: number, visit: (word: number) => void): void => {
    for (let cell = group * width; cell < (group + 1) * width; cell++) {
      for (let at = starts[2 * cell]; at < starts[2 * cell + 1]; at++) visit(terms[at]);
    }
  };
  for (let group = 0; group < groupCount; group++) {
    onGroup(group);
    const earlier: [word: number, holder: number][] = [];
    eachWord(group, (word) => {
      totals[group] += rarities[word] ** 2;
      if (holders[word] >= 0 && holders[word] < group && counts[word] < SAMPLED) earlier.push([word, holders[word]]);
      holders[word] = group;
    });
    for (const [word, holder] of earlier) {
      let shared = 0;
      eachWord(holder, (other) => {
        if (other !== word && holders[other] === group) shared += rarities[other] ** 2;
      });
      const own = rarities[word] ** 2;
      if (shared > 0) likeness[word] += Math.min(1, shared / Math.sqrt((totals[group] - own) * (totals[holder] - own)));
      counts[word]++;
    }
  }
  const unique = Math.log(groupCount + 20);
  return likeness.map(
    (total, word) => Math.sqrt((total + 0.1) / (counts[word] + 1)) * (rarities[word] / unique) ** 0.25,
  );
}
