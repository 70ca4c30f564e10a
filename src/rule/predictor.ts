import { IntList } from '../math/int-list.ts';
import { cellText, readNumbers, readScore } from './cells.ts';
import { InputError } from './input-error.ts';
import {
  type CutoffRule,
  inputColumns,
  inputOf,
  numberColumns,
  type Rule,
  type ScoredToken,
  type TokenRule,
} from './rule.ts';
import { TokenMatcher } from './token-matcher.ts';
import { Vocabulary } from './vocabulary.ts';

/** A rule made ready for many rows. */
export interface Predictor {
  /** The class for a row's input cells; undefined if it has no score. */
  predict(cells: readonly string[]): string | undefined;
  /** Whether the last row had a score, or one of the rule's tokens. */
  covered(): boolean;
  /** The tokens that spoke for the last row's class, strongest first. */
  reasons(): ScoredToken[];
}

export function createPredictor(rule: Rule): Predictor {
  return rule.kind === 'cutoff' ? cutoffPredictor(rule) : tokenPredictor(rule);
}

export function classOfScore(rule: CutoffRule, score: number): string {
  return score >= rule.cutoff ? rule.above : rule.below;
}

function cutoffPredictor(rule: CutoffRule): Predictor {
  let score: number | undefined;
  return {
    predict([cell]) {
      score = readScore(cell, rule.column);
      return score === undefined ? undefined : classOfScore(rule, score);
    },
    covered: () => score !== undefined,
    reasons: () => [],
  };
}

function tokenPredictor(rule: TokenRule): Predictor {
  const vocabulary = new Vocabulary(rule);
  const matcher = new TokenMatcher(rule, vocabulary);
  const terms = new IntList();
  const columns = numberColumns(rule);
  const numbers = new Float64Array(columns.length);
  let winner = 0;
  return {
    predict(cells) {
      terms.length = 0;
      vocabulary.encodeKnown(cells, terms);
      readNumbers(cells, columns, numbers);
      winner = matcher.match(terms.items, numbers, terms.length);
      return rule.classes[winner].name;
    },
    covered: () => matcher.matched.length > 0,
    reasons() {
      const tokens = Array.from(matcher.matched.view(), (listing) => matcher.listings[listing])
        .filter(({ owner }) => owner === winner)
        .map(({ token }) => token)
        .sort((a, b) => b.points - a.points);
      return rule.combine === 'strongest' ? tokens.slice(0, 1) : tokens;
    },
  };
}

export interface PredictOptions {
  /** Give no class to a row that holds none of the rule's tokens. Default: false. */
  readonly abstain?: boolean;
}

const predictors = new WeakMap<Rule, Predictor>();

/**
 * The class that a rule gives a row; undefined for a row with no score, or when abstaining. Throws an InputError if
 * the row lacks one of the rule's columns. A rule is prepared once, so change it by copying, never in place.
 */
export function predict(rule: Rule, row: object, options: PredictOptions = {}): string | undefined {
  const predictor = predictors.get(rule) ?? createPredictor(rule);
  predictors.set(rule, predictor);
  const cells = inputColumns(inputOf(rule)).map((column) => {
    if (Object.hasOwn(row, column)) return cellText(Reflect.get(row, column));
    throw new InputError(`The row has no column ${JSON.stringify(column)}. Add it, with null for a blank cell.`);
  });
  const prediction = predictor.predict(cells);
  return options.abstain && !predictor.covered() ? undefined : prediction;
}
