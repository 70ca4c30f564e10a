// Measures how two records agree, as a whole and column by column.

import { MODEL_NUMBER, PLAIN_WORD, type RecordTerms } from '../../data/records/record-terms.ts';
import { COLUMN_FEATURES, RECORD_FEATURES } from '../../rule/matcher/weights.ts';

/** One of the two records, and how much of it the other holds. Each term weighs as much as its rarity. */
class Side {
  private group = 0;
  /** For each of its terms, a bit for each column that holds it. Columns that are 32 apart share a bit. */
  private readonly columnBits: Int32Array;
  /** For each column, the weight of its terms, of those in the other's same column, and of those anywhere in the other. */
  readonly totals: Float64Array;
  readonly inColumn: Float64Array;
  readonly anywhere: Float64Array;
  /** For each column, the rarity of its rarest word that the other holds. */
  readonly rarest: Float64Array;
  /** The share of its weight that the other holds. */
  covered = 0;
  /** The rarity of its rarest code that the other holds, and of its rarest code and word that the other lacks. */
  sharedCode = 0;
  lostCode = 0;
  lostWord = 0;
  private squashed: string | undefined;

  constructor(private readonly terms: RecordTerms) {
    this.columnBits = new Int32Array(terms.rarities.length);
    [this.totals, this.inColumn, this.anywhere, this.rarest] = [0, 1, 2, 3].map(() => new Float64Array(terms.width));
    this.mark();
  }

  take(group: number): void {
    if (group === this.group) return;
    const { starts, terms, width } = this.terms;
    const end = starts[2 * (this.group + 1) * width];
    for (let at = starts[2 * this.group * width]; at < end; at++) this.columnBits[terms[at]] = 0;
    this.group = group;
    this.squashed = undefined;
    this.mark();
  }

  lookIn(other: Side): void {
    const { starts, terms, width, rarities, scales, wordKinds } = this.terms;
    const { columnBits } = other;
    let whole = 0;
    let found = 0;
    this.sharedCode = this.lostCode = this.lostWord = 0;
    for (let column = 0, cell = this.group * width; column < width; column++, cell++) {
      const scale = scales[cell];
      let total = 0;
      let inColumn = 0;
      let anywhere = 0;
      let rarest = 0;
      for (let at = starts[2 * cell], runs = starts[2 * cell + 1], end = starts[2 * cell + 2]; at < end; at++) {
        const term = terms[at];
        const bits = columnBits[term];
        const rarity = rarities[term];
        total += rarity;
        if (bits !== 0) anywhere += rarity;
        if (bits & (1 << column)) inColumn += rarity;
        if (at >= runs) continue;
        const kind = wordKinds[term];
        if (bits !== 0 || (kind === MODEL_NUMBER && other.spells(term))) {
          rarest = Math.max(rarest, rarity);
          if (kind !== PLAIN_WORD) this.sharedCode = Math.max(this.sharedCode, rarity);
        } else if (kind === PLAIN_WORD) this.lostWord = Math.max(this.lostWord, rarity * scale);
        else this.lostCode = Math.max(this.lostCode, rarity * scale);
      }
      this.totals[column] = total;
      this.inColumn[column] = inColumn;
      this.anywhere[column] = anywhere;
      this.rarest[column] = rarest;
      whole += total * scale * scale;
      found += anywhere * scale * scale;
    }
    this.covered = found / (whole || 1);
  }

  private mark(): void {
    const { starts, terms, width } = this.terms;
    const { columnBits } = this;
    for (let column = 0, cell = this.group * width; column < width; column++, cell++) {
      for (let at = starts[2 * cell], end = starts[2 * cell + 2]; at < end; at++) columnBits[terms[at]] |= 1 << column;
    }
  }

  /** Model numbers are often split, or have a suffix, in one record and not in the other. */
  private spells(term: number): boolean {
    const { texts, width, modelNumbers } = this.terms;
    this.squashed ??= texts
      .slice(this.group * width, (this.group + 1) * width)
      .join('|')
      .replace(/[-. ]/g, '');
    return this.squashed.includes(modelNumbers.get(term) as string);
  }
}

