import { Hasher, scramble } from '../math/hash.ts';
import { IntList } from '../math/int-list.ts';
import { categoryValue } from './cells.ts';
import type { Token, TokenInput } from './rule.ts';
import { joinWords, splitWords, textOf, WordScanner } from './tokeniser.ts';

/** Stands between two terms that form no phrase: the end of a cell, or a word that the vocabulary lacks. */
export const BREAK = 0;

/** The longest number that has a `digits` token. */
export const MAX_DIGITS = 20;

/** The column of a word, since text columns share one vocabulary. */
const TEXT = -1;

/**
 * Numbers the *terms* of a table: its words and category values. Terms 1 to MAX_DIGITS stand for any number of that
 * many digits. A row is encoded as its terms in order, with a BREAK after each cell, so neighbours form a phrase.
 */
export class Vocabulary {
  private readonly scanner = new WordScanner();
  private readonly spellings = new IntList();
  private readonly starts = new IntList();
  private readonly columns = new IntList();
  private readonly digitCounts = new IntList();
  private readonly hashes = new IntList();
  /** One 32-bit hash is shared by some pairs of terms in a large vocabulary. */
  private readonly secondHashes = new IntList();
  /** Pairs of a hash and its term, side by side so that most probes touch no other memory. */
  private slots = new Int32Array(4096);

  constructor(readonly input: TokenInput) {
    this.starts.push(0);
    for (let term = BREAK; term <= MAX_DIGITS; term++) this.append(TEXT, term, term);
  }

  get size(): number {
    return this.columns.length;
  }

  /** Appends the terms of a row's input cells, adding those that are new. */
  encode(cells: readonly string[], terms: IntList): void {
    this.encodeCells(cells, terms, true);
  }

  /** As `encode`, but an unknown term is a BREAK, or its `digits` term if it is a number. */
  encodeKnown(cells: readonly string[], terms: IntList): void {
    this.encodeCells(cells, terms, false);
  }

  /** The term of a token, or the two of a phrase, adding those that are new. */
  termsOf(token: Token): number[] {
    if ('digits' in token) return [token.digits];
    if ('text' in token) return splitWords(token.text).map((word) => this.termOfString(word, TEXT, true));
    return [this.termOfString(categoryValue(token.value), this.input.categories.indexOf(token.column), true)];
  }

  /** The token of one term, or of the phrase of two words. */
  token(term: number, nextTerm?: number): Token {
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
    const column = this.columns.items[term];
    return column === TEXT ? undefined : column;
  }

  /** Feeds a hasher the term's spelling and column, since its number depends on the order of the rows. */
  hashInto(hasher: Hasher, term: number): void {
    hasher.word(this.hashes.items[term]).word(this.secondHashes.items[term]);
  }

  private spelling(term: number): string {
    return textOf(this.spellings.items.subarray(this.starts.items[term], this.starts.items[term + 1]));
  }

  private encodeCells(cells: readonly string[], terms: IntList, grow: boolean): void {
    const { scanner } = this;
    const textCount = this.input.text.length;
    for (let column = 0; column < textCount; column++) {
      scanner.scan(cells[column]);
      const { wordCount } = scanner;
      const codes = scanner.codes.items;
      const bounds = scanner.bounds.items;
      const written = terms.reserve(wordCount);
      for (let word = 0; word < wordCount; word++) {
        written[terms.length + word] = this.termOf(codes, bounds[word], bounds[word + 1], TEXT, grow);
      }
      terms.length += wordCount;
      terms.push(BREAK);
    }
    for (let column = textCount; column < cells.length; column++) {
      const value = categoryValue(cells[column]);
      if (value !== '') terms.push(this.termOfString(value, column - textCount, grow));
      terms.push(BREAK);
    }
  }

  private termOfString(text: string, column: number, grow: boolean): number {
    const { codes } = this.scanner;
    codes.length = 0;
    for (const character of text) codes.push(character.codePointAt(0) as number);
    return this.termOf(codes.items, 0, codes.length, column, grow);
  }

  private termOf(codes: Int32Array, start: number, end: number, column: number, grow: boolean): number {
    let hash = scramble(column + 2);
    for (let at = start; at < end; at++) hash = Math.imul(hash ^ codes[at], 0x01000193) ^ (hash >>> 17);
    hash = scramble(hash);
    const { slots } = this;
    const mask = slots.length - 2;
    let slot = hash & mask;
    for (let term = slots[slot + 1]; term !== BREAK; term = slots[slot + 1]) {
      if (slots[slot] === hash && this.spells(term, codes, start, end, column)) return term;
      slot = (slot + 2) & mask;
    }
    const digits = column === TEXT ? digitsTermOf(codes, start, end) : BREAK;
    if (!grow) return digits;
    for (let at = start; at < end; at++) this.spellings.push(codes[at]);
    slots[slot] = hash;
    slots[slot + 1] = this.size;
    this.append(column, digits, hash);
    if (this.size * 6 > slots.length) this.growSlots();
    return this.size - 1;
  }

  private spells(term: number, codes: Int32Array, start: number, end: number, column: number): boolean {
    const offset = this.starts.items[term] - start;
    if (this.columns.items[term] !== column || this.starts.items[term + 1] !== end + offset) return false;
    const spellings = this.spellings.items;
    for (let at = start; at < end; at++) if (spellings[at + offset] !== codes[at]) return false;
    return true;
  }

  private append(column: number, digits: number, hash: number): void {
    const hasher = new Hasher().word(column);
    for (let at = this.starts.items[this.size]; at < this.spellings.length; at++) hasher.word(this.spellings.items[at]);
    this.secondHashes.push(hasher.low);
    this.starts.push(this.spellings.length);
    this.columns.push(column);
    this.digitCounts.push(digits);
    this.hashes.push(hash);
  }

  private growSlots(): void {
    this.slots = new Int32Array(this.slots.length * 4);
    const mask = this.slots.length - 2;
    for (let term = MAX_DIGITS + 1; term < this.size; term++) {
      const hash = this.hashes.items[term];
      let slot = hash & mask;
      while (this.slots[slot + 1] !== BREAK) slot = (slot + 2) & mask;
      this.slots[slot] = hash;
      this.slots[slot + 1] = term;
    }
  }
}

function digitsTermOf(codes: Int32Array, start: number, end: number): number {
  if (end - start > MAX_DIGITS) return BREAK;
  for (let at = start; at < end; at++) if (codes[at] < 0x30 || codes[at] > 0x39) return BREAK;
  return end - start;
}
