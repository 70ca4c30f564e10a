// Tokeniser 1, as docs/rules.md defines it. Each step is one that SQL can repeat.
import { IntList } from '../math/int-list.ts';
import { caseFolds, compositions, SOLO_RANGES, WORD_RANGES } from './unicode-tables.ts';

const SEPARATOR = 0;
const LETTER = 1;
const SOLO = 2;
const FIRST_MARK = 0x300;
const CODE_POINTS = 0x40000;

const kinds = new Uint8Array(CODE_POINTS);
for (const [first, last] of WORD_RANGES) kinds.fill(LETTER, first, last + 1);
for (const [first, last] of SOLO_RANGES) kinds.fill(SOLO, first, last + 1);

/** 0 for a character that stays as it is. */
const folds = new Uint16Array(CODE_POINTS);
for (const [from, to] of caseFolds()) folds[from] = to;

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
    const { codes, bounds } = this;
    codes.length = 0;
    bounds.length = 0;
    let previousKind = SEPARATOR;
    let previousCode = 0;
    for (let at = 0; at < text.length; at++) {
      let code = text.charCodeAt(at);
      if (code >= 0xd800 && code < 0xdc00) {
        code = text.codePointAt(at) as number;
        if (code > 0xffff) at++;
      }
      const kind = code < CODE_POINTS ? kinds[code] : SEPARATOR;
      // A repeated mark composes once, as it does under SQL's `replace`.
      const mayCompose = code >= FIRST_MARK && previousKind !== SEPARATOR && code !== previousCode;
      previousCode = code;
      const composed = mayCompose ? composedBy.get(code)?.get(codes.items[codes.length - 1]) : undefined;
      if (composed !== undefined) {
        codes.items[codes.length - 1] = composed;
        continue;
      }
      if (kind !== SEPARATOR) {
        if (kind === SOLO || previousKind !== LETTER) bounds.push(codes.length);
        codes.push(folds[code] || code);
      }
      previousKind = kind;
    }
    bounds.push(codes.length);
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
  return kinds[word.codePointAt(0) ?? 0] === SOLO;
}

/** Two words as a reader expects them: Chinese characters stand together, other words apart. */
export function joinWords(first: string, second: string): string {
  const wouldCompose = composedBy.has(second.charCodeAt(0));
  return isSolo(first) && isSolo(second) && !wouldCompose ? first + second : `${first} ${second}`;
}
