// Marks the words that decide the rule's class for the open row.

import type { JSX } from 'preact';
import { memoised } from '../../../base/math/memoised.ts';
import { createPredictor } from '../../../rule/predictor.ts';
import { inputColumns, type Rule } from '../../../rule/rule.ts';
import { joinWords, splitWords } from '../../../rule/tokeniser.ts';
import type { RowView } from '../protocol.ts';

/** More marks than these would hide the row. */
const MOST_MARKED = 5;
const LONGEST_MARKED = 20_000;

const predictorOf = memoised(createPredictor);

/** The words and phrases that speak most for the row's class. */
export function decidingWords(rule: Rule | undefined, { cells }: RowView): ReadonlySet<string> {
  if (rule?.kind !== 'tokens' || rule.text.length === 0) return new Set();
  const predictor = predictorOf(rule);
  predictor.predict(inputColumns(rule).map((name) => cells.find(({ column }) => column === name)?.value ?? ''));
  const words = predictor.reasons().flatMap((token) => ('text' in token && token.points > 0 ? token.text : []));
  return new Set(words.slice(0, MOST_MARKED));
}

export function MarkedText({ text, words }: { text: string; words: ReadonlySet<string> }): JSX.Element {
  if (words.size === 0 || text.length > LONGEST_MARKED) return <>{text}</>;
  const pieces = Array.from(
    new Intl.Segmenter(undefined, { granularity: 'word' }).segment(text),
    ({ segment }) => segment,
  );
  const spelt = pieces.flatMap((piece, at) => splitWords(piece).map((word) => ({ word, at })));
  const marked = new Set(
    spelt.flatMap(({ word, at }, place) => {
      const next = spelt[place + 1];
      return next && words.has(joinWords(word, next.word)) ? [at, next.at] : words.has(word) ? at : [];
    }),
  );
  return <>{pieces.map((piece, at) => (marked.has(at) ? <mark key={at}>{piece}</mark> : piece))}</>;
}
