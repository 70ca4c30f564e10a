import { IntList } from '../math/int-list.ts';
import { bandEdges } from './band.ts';
import { readNumbers, readScore } from './cells.ts';
import { type CutoffRule, numberColumns, type Rule, type ScoredToken, type TokenRule } from './rule.ts';
import { TokenMatcher } from './token-matcher.ts';
import { Vocabulary } from './vocabulary.ts';

/** A rule made ready for many rows. */
export interface Predictor {
  /** The class for a row's input cells; undefined if it has no score. */
  predict(cells: readonly string[]): string | undefined;
  /** Whether the last row had a score, or one of the rule's tokens. */
  covered(): boolean;
  /** Whether the last row gets no prediction when abstaining: it is not covered, or is in the rule's band. */
  abstains(): boolean;
  /** The lead of the last row's class in points, or its score's distance from the cut-off. */
  margin(): number | undefined;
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
  const [low, high] = bandEdges(rule);
  let score: number | undefined;
  return {
    predict([cell]) {
      score = readScore(cell, rule.column);
      return score === undefined ? undefined : classOfScore(rule, score);
    },
    covered: () => score !== undefined,
    abstains: () => score === undefined || (score > low && score < high),
    margin: () => (score === undefined ? undefined : Math.abs(score - rule.cutoff)),
    reasons: () => [],
  };
}

function tokenPredictor(rule: TokenRule): Predictor {
  const vocabulary = new Vocabulary(rule);
  const matcher = new TokenMatcher(rule, vocabulary);
  const terms = new IntList();
  const columns = numberColumns(rule);
  const numbers = new Float64Array(columns.length);
  const { abstainBelow = 0 } = rule;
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
    abstains: () => matcher.matched.length === 0 || (abstainBelow > 0 && matcher.margin() < abstainBelow),
    margin: () => matcher.margin(),
    reasons() {
      const tokens = Array.from(matcher.matched.view(), (listing) => matcher.listings[listing])
        .filter(({ owner }) => owner === winner)
        .map(({ token }) => token)
        .sort((a, b) => b.points - a.points);
      return rule.combine === 'strongest' ? tokens.slice(0, 1) : tokens;
    },
  };
}
