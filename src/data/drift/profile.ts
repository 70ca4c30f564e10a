// What a table looks like to a rule. A learned rule carries a little of it, to be held against later tables.

import { Hasher } from '../../base/math/hash.ts';
import { countAtMost } from '../../base/math/order.ts';
import { PairTable } from '../../base/math/pair-table.ts';
import { encoderOf, hashOfRule, inputOf, schemeOf } from '../../rule/kinds.ts';
import {
  inputColumns,
  numberColumns,
  type Rule,
  type Spread,
  type TableProfile,
  type TermToken,
  tokenKey,
} from '../../rule/rule.ts';
import { BREAK } from '../../rule/vocabulary.ts';
import type { Dataset } from '../dataset/dataset.ts';
import { evenRows } from '../dataset/even-rows.ts';
import { type PoolPredictions, predictPool } from '../dataset/pool-predictions.ts';

/** A profile keeps the commonest words. Long texts need more of them, or no new word could stand out from those left out. */
const KEPT_WORDS = { least: 600, most: 3000, downToShare: 0.015 };

/** A word in fewer of the rows than this is passed over. */
const RARE_SHARE = 0.001;

/** The tails matter, since a rare class lies there. */
const QUANTILES = [0.01, 0.05, 0.15, 0.3, 0.5, 0.7, 0.85, 0.95, 0.99];

/** A word's share is stored in a byte, as its logarithm times minus this. */
const SHARE_STEPS = 24;

/** Counts over a sample of a table's rows. */
export interface Survey {
  readonly rows: number;
  readonly classes: ReadonlyMap<string, number>;
  readonly uncovered: number;
  /** Ascending, as `numbers` is. */
  readonly margins: Float64Array;
  readonly columns: readonly { readonly name: string; readonly blank: number; readonly numbers?: Float64Array }[];
  /** The words, phrases and category values that recur, the commonest first. */
  readonly words: readonly { readonly token: TermToken; readonly key: string; readonly rows: number }[];
}

export function wordKey(token: TermToken): string {
  return new Hasher().text(tokenKey(token)).hex.slice(0, 8);
}

export function surveyOf(rule: Rule, table: Pick<Dataset, 'pool' | 'rowCount'>, known?: PoolPredictions): Survey {
  // A check must not need an encoder, so of a model that reads vectors only the columns and words are compared.
  return surveyWith(rule, table, encoderOf(rule) ? undefined : (known ?? predictPool(rule, table)));
}

/** Without predictions, it counts only the columns and words. */
export function surveyWith(
  rule: Rule,
  table: Pick<Dataset, 'pool' | 'rowCount'>,
  predictions?: PoolPredictions,
): Survey {
  const { pool } = table;
  const rows = evenRows(table);
  const classes = new Map<string, number>();
  for (const label of predictions ? rows.map(predictions.classOf) : [])
    for (const name of label === undefined ? [] : schemeOf(rule).partsOf(label))
      classes.set(name, (classes.get(name) ?? 0) + 1);
  const numberNames = numberColumns(inputOf(rule));
  const ofNumbers = numberNames.map((name, at) => {
    const all = Float64Array.from(rows, (row) => pool.numbersOf(pool.groupOf(row))[at]);
    const numbers = all.filter((number) => !Number.isNaN(number)).sort();
    return { name, blank: rows.length - numbers.length, numbers };
  });
  const ofTerms = inputColumns(inputOf(rule))
    .slice(0, -numberNames.length || undefined)
    .map((name) => ({ name, blank: 0 }));
  const survey = { rows: rows.length, classes, columns: [...ofTerms, ...ofNumbers] };
  if (pool.kind === 'cutoff') return { ...survey, uncovered: 0, margins: new Float64Array(), words: [] };

  const { vocabulary } = pool;
  const [tokens, holding] = [new PairTable(), [] as number[]];
  for (const row of rows) {
    const held = new Set<number>();
    let [column, before] = [0, BREAK];
    for (const term of pool.termsOf(pool.groupOfRow[row])) {
      if (term === BREAK) ofTerms[column++].blank += Number(before === BREAK);
      else held.add(tokens.add(term, BREAK));
      if (term !== BREAK && before !== BREAK) held.add(tokens.add(before, term));
      before = term;
    }
    for (const token of held) holding[token] = (holding[token] ?? 0) + 1;
  }
  const words: Survey['words'][number][] = [];
  for (const [at, count] of holding.entries()) {
    if (count < Math.max(2, RARE_SHARE * rows.length)) continue;
    const token = vocabulary.token(tokens.firsts.items[at], tokens.seconds.items[at] || undefined);
    // Dates and counters move every month, and mean nothing by it.
    if (!('text' in token && /\d/.test(token.text))) words.push({ token, key: wordKey(token), rows: count });
  }
  words.sort((left, right) => right.rows - left.rows || (left.key < right.key ? -1 : 1));
  const uncovered = rows.filter((row) => predictions?.covers(row) === false).length;
  // A model has a weight for nearly every word of its own table, so its margins on any other are smaller.
  const margins = Float64Array.from(predictions && rule.kind !== 'model' ? rows.map(predictions.marginOf) : []).sort();
  return { ...survey, uncovered, margins, words };
}

const rounded = (share: number): number => Number(share.toFixed(4));

function spreadOf(ascending: Float64Array): Spread {
  const edges = QUANTILES.map((quantile) => ascending[Math.floor(quantile * ascending.length)]).filter(Number.isFinite);
  return Array.from(new Set(edges), (edge) => [edge, rounded(countAtMost(ascending, edge) / ascending.length)]);
}

export function profileOf(rule: Rule, { rows, classes, uncovered, margins, columns, words }: Survey): TableProfile {
  const byteOf = (count: number): string =>
    Math.min(255, Math.round(-SHARE_STEPS * Math.log(count / rows)))
      .toString(16)
      .padStart(2, '0');
  const common = words.filter((word) => word.rows >= KEPT_WORDS.downToShare * rows).length;
  const kept = Math.min(KEPT_WORDS.most, Math.max(KEPT_WORDS.least, common));
  return {
    rows,
    ruleHash: hashOfRule(rule),
    classes: [...classes.keys()].sort().map((name) => [name, rounded((classes.get(name) as number) / rows)]),
    uncovered: rounded(uncovered / rows),
    margins: spreadOf(margins),
    columns: columns.map(({ name, blank, numbers }) => ({
      name,
      blank: rounded(blank / rows),
      ...(numbers && { spread: spreadOf(numbers) }),
    })),
    words: words
      .slice(0, kept)
      .map(({ key, rows: count }) => key + byteOf(count))
      .join(''),
    rarest: Math.ceil((10_000 * (words[kept]?.rows ?? Math.max(1, RARE_SHARE * rows))) / rows) / 10_000,
  };
}

/** The share of the rows that held each kept word, by its key. Of two words with one key, the commoner counts. */
export function wordShares({ words }: TableProfile): Map<string, number> {
  const entries = (words.match(/.{10}/g) ?? []).reverse();
  return new Map(
    entries.map((entry) => [entry.slice(0, 8), Math.exp(-Number.parseInt(entry.slice(8), 16) / SHARE_STEPS)]),
  );
}
