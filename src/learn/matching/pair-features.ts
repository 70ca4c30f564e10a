// Measures how two records agree, as a whole and column by column.

import { progressOf } from '../../data/records/record-pool.ts';
import type { RecordTerms } from '../../data/records/record-terms.ts';
import { COLUMN_FEATURES, RECORD_FEATURES } from '../../rule/matcher/weights.ts';
import { tellingWords } from './telling-words.ts';

/** For each group, the plain similarity of its nearest neighbour, and of one that is far down its list. */
export interface Surroundings {
  readonly best: Float32Array;
  readonly crowd: Float32Array;
}

/** One of the two records, and how much of it the other holds. */
class Side {
  group: number | undefined;
  /** For each of its terms, a bit for each column that holds it. */
  readonly columnBits: Int32Array;
  /** For each column, the weight of its terms, of those in the other's same column, and of those anywhere in the other. */
  readonly totals: Float64Array;
  readonly inColumn: Float64Array;
  readonly anywhere: Float64Array;
  /** For each column, the rarity of its rarest word that the other holds. */
  readonly rarest: Float64Array;
  covered = 0;
  sharedCode = 0;
  lostCode = 0;
  lostWord = 0;
  tellingAll = 0;
  tellingFound = 0;
  tellingShared = 0;
  tellingLost = 0;
  private squashed: string | undefined;

  constructor(
    private readonly terms: RecordTerms,
    private readonly telling: Float32Array,
  ) {
    this.columnBits = new Int32Array(terms.rarities.length);
    [this.totals, this.inColumn, this.anywhere, this.rarest] = [0, 1, 2, 3].map(() => new Float64Array(terms.width));
  }

  take(group: number): void {
    if (group === this.group) return;
    const { starts, terms, width } = this.terms;
    const { columnBits, group: last } = this;
    if (last !== undefined) {
      for (let at = starts[2 * last * width], end = starts[2 * (last + 1) * width]; at < end; at++) {
        columnBits[terms[at]] = 0;
      }
    }
    for (let column = 0, cell = group * width; column < width; column++, cell++) {
      for (let at = starts[2 * cell], end = starts[2 * cell + 2]; at < end; at++) columnBits[terms[at]] |= 1 << column;
    }
    this.group = group;
    this.squashed = undefined;
  }

  /** Model numbers are often split, or have a suffix, in one record and not in the other. */
  private spells(code: string): boolean {
    const { texts, width } = this.terms;
    const from = (this.group as number) * width;
    this.squashed ??= texts
      .slice(from, from + width)
      .join('|')
      .replace(/[-. ]/g, '');
    return this.squashed.includes(code);
  }

  lookIn(other: Side): void {
    const { starts, terms, width, rarities, scales, codes } = this.terms;
    const { columnBits } = other;
    let [whole, found, sharedCode, lostCode, lostWord] = [0, 0, 0, 0, 0];
    const { telling } = this;
    let [tellingAll, tellingFound, tellingShared, tellingLost] = [0, 0, 0, 0];
    for (let column = 0, cell = (this.group as number) * width; column < width; column++, cell++) {
      const scale = scales[cell];
      let total = 0;
      let inColumn = 0;
      let anywhere = 0;
      let rarest = 0;
      for (let at = starts[2 * cell], end = starts[2 * cell + 2]; at < end; at++) {
        const bits = columnBits[terms[at]];
        const rarity = rarities[terms[at]];
        total += rarity;
        if (bits === 0) continue;
        anywhere += rarity;
        if (bits & (1 << column)) inColumn += rarity;
      }
      for (let at = starts[2 * cell], end = starts[2 * cell + 1]; at < end; at++) {
        const rarity = rarities[terms[at]];
        const code = codes[terms[at]];
        const tells = telling[terms[at]] * scale;
        tellingAll += tells * tells;
        if (columnBits[terms[at]] === 0) tellingLost = Math.max(tellingLost, tells);
        else {
          tellingFound += tells * tells;
          tellingShared = Math.max(tellingShared, tells);
        }
        if (
          columnBits[terms[at]] !== 0 ||
          (code !== undefined && code.length > 3 && code > ':' && other.spells(code))
        ) {
          rarest = Math.max(rarest, rarity);
          if (code !== undefined) sharedCode = Math.max(sharedCode, rarity);
        } else if (code === undefined) lostWord = Math.max(lostWord, rarity * scale);
        else lostCode = Math.max(lostCode, rarity * scale);
      }
      this.totals[column] = total;
      this.inColumn[column] = inColumn;
      this.anywhere[column] = anywhere;
      this.rarest[column] = rarest;
      whole += total * scale * scale;
      found += anywhere * scale * scale;
    }
    this.covered = found / (whole || 1);
    this.tellingAll = tellingAll;
    this.tellingFound = tellingFound;
    this.tellingShared = tellingShared;
    this.tellingLost = tellingLost;
    this.sharedCode = sharedCode;
    this.lostCode = lostCode;
    this.lostWord = lostWord;
  }
}

