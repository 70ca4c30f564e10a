// Tokeniser 1, as docs/reference/rules.md defines it. Each step is one that SQL can repeat.
import { IntList } from '../base/math/int-list.ts';
import { caseFolds, compositions, SOLO_RANGES, WORD_RANGES } from './unicode-tables.ts';

const SEPARATOR = 0;
const LETTER = 1;
const SOLO = 2;
const FIRST_MARK = 0x300;
const CODE_POINTS = 0x40000;

const KIND_BITS = 2;
const KIND_MASK = 3;

/** For each character: what it folds to, and below that its kind. The last entry stands for all later characters. */
const readings = new Int32Array(CODE_POINTS + 1);
for (const [ranges, kind] of [
  [WORD_RANGES, LETTER],
  [SOLO_RANGES, SOLO],
] as const) {
  for (const [first, last] of ranges)
    for (let code = first; code <= last; code++) readings[code] = (code << KIND_BITS) | kind;
}
for (const [from, to] of caseFolds()) readings[from] = (to << KIND_BITS) | (readings[from] & KIND_MASK);

/** By the kinds of the character before and of this one. */
const STARTS_WORD = new Uint8Array(1 << (2 * KIND_BITS)).map((_, kinds) => {
  const [before, kind] = [kinds >> KIND_BITS, kinds & KIND_MASK];
  return Number(kind === SOLO || (kind === LETTER && before !== LETTER));
});

const composedBy = new Map<number, Map<number, number>>();
for (const { letter, mark, composed } of compositions()) {
  composedBy.set(mark, (composedBy.get(mark) ?? new Map()).set(letter, composed));
}

/** Cuts texts into folded words without making a string for each. Its lists are overwritten by the next scan. */
export class WordScanner {
  /** The code points of all words, end to end. */
  readonly codes = new IntList();
  /** Where each word starts in `codes`, and then where the last one ends. */
  readonly bounds = new IntList();

  scan(text: string): void {
    this.codes.length = 0;
    this.bounds.length = 0;
    const codes = this.codes.reserve(text.length);
    const bounds = this.bounds.reserve(text.length + 1);
    let codeCount = 0;
    let wordCount = 0;
    let previousKind = SEPARATOR;
    for (let at = 0; at < text.length; at++) {
      let code = text.charCodeAt(at);
      if (code >= FIRST_MARK) {
        // A repeated mark composes once, as it does under SQL's `replace`.
        const mayCompose = previousKind !== SEPARATOR && code !== text.charCodeAt(at - 1);
        const composed = mayCompose ? composedBy.get(code)?.get(codes[codeCount - 1]) : undefined;
        if (composed !== undefined) {
          codes[codeCount - 1] = composed;
          continue;
        }
        code = Math.min(text.codePointAt(at) as number, CODE_POINTS);
        if (code > 0xffff) at++;
      }
      const reading = readings[code];
      const kind = reading & KIND_MASK;
      // Written first and counted after, since a branch at each word's edge is one that the processor cannot foresee.
      bounds[wordCount] = codeCount;
      wordCount += STARTS_WORD[(previousKind << KIND_BITS) | kind];
      codes[codeCount] = reading >> KIND_BITS;
      codeCount += (kind + 1) >> 1;
      previousKind = kind;
    }
    bounds[wordCount] = codeCount;
    this.codes.length = codeCount;
    this.bounds.length = wordCount + 1;
  }

  get wordCount(): number {
    return this.bounds.length - 1;
  }
}

export function textOf(codes: Int32Array): string {
  let text = '';
  for (const code of codes) text += String.fromCodePoint(code);
  return text;
}

/** The words of a text, in order: `splitWords('Free ENTRY!')` is `['free', 'entry']`. */
export function splitWords(text: string): string[] {
  const scanner = new WordScanner();
  scanner.scan(text);
  const { codes, bounds, wordCount } = scanner;
  return Array.from({ length: wordCount }, (_, word) =>
    textOf(codes.items.subarray(bounds.items[word], bounds.items[word + 1])),
  );
}

export function isSolo(word: string): boolean {
  return (readings[word.codePointAt(0) ?? 0] & KIND_MASK) === SOLO;
}

/** Two words as a reader expects them: Chinese characters stand together, other words apart. */
export function joinWords(first: string, second: string): string {
  const wouldCompose = composedBy.has(second.charCodeAt(0));
  return isSolo(first) && isSolo(second) && !wouldCompose ? first + second : `${first} ${second}`;
}
