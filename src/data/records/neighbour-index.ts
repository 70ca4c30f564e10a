// Finds the records that are most like one, at a cost that does not grow with the table.

import { scramble } from '../../base/math/hash.ts';
import { IntList } from '../../base/math/int-list.ts';
import type { RecordTerms } from './record-terms.ts';

/** A commoner key lists only so many of its groups. */
const LONGEST_LIST = 3000;
const POSTINGS_PER_RESULT = 20;

export interface Neighbour {
  readonly group: number;
  readonly similarity: number;
}

/** An inverted index of the groups from `from` up to `to`. Its keys are the terms, and pairs of adjacent words. */
export class NeighbourIndex {
  private readonly starts: Int32Array;
  private readonly postings: Int32Array;
  private readonly pairSlots: number;
  private readonly votes: Uint16Array;
  private readonly levels = new Int32Array(512);
  private readonly recent = new Int32Array(0x1000);
  private readonly keys = new IntList();
  private readonly voted = new IntList();
  private readonly order = new IntList();

  constructor(
    private readonly terms: RecordTerms,
    from: number,
    to: number,
    onGroup: (group: number) => void,
  ) {
    this.pairSlots = 1 + Math.ceil(terms.terms.length / 4);
    const keyCount = terms.rarities.length + this.pairSlots;
    const starts = new Int32Array(keyCount + 1);
    const eachPosting = (visit: (key: number, group: number) => void): void => {
      for (let group = from; group < to; group++) {
        onGroup(group);
        const { items, length } = this.keysOf(group);
        for (let at = 0; at < length; at++) visit(items[at], group);
      }
    };
    eachPosting((key) => starts[key + 1]++);
    for (let key = 0; key < keyCount; key++) starts[key + 1] = starts[key] + Math.min(LONGEST_LIST, starts[key + 1]);
    const [postings, filled] = [new Int32Array(starts[keyCount]), starts.slice()];
    eachPosting((key, group) => {
      if (filled[key] < starts[key + 1]) postings[filled[key]++] = group;
    });
    this.starts = starts;
    this.postings = postings;
    this.votes = new Uint16Array(to);
  }

  /** Up to `count` groups, nearest first. The rarest keys vote, and those with the most votes are measured exactly. */
  search(group: number, count: number): Neighbour[] {
    const { starts, postings, votes, voted, order, terms } = this;
    const { items: keys, length } = this.keysOf(group);
    const ranked = order.reserve(length).subarray(0, length);
    for (let at = 0; at < length; at++) ranked[at] = ((starts[keys[at] + 1] - starts[keys[at]]) << 16) | at;
    ranked.sort();
    const budget = POSTINGS_PER_RESULT * Math.max(20, count);
    const seen = voted.reserve(2 * budget);
    let seenCount = 0;
    for (let rank = 0, left = budget; rank < length && left > 0; rank++) {
      const key = keys[ranked[rank] & 0xffff];
      const size = ranked[rank] >> 16;
      const vote = Math.ceil(2 * Math.log(1 + terms.groupCount / size));
      for (let at = starts[key], end = at + Math.min(size, budget); at < end; at++) {
        const other = postings[at];
        if (votes[other] === 0) seen[seenCount++] = other;
        votes[other] += vote;
      }
      left -= size;
    }
    const found: Neighbour[] = [];
    for (const other of this.mostVoted(seenCount, count + 1)) {
      const similarity = other === group ? 0 : terms.similarity(group, other);
      if (similarity > 0) found.push({ group: other, similarity });
    }
    return found.sort((a, b) => b.similarity - a.similarity || a.group - b.group).slice(0, count);
  }

  /** It clears the votes. A histogram finds the cut, where a sort would cost more than the voting. */
  private mostVoted(seenCount: number, count: number): number[] {
    const { votes, levels } = this;
    const seen = this.voted.items;
    const ranks = this.order.reserve(seenCount);
    levels.fill(0);
    for (let at = 0; at < seenCount; at++) {
      const total = votes[seen[at]];
      votes[seen[at]] = 0;
      ranks[at] = (levels.length * total) / (total + 80);
      levels[ranks[at]]++;
    }
    let [cut, room] = [levels.length - 1, count];
    while (cut > 0 && levels[cut] < room) room -= levels[cut--];
    const best: number[] = [];
    for (let at = 0; at < seenCount; at++)
      if (ranks[at] > cut || (ranks[at] === cut && room-- > 0)) best.push(seen[at]);
    return best;
  }

  /** In a large table every word of a record may be common, while a pair of them is rare. */
  private keysOf(group: number): IntList {
    const { starts, terms, width, rarities, scales } = this.terms;
    const { keys, recent } = this;
    keys.length = 0;
    // A key that several columns hold would use up the budget, so the small table of recent keys drops most repeats.
    const add = (key: number): void => {
      if (recent[key & 0xfff] === key + 1 || keys.length === 0xffff) return;
      recent[key & 0xfff] = key + 1;
      keys.push(key);
    };
    for (let cell = group * width, last = 0; cell < (group + 1) * width; cell++) {
      const end = starts[2 * cell] + scales[cell] * (starts[2 * cell + 2] - starts[2 * cell]);
      for (let at = starts[2 * cell]; at < end; at++) {
        add(terms[at]);
        if (at >= starts[2 * cell + 1]) continue;
        const word = scramble(terms[at] + 1);
        if (last !== 0) add(rarities.length + (((word + last) >>> 1) % this.pairSlots));
        last = word;
      }
    }
    for (let at = 0; at < keys.length; at++) recent[keys.items[at] & 0xfff] = 0;
    return keys;
  }
}
