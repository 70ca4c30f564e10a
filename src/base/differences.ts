/** A stretch of a cell, and whether the other cell lacks it. */
export interface Stretch {
  readonly text: string;
  readonly differs: boolean;
}

/** Chinese and Japanese have no spaces, so each of their characters counts as a word. */
const WORD =
  /([\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]|(?:(?![\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}])[\p{L}\p{M}\p{N}])+)/u;

/** A cell, cut up so that the words which another cell lacks can be marked. A blank cell contradicts nothing. */
export function markedAgainst(cell: string, other: string): Stretch[] {
  const others = new Set(other.toLowerCase().split(WORD));
  // Splitting puts the words at the odd places.
  return cell.split(WORD).map((text, at) => ({
    text,
    differs: at % 2 === 1 && other.trim() !== '' && !others.has(text.toLowerCase()),
  }));
}
