// Average linkage: again and again, joins the two clusters whose pairs score best on average.

import { PairTable } from '../../base/math/pair-table.ts';
import type { Pairs } from './candidates.ts';
import type { Score } from './comparisons.ts';

/** Two clusters are compared through so many members of each, whether or not those pairs are candidates. */
const SAMPLED = 12;
const SURE = 6;

export interface Join {
  /** The candidate pair that brought the two clusters together. */
  readonly ends: readonly [number, number];
  /** Some groups of each. */
  readonly samples: readonly [readonly number[], readonly number[]];
  /** The pairs of rows that it joins. */
  readonly pairCount: number;
  /** Their mean log odds. */
  readonly height: number;
  /** The log of the two clusters' mean number of groups. */
  readonly size: number;
}

export class JoinTree {
  /** In order, which is nearly that of falling height. */
  readonly joins: Join[] = [];
  /** A forest whose paths are short because the smaller cluster goes under the larger. */
  private readonly parents: Int32Array;
  /** For each group that has a parent, the join that gave it one. */
  private readonly joinedBy: Int32Array;

  /** `sizes` gives each group's rows, and is used up. */
  constructor(
    pairs: Pairs,
    scores: Float32Array,
    score: Score,
    sizes: Int32Array,
    floor: number,
    onStep?: (done: number) => void,
  ) {
    const parents = sizes.map((_, group) => group);
    const joinedBy = new Int32Array(sizes.length).fill(2 ** 31 - 1);
    // A cluster's name changes whenever it grows, so that no two clusters are compared twice.
    const counts = sizes.map(() => 1);
    const names = parents.slice();
    const [samples, compared, queue] = [new Map<number, number[]>(), new PairTable(), new Queue(scores, floor)];
    const comparedBy: number[] = [];
    const rootOf = (group: number): number => (parents[group] === group ? group : rootOf(parents[group]));
    for (let pair = queue.pop(), steps = 0; pair !== undefined; pair = queue.pop()) {
      onStep?.(steps++);
      const [one, other] = [rootOf(pairs.firsts[pair]), rootOf(pairs.seconds[pair])];
      if (one === other) continue;
      const [these, those] = [samples.get(one) ?? [one], samples.get(other) ?? [other]];
      if (these.length + those.length > 2) {
        const place = compared.add(Math.min(names[one], names[other]), Math.max(names[one], names[other]));
        if (place === comparedBy.length) {
          comparedBy.push(pair);
          queue.push(pair, linkage(these, those, score));
          continue;
        }
        if (comparedBy[place] !== pair) continue;
      }
      const [small, large] = sizes[one] < sizes[other] ? [one, other] : [other, one];
      parents[small] = large;
      joinedBy[small] = this.joins.length;
      names[large] = sizes.length + this.joins.length;
      this.joins.push({
        ends: [pairs.firsts[pair], pairs.seconds[pair]],
        samples: [these, those],
        pairCount: sizes[one] * sizes[other],
        size: Math.log((counts[one] + counts[other]) / 2),
        height: queue.keys[pair],
      });
      sizes[large] += sizes[small];
      counts[large] += counts[small];
      samples.delete(small);
      // Groups are numbered by a hash, so the lowest are a random sample.
      samples.set(large, [...these, ...those].sort((a, b) => a - b).slice(0, SAMPLED));
    }
    this.parents = parents;
    this.joinedBy = joinedBy;
  }

  /** The join that first put two different groups in one cluster, if any did. */
  joinOf(first: number, second: number): Join | undefined {
    const { parents, joinedBy } = this;
    let [one, other, last] = [first, second, 0];
    while (one !== other) {
      if (joinedBy[one] > joinedBy[other]) [one, other] = [other, one];
      if (parents[one] === one) return undefined;
      last = joinedBy[one];
      one = parents[one];
    }
    return this.joins[last];
  }
}

/** The mean is of the square roots of the odds. A plain mean of log odds lets a few odd spellings split a cluster. */
function linkage(these: readonly number[], those: readonly number[], score: Score): number {
  let total = 0;
  const count = Math.max(these.length, those.length);
  for (let at = 0; at < count; at++)
    total += Math.exp(Math.min(SURE, score(these[at % these.length], those[at % those.length])) / 2);
  return 2 * Math.log(total / count);
}

/** A heap of the pairs whose keys reach a floor, the highest first. */
class Queue {
  readonly keys: Float32Array;
  private readonly heap: number[] = [];

  constructor(
    scores: Float32Array,
    private readonly floor: number,
  ) {
    this.keys = scores.slice();
    for (let pair = 0; pair < scores.length; pair++) this.push(pair, scores[pair]);
  }

  push(pair: number, key: number): void {
    const { heap, keys } = this;
    if (!(key >= this.floor)) return;
    keys[pair] = key;
    let at = heap.length;
    for (; at > 0 && keys[heap[(at - 1) >> 1]] < keys[pair]; at = (at - 1) >> 1) heap[at] = heap[(at - 1) >> 1];
    heap[at] = pair;
  }

  pop(): number | undefined {
    const { heap, keys } = this;
    const [top, last] = [heap[0], heap.pop()];
    if (last === undefined || heap.length === 0) return last;
    let at = 0;
    for (let child = 1; child < heap.length; at = child, child = 2 * at + 1) {
      if (child + 1 < heap.length && keys[heap[child + 1]] > keys[heap[child]]) child++;
      if (keys[heap[child]] <= keys[last]) break;
      heap[at] = heap[child];
    }
    heap[at] = last;
    return top;
  }
}
