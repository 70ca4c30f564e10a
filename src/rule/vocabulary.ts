import { Hasher, scramble } from '../base/math/hash.ts';
import { IntList } from '../base/math/int-list.ts';
import { categoryValue } from './cells.ts';
import type { TermToken, TokenInput } from './rule.ts';
import { joinWords, textOf, WordScanner } from './tokeniser.ts';

/** Stands between two terms that form no phrase: the end of a cell, or a word that the vocabulary lacks. */
export const BREAK = 0;

/** The longest number that has a `digits` token. */
export const MAX_DIGITS = 20;

/** Takes a word as a stretch of code points. */
export type WordReader = (codes: Int32Array, start: number, end: number) => void;

/** The column of a word, since text columns share one vocabulary. */
const TEXT = -1;

/** The fields of an entry. The code points of the spelling come last. */
const TERM = 0;
const COLUMN = 1;
const LENGTH = 2;
const CODES = 3;

/** Marks a free slot. The first entry is that of BREAK, which is never looked up. */
const FREE = 0;

/**
 * Numbers the *terms* of a table: its words and category values. Terms 1 to MAX_DIGITS stand for any number of that
 * many digits. A row is encoded as its terms in order, with a BREAK after each cell, so neighbours form a phrase.
 */
export class Vocabulary {
  private readonly scanner = new WordScanner();
  private readonly tokenTerms = new IntList();
  /** An entry for each term, end to end, so that a look-up reads one place. */
  private readonly entries = new IntList();
  private readonly entryOfTerm = new IntList();
  private readonly digitCounts = new IntList();
  /** Two for each term, since one 32-bit hash is shared by some pairs of terms in a large vocabulary. */
  private readonly hashes = new IntList();
  /** Pairs of a hash and its entry, side by side so that most probes touch no other memory. */
  private slots = new Int32Array(4096);

  constructor(readonly input: TokenInput) {
    for (let term = BREAK; term <= MAX_DIGITS; term++) this.append(new Int32Array(), TEXT, term, term);
  }

  get size(): number {
    return this.entryOfTerm.length;
  }

  /** Appends the terms of a row's input cells, adding those that are new. */
  encode(cells: readonly string[], terms: IntList): void {
    this.encodeCells(cells, terms, true);
  }

  /** As `encode`, but an unknown term is a BREAK, or its `digits` term if it is a number. */
  encodeKnown(cells: readonly string[], terms: IntList, onUnknown?: WordReader): void {
    this.encodeCells(cells, terms, false, onUnknown);
  }

  /** The term of a token, or the two of a phrase, adding those that are new. */
  termsOf(token: TermToken): number[] {
    if ('digits' in token) return [token.digits];
    if ('text' in token) {
      this.tokenTerms.length = 0;
      this.encodeText(token.text, this.tokenTerms, true);
      return Array.from(this.tokenTerms.view());
    }
    return [this.termOfString(categoryValue(token.value), this.input.categories.indexOf(token.column), true)];
  }

  /** The token of one term, or of the phrase of two words. */
  token(term: number, nextTerm?: number): TermToken {
    if (nextTerm !== undefined) return { text: joinWords(this.spelling(term), this.spelling(nextTerm)) };
    if (term <= MAX_DIGITS) return { digits: term };
    const column = this.categoryOf(term);
    if (column === undefined) return { text: this.spelling(term) };
    return { column: this.input.categories[column], value: this.spelling(term) };
  }

  /** The `digits` term that a word also counts as; BREAK if it is no number. */
  digitsTerm(term: number): number {
    return this.digitCounts.items[term];
  }

  /** Which of the category columns a value belongs to; undefined for a word. */
  categoryOf(term: number): number | undefined {
    const column = this.entries.items[this.entryOfTerm.items[term] + COLUMN];
    return column === TEXT ? undefined : column;
  }

  /** Hands a word's letters to `read`, and does nothing for a category value. */
  spellWord(term: number, read: WordReader): void {
    const [entries, entry] = [this.entries.items, this.entryOfTerm.items[term]];
    if (entries[entry + COLUMN] === TEXT) read(entries, entry + CODES, entry + CODES + entries[entry + LENGTH]);
  }

  /** Feeds a hasher the term's spelling and column, since its number depends on the order of the rows. */
  hashInto(hasher: Hasher, term: number): void {
    hasher.word(this.hashes.items[2 * term]).word(this.hashes.items[2 * term + 1]);
  }