/** The share of the longer text that the two have in common at the start and the end, which one typo barely lowers. */
function sharedEnds(one: string, other: string): number {
  const most = Math.min(one.length, other.length);
  let start = 0;
  let end = 0;
  while (start < most && one.charCodeAt(start) === other.charCodeAt(start)) start++;
  while (start + end < most && one.charCodeAt(one.length - 1 - end) === other.charCodeAt(other.length - 1 - end)) end++;
  return (start + end) / Math.max(one.length, other.length);
}

export class PairFeatures {
  readonly count: number;
  private readonly one: Side;
  private readonly other: Side;
  private readonly numbers: Float32Array;

  constructor(private readonly terms: RecordTerms) {
    this.count = RECORD_FEATURES.length + terms.width * COLUMN_FEATURES.length;
    this.one = new Side(terms);
    this.other = new Side(terms);
    this.numbers = new Float32Array(terms.texts.length).map((_, cell) => Number(terms.texts[cell]));
  }

  /** Writes the features of two groups from `start`, in 255ths, in the order in which the weights name them. NaN becomes 0. */
  write(first: number, second: number, out: Uint8ClampedArray, start: number): void {
    const { one, other, terms, numbers } = this;
    const { width, texts, cosines, scales } = terms;
    terms.similarity(first, second);
    one.take(first);
    other.take(second);
    one.lookIn(other);
    other.lookIn(one);
    const unique = Math.log(terms.groupCount + 20);
    let [evidence, compared, conflict, against, rarest] = [0, 0, 0, 0, 0];
    let at = start + RECORD_FEATURES.length;
    for (let column = 0; column < width; column++, at += COLUMN_FEATURES.length) {
      const a = first * width + column;
      const b = second * width + column;
      const coverOne = one.anywhere[column] / (one.totals[column] || 1);
      const coverOther = other.anywhere[column] / (other.totals[column] || 1);
      evidence += (coverOne * one.rarest[column] + coverOther * other.rarest[column]) / 2;
      rarest = Math.max(rarest, one.rarest[column], other.rarest[column]);
      if (one.totals[column] === 0 || other.totals[column] === 0) {
        for (let feature = 0; feature < COLUMN_FEATURES.length; feature++) out[at + feature] = 0;
        continue;
      }
      const spelled = one.inColumn[column] > 0 ? sharedEnds(texts[a], texts[b]) : 0;
      const covered = Math.max(coverOne, coverOther, spelled);
      const similar = one.inColumn[column] / Math.sqrt(one.totals[column] * other.totals[column]);
      const weight = Math.sqrt(Math.min(one.totals[column], other.totals[column])) * scales[a] * scales[b];
      const ratio = Math.min(numbers[a], numbers[b]) / Math.max(numbers[a], numbers[b]);
      compared += weight;
      conflict += weight * (1 - covered);
      against += weight * (1 - covered) * (1 - covered);
      out[at] = 255;
      out[at + 1] = spelled === 1 ? 255 : 0;
      out[at + 2] = 255 * similar;
      out[at + 3] = 255 * covered;
      out[at + 4] = (255 * similar * Math.min(one.rarest[column], other.rarest[column])) / unique;
      out[at + 5] = 255 * ratio * ratio;
      out[at + 6] = 255 * spelled;
    }
    // Among very many columns, some always disagree.
    const dilution = Math.max(1, width / 10);
    at = start;
    out[at++] = 255;
    out[at++] = 255 * cosines[0];
    out[at++] = 255 * cosines[1];
    out[at++] = 255 * Math.max(one.covered, other.covered);
    out[at++] = 255 * Math.min(one.covered, other.covered);
    out[at++] = (255 * evidence) / (evidence + unique);
    out[at++] = (255 * conflict) / compared;
    out[at++] = (255 * against) / (against + 20 * dilution);
    out[at++] = (255 * rarest) / unique;
    out[at++] = (255 * Math.max(one.sharedCode, other.sharedCode)) / unique;
    out[at++] = (255 * Math.min(one.lostCode, other.lostCode)) / unique;
    out[at++] = (255 * Math.min(one.lostWord, other.lostWord)) / unique;
    out[at] = (255 * Math.max(one.lostWord, other.lostWord)) / unique;
  }
}
