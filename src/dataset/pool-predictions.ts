import { bandEdges } from '../rule/band.ts';
import type { Coverage } from '../rule/coverage.ts';
import { classOfScore } from '../rule/predictor.ts';
import { type CutoffRule, classesOf, type Rule, type TokenRule } from '../rule/rule.ts';
import { TokenMatcher } from '../rule/token-matcher.ts';
import type { Dataset } from './dataset.ts';
import type { ScorePool } from './score-pool.ts';
import type { TokenPool } from './token-pool.ts';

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

export function predictPool(rule: Rule, { pool, rowCount }: Pick<Dataset, 'pool' | 'rowCount'>): PoolPredictions {
  if (rule.kind === 'cutoff' && pool.kind === 'cutoff') return predictScores(rule, pool, rowCount);
  if (rule.kind === 'tokens' && pool.kind === 'tokens') return predictTokens(rule, pool, rowCount);
  throw new Error(`A ${rule.kind} rule cannot run on a ${pool.kind} pool.`);
}

function predictScores(rule: CutoffRule, { scores }: ScorePool, rows: number): PoolPredictions {
  let above = 0;
  let below = 0;
  for (let row = 0; row < rows; row++) {
    if (scores[row] >= rule.cutoff) above++;
    else if (scores[row] < rule.cutoff) below++;
  }
  const counts = rule.above === rule.below ? [above + below] : [above, below];
  const classes = classesOf(rule).map((name, index) => ({ name, rows: counts[index], tokenRows: [] }));
  const [low, high] = bandEdges(rule);
  const covers = (row: number): boolean => !Number.isNaN(scores[row]);
  return {
    coverage: { rows, uncovered: rows - above - below, classes },
    classOf: (row) => (covers(row) ? classOfScore(rule, scores[row]) : undefined),
    covers,
    keeps: (row) => scores[row] <= low || scores[row] >= high,
    marginOf: (row) => (covers(row) ? Math.abs(scores[row] - rule.cutoff) : 0),
  };
}

function predictTokens(rule: TokenRule, pool: TokenPool, rows: number): PoolPredictions {
  const matcher = new TokenMatcher(rule, pool.vocabulary);
  const sizes = new Int32Array(pool.groupCount);
  for (let row = 0; row < rows; row++) sizes[pool.groupOfRow[row]]++;
  const winners = new Int32Array(pool.groupCount);
  const margins = new Int32Array(pool.groupCount);
  const isCovered = new Uint8Array(pool.groupCount);
  const classRows = new Int32Array(rule.classes.length);
  const listingRows = new Int32Array(matcher.listings.length);
  const { matched } = matcher;
  let uncovered = 0;
  const isDone = new Uint8Array(pool.groupCount);
  // In the order of the rows, which is the order in which their terms lie in memory.
  for (let row = 0; row < pool.rowCount; row++) {
    const group = pool.groupOfRow[row];
    if (isDone[group] === 1) continue;
    isDone[group] = 1;
    winners[group] = matcher.match(pool.termsOf(group), pool.numbersOf(group));
    margins[group] = matcher.margin();
    classRows[winners[group]] += sizes[group];
    if (matched.length === 0) uncovered += sizes[group];
    else isCovered[group] = 1;
    for (let at = 0; at < matched.length; at++) listingRows[matched.items[at]] += sizes[group];
  }
  const remaining = Array.from(listingRows);
  const classes = rule.classes.map(({ name, tokens }, index) => ({
    name,
    rows: classRows[index],
    tokenRows: remaining.splice(0, tokens.length),
  }));
  return {
    coverage: { rows, uncovered, classes },
    classOf: (row) => rule.classes[winners[pool.groupOfRow[row]]].name,
    covers: (row) => isCovered[pool.groupOfRow[row]] === 1,
    keeps: (row) =>
      isCovered[pool.groupOfRow[row]] === 1 && margins[pool.groupOfRow[row]] >= (rule.abstainBelow ?? -Infinity),
    marginOf: (row) => margins[pool.groupOfRow[row]],
  };
}
