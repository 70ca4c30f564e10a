// Which records are the same, and how a source's reviews correct that.

import { columnsOf, type SparseRows, transpose } from '../../base/math/sparse.ts';
import { UnionFind } from '../../base/math/union-find.ts';
import type { RecordSet } from './record-set.ts';
import type { Links } from './records.ts';

/** The source was shown one record, and named all its matches. No other record is the same as it. */
export interface Review {
  readonly row: number;
  readonly matches: readonly number[];
}

export interface Matching {
  /** A record of the reviewed table together with its matches. The records of one cluster all give the same list. */
  setOf(row: number): readonly number[];
  /** Each reviewed record gets the matches that its review named. Where two reviews disagree, the later one stands. */
  corrected(reviews: readonly Review[]): Matching;
}

/** The reviews, less each match that has to stay apart from their record or from an earlier match. */
export function keptApart(reviews: readonly Review[], apart: readonly (readonly number[])[]): Review[] {
  const foes = new Map<number, number[]>();
  for (const [one, other] of apart.flatMap((pair) => [pair, pair.toReversed()]))
    foes.set(one, [...(foes.get(one) ?? []), other]);
  return reviews.map(({ row, matches }) => {
    const kept = new Set([row]);
    return { row, matches: matches.filter((one) => !foes.get(one)?.some((foe) => kept.has(foe)) && kept.add(one)) };
  });
}

/** For each key, the items that have it. */
function bucketed(keys: Int32Array, keyCount: number): SparseRows {
  const starts = new Int32Array(keys.length + 1).map((_, at) => at);
  return transpose({ rowCount: keys.length, columnCount: keyCount, starts, columns: keys });
}

/** Gives one list for all the rows that share a key, so that a large cluster is listed only once. */
function sharedLists<Key>(listOf: (key: Key) => number[]): (key: Key) => readonly number[] {
  const known = new Map<Key, number[]>();
  return (key) => {
    const list = known.get(key) ?? listOf(key);
    if (list.length > 2) known.set(key, list);
    return list;
  };
}

function clusters(setOf: Matching['setOf']): Matching {
  return {
    setOf,
    corrected(reviews) {
      const latest = new Map(reviews.flatMap((one) => [one.row, ...one.matches].map((row) => [row, one] as const)));
      const named = sharedLists((review: Review) =>
        [review.row, ...review.matches].filter((row) => latest.get(row) === review).sort((a, b) => a - b),
      );
      const rest = sharedLists((first: number) => setOf(first).filter((row) => !latest.has(row)));
      return clusters((row) => {
        const review = latest.get(row);
        return review ? named(review) : rest(setOf(row)[0]);
      });
    },
  };
}

function pairs(setOf: Matching['setOf'], isOneToOne: boolean): Matching {
  return {
    setOf,
    corrected(reviews) {
      const named = new Map(reviews.map(({ row, matches }) => [row, [row, ...matches]]));
      const taken = new Set(isOneToOne ? reviews.flatMap(({ matches }) => matches) : []);
      return pairs((row) => named.get(row) ?? setOf(row).filter((other) => !taken.has(other)), isOneToOne);
    },
  };
}

/** With `isOneToOne`, a review takes its matches away from any other record. */
export function matchingOf(records: RecordSet, links: Links, isOneToOne: boolean = false): Matching {
  const { rowCount, leftCount, reviewedSide } = records;
  if (leftCount === undefined) {
    const joined = new UnionFind(rowCount);
    for (let at = 0; at < links.length; at += 2) joined.join(links[at], links[at + 1]);
    const roots = joined.roots();
    const members = bucketed(roots, rowCount);
    const membersOf = sharedLists((root: number) => Array.from(columnsOf(members, root)));
    return clusters((row) => membersOf(roots[row]));
  }
  const linksOf = bucketed(
    links.filter((_, at) => at % 2 === reviewedSide),
    rowCount,
  );
  return pairs(
    (row) => [row, ...Array.from(columnsOf(linksOf, row), (link) => links[2 * link + 1 - reviewedSide])],
    isOneToOne,
  );
}

export function linksOf(records: RecordSet, { setOf }: Matching): Links {
  const [links, [start, end]] = [[] as number[], records.rangeOf(records.reviewedSide)];
  for (let row = start; row < end; row++) {
    const set = setOf(row);
    if (set[0] === row) for (const other of set.slice(1)) links.push(Math.min(row, other), Math.max(row, other));
  }
  return Int32Array.from(links);
}
