import { encoded } from '../../base/math/compact-lists.ts';
import type { Coverage } from '../../rule/coverage.ts';
import { classesOf, encoderOf, kindOf, schemeOf } from '../../rule/kinds.ts';
import { countsByClass } from '../../rule/label-scheme.ts';
import { abstainsOn } from '../../rule/predictor.ts';
import type { Rule } from '../../rule/rule.ts';
import { listingsOf } from '../../rule/tokens/edits.ts';
import type { Dataset } from './dataset.ts';
import { evenRows } from './even-rows.ts';
import type { Vectors } from './vectors.ts';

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

/** Predictions that no rule gives. They have no margins. */
export function givenPredictions(nameOf: PoolPredictions['classOf'], rowCount: number): PoolPredictions {
  const { places, values: names } = encoded(rowCount, nameOf);
  const counts = new Map(names.map((name) => [name, 0]));
  for (const place of places) counts.set(names[place], (counts.get(names[place]) as number) + 1);
  const classes = [...counts].flatMap(([name, rows]) => (name === undefined ? [] : { name, rows, tokenRows: [] }));
  const covers = (row: number): boolean => names[places[row]] !== undefined;
  return {
    coverage: { rows: rowCount, uncovered: counts.get(undefined) ?? 0, classes },
    classOf: (row) => names[places[row]],
    covers,
    keeps: covers,
    marginOf: () => 0,
  };
}

const [COVERED, KEPT, SCORED, COUNTED] = [1, 2, 4, 8];

/**
 * A row is scored when it is first asked about, and equal inputs are scored once. A model that reads vectors scores each row
 * by itself. Its coverage is counted on an even sample, since a long table may not have been encoded whole.
 */
export function predictPool(rule: Rule, table: Pick<Dataset, 'pool' | 'rowCount' | 'vectors'>): PoolPredictions {
  const { pool, rowCount } = table;
  const vectors = encoderOf(rule) && (table.vectors as Vectors);
  const scorer = kindOf(rule).scorer(rule, pool.vocabulary);
  const [names, listings] = [classesOf(rule), listingsOf(rule)];
  const [labels, labelRows, listingRows] = [scorer.labels ?? names, [] as number[], new Float64Array(listings.length)];
  const size = vectors ? pool.rowCount : pool.groupCount;
  // A row with no class has the place −1.
  const [winners, flags] = [new Int32Array(size), new Uint8Array(size)];
  const placeOf = (row: number): number => (vectors ? row : pool.groupOf(row));
  const score = (row: number): number | undefined =>
    scorer.score(pool.termsOf(pool.groupOf(row)), pool.numbersOf(pool.groupOf(row)), undefined, vectors?.ofRow(row));
  let uncovered = 0;

  function count(row: number, rows: number): void {
    const place = placeOf(row);
    winners[place] = score(row) ?? -1;
    flags[place] |= SCORED | (scorer.isCovered() ? COVERED : 0) | (abstainsOn(scorer) ? 0 : KEPT);
    if (winners[place] >= 0) labelRows[winners[place]] = (labelRows[winners[place]] ?? 0) + rows;
    if (!scorer.isCovered()) uncovered += rows;
    for (let at = 0; at < scorer.matched.length; at++) listingRows[scorer.matched.items[at]] += rows;
  }
  function scored(row: number): number {
    if (flags[placeOf(row)] === 0) count(row, 0);
    return placeOf(row);
  }

  function countAll(): Coverage {
    const sample = vectors ? evenRows(table) : [];
    for (const row of sample) count(row, rowCount / sample.length);
    // Groups are visited in the order of the rows, since that is how their terms lie in memory.
    for (let row = 0; !vectors && row < pool.rowCount; row++) {
      if ((flags[placeOf(row)] & COUNTED) === 0) count(row, pool.sizeOf(pool.groupOf(row)));
      flags[placeOf(row)] |= COUNTED;
      // Rows that only the journal holds are no part of the table's coverage.
      if (row >= rowCount) count(row, -1);
    }
    const classRows = countsByClass(
      schemeOf(rule),
      labels.map((label, at) => [label, labelRows[at] ?? 0]),
    );
    const classes = names.map((name) => ({
      name,
      rows: Math.round(classRows.get(name) ?? 0),
      tokenRows: Array.from(
        listingRows.filter((_, listing) => listings[listing].label === name),
        Math.round,
      ),
    }));
    return { rows: rowCount, uncovered: Math.round(uncovered), classes };
  }

  let coverage: Coverage | undefined;
  return {
    get coverage() {
      coverage ??= countAll();
      return coverage;
    },
    classOf: (row) => labels[winners[scored(row)]],
    covers: (row) => (flags[scored(row)] & COVERED) !== 0,
    keeps: (row) => (flags[scored(row)] & KEPT) !== 0,
    marginOf: (row) => (score(row) === undefined ? 0 : (scorer.margin() as number)),
  };
}
