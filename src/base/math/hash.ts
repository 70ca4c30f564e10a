// Journals store these hashes, so the arithmetic is part of their format and must never change.

/** Spreads every bit of a 32-bit word over the whole word, one to one. */
export function scramble(word: number): number {
  let bits = Math.imul(word ^ (word >>> 16), 0x85ebca6b);
  bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
  return bits ^ (bits >>> 16);
}

/** A running 64-bit hash, held as two 32-bit halves. It tells rows apart; it is not cryptographic. */
export class Hasher {
  private left = 0;
  private right = 0;

  constructor() {
    this.reset();
  }

  reset(): this {
    this.left = 0x243f6a88;
    this.right = 0x13198a2e;
    return this;
  }

  word(word: number): this {
    const left = Math.imul(this.left ^ word, 0x9e3779b1);
    const right = Math.imul((this.right + word) | 0, 0x85ebca77);
    this.left = (((left << 13) | (left >>> 19)) + right) | 0;
    this.right = right ^ (right >>> 15) ^ this.left;
    return this;
  }

  /** The length goes in too, so "ab" then "c" differs from "a" then "bc". */
  text(text: string): this {
    for (let at = 0; at < text.length; at++) this.word(text.charCodeAt(at));
    return this.word(~text.length);
  }

  get high(): number {
    return scramble(this.left ^ scramble(this.right));
  }

  get low(): number {
    return scramble((this.right + this.high) | 0);
  }

  get hex(): string {
    return hexOf(this.high, this.low);
  }
}

/** A hash of a collection, whatever its order: the sum of its members' hashes. */
export class BagHasher {
  private high = 0;
  private low = 0;

  add(high: number, low: number): void {
    this.high = (this.high + high) | 0;
    this.low = (this.low + low) | 0;
  }

  get hex(): string {
    return hexOf(this.high, this.low);
  }
}

export function hexOf(high: number, low: number): string {
  return (high >>> 0).toString(16).padStart(8, '0') + (low >>> 0).toString(16).padStart(8, '0');
}
