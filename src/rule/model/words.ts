// How a model reads words. Saved models depend on all of this, so it must never change.

import { scramble } from '../../base/math/hash.ts';
import { BREAK, type Vocabulary } from '../vocabulary.ts';

/** A token is a pair of terms. A piece of a word is its hash, paired with this. */
export const PIECE = -1;

const WORDS = {
  /** What a phrase or a number counts for beside a word, since its words or its shape have said much of it. */
  echoValue: 0.5,
  pieceValue: 0.25,
  shortestPiece: 3,
  longestPiece: 4,
  /** A longer word is a code, or is not a word at all. */
  longestWord: 40,
};

export function valueOfToken(vocabulary: Vocabulary, first: number, second: number): number {
  if (second === PIECE) return WORDS.pieceValue;
  const isNumber = vocabulary.digitsTerm(first) !== BREAK || vocabulary.digitsTerm(second) !== BREAK;
  return WORDS.echoValue ** (Number(second !== BREAK) + Number(isNumber));
}

/**
 * Visits the hash of each short run of a word's letters, where a mark stands before and after the word. A word that holds
 * a digit is an identifier, whose pieces say nothing. With `readsLetters` it has pieces too, and they may be single letters.
 */
export function forEachPiece(
  codes: Int32Array,
  start: number,
  end: number,
  readsLetters: boolean,
  visit: (hash: number) => void,
): void {
  if (end - start > WORDS.longestWord) return;
  let digits = 0;
  for (let at = start; at < end; at++) if (codes[at] >= 0x30 && codes[at] <= 0x39) digits++;
  if (digits > 0 && (!readsLetters || digits === end - start)) return;
  const shortest = readsLetters ? 1 : WORDS.shortestPiece;
  for (let from = start - 1; from < end; from++) {
    let hash = 0;
    for (let at = from; at <= end && at < from + WORDS.longestPiece; at++) {
      hash = scramble(hash + (at < start || at === end ? 1 : codes[at]));
      if (at - from + 1 >= shortest) visit(hash);
    }
  }
}
