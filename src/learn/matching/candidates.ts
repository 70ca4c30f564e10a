// The pairs of groups that are worth scoring, and the part of them from which the learner learns.

import { IntList } from '../../base/math/int-list.ts';
import { firstWhere } from '../../base/math/order.ts';
import { UnionFind } from '../../base/math/union-find.ts';
import { progressOf, type RecordPool } from '../../data/records/record-pool.ts';

/** Pair `at` is of groups `firsts[at]` and `seconds[at]`, the lower first. The pairs are in ascending order. */
export interface Pairs {
  readonly firsts: Int32Array;
  readonly seconds: Int32Array;
}

export interface Candidates extends Pairs {
  /** Sets of groups that chains of nearest neighbours join, each named by its least member. */
  readonly families: Int32Array;
}

const SEARCHED = 14;
const KEPT = 10;
const ALWAYS_KEPT = 2;
/** A neighbour that is so much further than the nearest is seldom a match, and seldom the only link to one. */
const LEAST_SHARE_OF_BEST = 0.4;
/** Most records' neighbours are a crowd of strangers, so one must stand out from the last that is kept, or be this near. */
const STANDS_OUT = 1.2;
const NEAR = 0.45;

export function findCandidates(pool: RecordPool, onProgress?: (sentence: string) => void): Candidates {
  const { groupCount, twins } = pool;
  const [keys, families] = [new IntList(), new UnionFind(groupCount)];
  const report = progressOf(onProgress, 'Finding similar records', groupCount);
  for (let group = 0; group < groupCount; group++) {
    report(group);
    const found = pool.neighboursOf(group, SEARCHED);
    families.join(group, found[0]?.group ?? group);
    const [best, crowd] = [found[0]?.similarity ?? 0, found[KEPT - 1]?.similarity ?? 0];
    const least = Math.max(LEAST_SHARE_OF_BEST * best, Math.min(STANDS_OUT * crowd, NEAR));
    found.forEach(({ group: other, similarity }, rank) => {
      if (rank >= ALWAYS_KEPT && (rank >= KEPT || similarity < least)) return;
      keys.push(Math.min(group, other));
      keys.push(Math.max(group, other));
    });
  }
  for (const group of twins.flat()) keys.push(group);
  onProgress?.('Sorting pairs.');
  return { ...distinctPairs(keys.view(), groupCount), families: families.roots() };
}

/** Sorts the pairs, so that those of one group come together. */
function distinctPairs(ends: Int32Array, groupCount: number): Pairs {
  const keys = new Float64Array(ends.length / 2).map((_, at) => ends[2 * at] * groupCount + ends[2 * at + 1]).sort();
  let count = 0;
  for (let at = 0; at < keys.length; at++) if (at === 0 || keys[at] !== keys[count - 1]) keys[count++] = keys[at];
  return {
    firsts: new Int32Array(count).map((_, at) => keys[at] / groupCount),
    seconds: new Int32Array(count).map((_, at) => keys[at] % groupCount),
  };
}

export function placeOf({ firsts, seconds }: Pairs, one: number, other: number): number | undefined {
  const at = firstWhere(firsts.length, (at) => firsts[at] > one || (firsts[at] === one && seconds[at] >= other));
  return firsts[at] === one && seconds[at] === other ? at : undefined;
}

/** At most `count` pairs: all those of some families. Groups are numbered by a hash, so the lowest are a random sample. */
export function workingPairs(candidates: Candidates, count: number): Pairs {
  const { firsts, seconds, families } = candidates;
  if (firsts.length <= count) return candidates;
  const keys = firsts.map((first, at) => Math.min(families[first], families[seconds[at]]));
  const last = keys.toSorted()[count];
  const kept = new IntList();
  for (let at = 0; at < keys.length && kept.length < count; at++) if (keys[at] <= last) kept.push(at);
  return { firsts: kept.view().map((at) => firsts[at]), seconds: kept.view().map((at) => seconds[at]) };
}