/** The share of the longer text that the two have in common at the start and the end, which one typo barely lowers. */
function sharedEnds(one: string, other: string): number {
  const most = Math.min(one.length, other.length);
  let [start, end] = [0, 0];
  while (start < most && one.charCodeAt(start) === other.charCodeAt(start)) start++;
  while (start + end < most && one.charCodeAt(one.length - 1 - end) === other.charCodeAt(other.length - 1 - end)) end++;
  return (start + end) / Math.max(one.length, other.length);
}

export class PairFeatures {
  readonly count: number;
  private readonly one: Side;
  private readonly other: Side;
  private readonly numbers: Float32Array;

  constructor(
    private readonly terms: RecordTerms,
    private readonly surroundings: Surroundings,
    onProgress?: (sentence: string) => void,
  ) {
    this.count = RECORD_FEATURES.length + terms.width * COLUMN_FEATURES.length;
    const telling = tellingWords(terms, progressOf(onProgress, 'Weighing words', terms.groupCount));
    this.one = new Side(terms, telling);
    this.other = new Side(terms, telling);
    this.numbers = new Float32Array(terms.texts.length).map((_, cell) => Number(terms.texts[cell]));
  }

  /** Writes the features of two groups from `start`, in 255ths, in the order in which the weights name them. */
  write(first: number, second: number, out: Uint8ClampedArray, start: number): void {
    const { one, other, terms, numbers } = this;
    const { width, texts, cosines, scales } = terms;
    const { best, crowd } = this.surroundings;
    const similarity = terms.similarity(first, second);
    one.take(first);
    other.take(second);
    one.lookIn(other);
    other.lookIn(one);
    const unique = Math.log(terms.groupCount + 20);
    let [evidence, compared, conflict, rarest] = [0, 0, 0, 0];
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
      const spelled = sharedEnds(texts[a], texts[b]);
      const covered = Math.max(coverOne, coverOther, spelled);
      const similar = one.inColumn[column] / Math.sqrt(one.totals[column] * other.totals[column]);
      const weight = Math.min(one.totals[column], other.totals[column]) ** 0.5 * scales[a] * scales[b];
      compared += weight;
      conflict += weight * (1 - covered);
      out[at] = 255;
      out[at + 1] = similar > 0.999 && texts[a] === texts[b] ? 255 : 0;
      out[at + 2] = 255 * similar;
      out[at + 3] = 255 * covered;
      out[at + 4] = (255 * similar * Math.min(one.rarest[column], other.rarest[column])) / unique;
      out[at + 5] = 255 * (Math.min(numbers[a], numbers[b]) / Math.max(numbers[a], numbers[b])) ** 2;
      out[at + 6] = 255 * spelled;
    }
    at = start;
    out[at++] = 255;
    out[at++] = 255 * cosines[0];
    out[at++] = 255 * cosines[1];
    out[at++] = 255 * Math.max(one.covered, other.covered);
    out[at++] = 255 * Math.min(one.covered, other.covered);
    out[at++] = (255 * evidence) / (evidence + unique);
    out[at++] = (255 * conflict) / compared;
    out[at++] = (255 * rarest) / unique;
    out[at++] = (255 * Math.max(one.sharedCode, other.sharedCode)) / unique;
    out[at++] = (255 * Math.min(one.lostCode, other.lostCode)) / unique;
    out[at++] = (255 * Math.min(one.lostWord, other.lostWord)) / unique;
    out[at++] = (255 * Math.max(one.lostWord, other.lostWord)) / unique;
    out[at++] = 255 * (similarity / Math.max(best[first], best[second])) ** 4;
    out[at++] = (255 * similarity) / Math.min(best[first], best[second]);
    out[at++] = (255 * (crowd[first] + crowd[second])) / 2;
    const [ca, cb] = [one.tellingFound / (one.tellingAll + 1e-3), other.tellingFound / (other.tellingAll + 1e-3)];
    out[at++] = 255 * Math.sqrt(ca * cb);
    out[at++] = 255 * Math.max(ca, cb);
    out[at++] = 255 * Math.min(one.tellingShared, other.tellingShared);
    out[at++] = 255 * Math.min(one.tellingLost, other.tellingLost);
  }
}
