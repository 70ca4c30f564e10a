import type { TokenPool } from '../../../data/dataset/token-pool.ts';
import { BREAK } from '../../../rule/vocabulary.ts';
import { SAMPLE } from '../settings.ts';

/** A token as its terms, the second being BREAK unless it is a phrase. */
export interface Pair {
  readonly first: number;
  readonly second: number;
}

export function holds(pool: TokenPool, group: number, { first, second }: Pair): boolean {
  const terms = pool.termsOf(group);
  for (let at = 0; at < terms.length - 1; at++) {
    if (terms[at] === first && (second === BREAK || terms[at + 1] === second)) return true;
    if (second === BREAK && pool.vocabulary.digitsTerm(terms[at]) === first) return true;
  }
  return false;
}

/** The search for a rare token reads the whole pool, so its result is kept. */
const found = new WeakMap<TokenPool, Map<string, readonly number[]>>();

/**
 * Finds groups that hold a token, in or beyond the graph's sample. Groups are ordered by a hash, so the first are
 * a random sample.
 */
export function holdersOf(pool: TokenPool, pair: Pair): readonly number[] {
  const ofPool = found.get(pool) ?? new Map<string, readonly number[]>();
  const key = `${pair.first} ${pair.second}`;
  const holders = ofPool.get(key) ?? search(pool, pair);
  found.set(pool, ofPool.set(key, holders));
  return holders;
}

function search(pool: TokenPool, pair: Pair): number[] {
  const holders: number[] = [];
  for (let group = 0; group < pool.groupCount && holders.length < SAMPLE.standIns; group++) {
    if (holds(pool, group, pair)) holders.push(group);
  }
  return holders;
}
