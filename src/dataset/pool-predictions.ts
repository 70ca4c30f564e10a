import type { Coverage } from '../rule/coverage.ts';
import { classesOf, kindOf } from '../rule/kinds.ts';
import { abstainsOn } from '../rule/predictor.ts';
import type { Rule } from '../rule/rule.ts';
import { listingsOf } from '../rule/tokens/edits.ts';
import type { Dataset } from './dataset.ts';

/** A rule, run once over a whole pool. */
export interface PoolPredictions {
  readonly coverage: Coverage;
  classOf(row: number): string | undefined;
  /** Whether the row has a score, or one of the rule's tokens. */
  covers(row: number): boolean;
  /** Whether the row gets a prediction when abstaining. */
  keeps(row: number): boolean;
  /** The lead of the row's class in points, or its score's distance from the cut-off; 0 if it has no score. */
  marginOf(row: number): number;
}

/** An answer that the rule disagrees with. */
export interface Contradiction {
  /** The row's place in the table, from 0; undefined if it is known only from the journal. */
  readonly index: number | undefined;
  /** The row's input cells. */
  readonly cells: readonly string[];
  readonly label: string;
  readonly prediction: string | undefined;
}

const [COVERED, KEPT, SCORED] = [1, 2, 4];

export function predictPool(rule: Rule, { pool, rowCount }: Pick<Dataset, 'pool' | 'rowCount'>): PoolPredictions {
  const scorer = kindOf(rule).scorer(rule, pool.vocabulary);
  const score = (group: number): number | undefined => scorer.score(pool.termsOf(group), pool.numbersOf(group));
  const names = classesOf(rule);
  const listings = listingsOf(rule);
  const [classRows, listingRows] = [new Int32Array(names.length), new Int32Array(listings.length)];
  // A row with no class points past the end of the names.
  const [winners, flags] = [new Int32Array(pool.groupCount), new Uint8Array(pool.groupCount)];
  let uncovered = 0;
  const count = (group: number, rows: number): void => {
    winners[group] = score(group) ?? names.length;
    flags[group] = SCORED | (scorer.isCovered() ? COVERED : 0) | (abstainsOn(scorer) ? 0 : KEPT);
    classRows[winners[group]] += rows;
    if (!scorer.isCovered()) uncovered += rows;
    for (let at = 0; at < scorer.matched.length; at++) listingRows[scorer.matched.items[at]] += rows;
  };
  // Groups are visited in the order of the rows, since that is how their terms lie in memory.
  for (let row = 0; row < pool.rowCount; row++)
    if (flags[pool.groupOf(row)] === 0) count(pool.groupOf(row), pool.sizeOf(pool.groupOf(row)));
  // Rows that only the journal holds are no part of the table's coverage.
  for (let row = rowCount; row < pool.rowCount; row++) count(pool.groupOf(row), -1);
  const classes = names.map((name, at) => ({
    name,
    rows: classRows[at],
    tokenRows: Array.from(listingRows.filter((_, listing) => listings[listing].label === name)),
  }));
  return {
    coverage: { rows: rowCount, uncovered, classes },
    classOf: (row) => names[winners[pool.groupOf(row)]],
    covers: (row) => (flags[pool.groupOf(row)] & COVERED) !== 0,
    keeps: (row) => (flags[pool.groupOf(row)] & KEPT) !== 0,
    marginOf: (row) => (score(pool.groupOf(row)) === undefined ? 0 : (scorer.margin() as number)),
  };
}