  private spelling(term: number): string {
    const [entries, entry] = [this.entries.items, this.entryOfTerm.items[term]];
    return textOf(entries.subarray(entry + CODES, entry + CODES + entries[entry + LENGTH]));
  }

  private encodeCells(cells: readonly string[], terms: IntList, grow: boolean, onUnknown?: WordReader): void {
    const textCount = this.input.text.length;
    for (let column = 0; column < textCount; column++) {
      this.encodeText(cells[column], terms, grow, onUnknown);
      terms.push(BREAK);
    }
    for (let column = textCount; column < textCount + this.input.categories.length; column++) {
      const value = categoryValue(cells[column]);
      if (value !== '') terms.push(this.termOfString(value, column - textCount, grow));
      terms.push(BREAK);
    }
  }

  private encodeText(text: string, terms: IntList, grow: boolean, onUnknown?: WordReader): void {
    this.scanner.scan(text);
    const { wordCount } = this.scanner;
    const codes = this.scanner.codes.items;
    const bounds = this.scanner.bounds.items;
    const written = terms.reserve(wordCount);
    for (let word = 0; word < wordCount; word++) {
      const term = this.termOf(codes, bounds[word], bounds[word + 1], TEXT, grow);
      written[terms.length + word] = term;
      if (onUnknown !== undefined && term === BREAK) onUnknown(codes, bounds[word], bounds[word + 1]);
    }
    terms.length += wordCount;
  }

  private termOfString(text: string, column: number, grow: boolean): number {
    const { codes } = this.scanner;
    codes.length = 0;
    for (const character of text) codes.push(character.codePointAt(0) as number);
    return this.termOf(codes.items, 0, codes.length, column, grow);
  }

  private termOf(codes: Int32Array, start: number, end: number, column: number, grow: boolean): number {
    const hash = hashOf(codes, start, end, column);
    const { slots } = this;
    const mask = slots.length - 2;
    let slot = hash & mask;
    for (let entry = slots[slot + 1]; entry !== FREE; entry = slots[slot + 1]) {
      if (slots[slot] === hash && this.spells(entry, codes, start, end, column))
        return this.entries.items[entry + TERM];
      slot = (slot + 2) & mask;
    }
    const digits = column === TEXT ? digitsTermOf(codes, start, end) : BREAK;
    if (!grow) return digits;
    slots[slot] = hash;
    slots[slot + 1] = this.entries.length;
    this.append(codes.subarray(start, end), column, digits, hash);
    if (this.size * 6 > slots.length) this.growSlots();
    return this.size - 1;
  }

  private spells(entry: number, codes: Int32Array, start: number, end: number, column: number): boolean {
    const entries = this.entries.items;
    if (entries[entry + COLUMN] !== column || entries[entry + LENGTH] !== end - start) return false;
    const offset = entry + CODES - start;
    for (let at = start; at < end; at++) if (entries[at + offset] !== codes[at]) return false;
    return true;
  }

  private append(spelling: Int32Array, column: number, digits: number, hash: number): void {
    const { entries, size } = this;
    const hasher = new Hasher().word(column);
    this.entryOfTerm.push(entries.length);
    entries.push(size);
    entries.push(column);
    entries.push(spelling.length);
    for (const code of spelling) {
      entries.push(code);
      hasher.word(code);
    }
    this.digitCounts.push(digits);
    this.hashes.push(hash);
    this.hashes.push(hasher.low);
  }

  private growSlots(): void {
    this.slots = new Int32Array(this.slots.length * 4);
    const mask = this.slots.length - 2;
    for (let term = MAX_DIGITS + 1; term < this.size; term++) {
      const hash = this.hashes.items[2 * term];
      let slot = hash & mask;
      while (this.slots[slot + 1] !== FREE) slot = (slot + 2) & mask;
      this.slots[slot] = hash;
      this.slots[slot + 1] = this.entryOfTerm.items[term];
    }
  }
}

function hashOf(codes: Int32Array, start: number, end: number, column: number): number {
  let hash = scramble(column + 2);
  for (let at = start; at < end; at++) hash = Math.imul(hash ^ codes[at], 0x01000193) ^ (hash >>> 17);
  return scramble(hash);
}

function digitsTermOf(codes: Int32Array, start: number, end: number): number {
  if (end - start > MAX_DIGITS) return BREAK;
  for (let at = start; at < end; at++) if (codes[at] < 0x30 || codes[at] > 0x39) return BREAK;
  return end - start;
}
