// The words and runs of three letters of each distinct record, weighted by their rarity.

import { IntList } from '../../base/math/int-list.ts';
import { PairTable } from '../../base/math/pair-table.ts';

const [SPACE, HYPHEN, POINT] = [32, 45, 46];
/** A code is a word with a digit, and a model number is a long code that starts with a letter. */
export const [PLAIN_WORD, OTHER_CODE, MODEL_NUMBER] = [0, 1, 2];
/** A cell with more terms than this counts for less, or a description would drown a name. */
const FULL_TERMS = 60;

/** Cell `group * width + column` has its words from `starts[2 * cell]`, and its runs from `starts[2 * cell + 1]`. */
export class RecordTerms {
  readonly starts: Int32Array;
  readonly terms: Int32Array;
  /** The log of the number of records over the number that hold the term. */
  readonly rarities: Float32Array;
  readonly wordKinds: Uint8Array;
  /** The spelling of each model number, with no punctuation. */
  readonly modelNumbers = new Map<number, string>();
  /** How much each cell's terms count, from 0 to 1. */
  readonly scales: Float32Array;
  /** For each group, the length of its vector of words and that of its runs. */
  readonly lengths: Float32Array;
  /** The vector of the held group. */
  readonly held: Float32Array;
  private heldGroup: number | undefined;
  /** The two cosines that the last `similarity` was the mean of. */
  readonly cosines = new Float64Array(2);

  constructor(
    readonly texts: readonly string[],
    readonly width: number,
    readonly groupCount: number,
    onGroup: (group: number) => void,
  ) {
    const [table, terms, counts, lastCells] = [new PairTable(), new IntList(), new IntList(), new IntList()];
    terms.reserve(texts.reduce((total, text) => total + Math.ceil(1.3 * text.length), 0));
    this.starts = new Int32Array(2 * texts.length + 1);
    this.scales = new Float32Array(texts.length);
    const kinds = new IntList();
    let cell = 0;
    const add = (high: number, low: number, code?: string): void => {
      const term = table.add(high, low);
      if (term === counts.length) {
        counts.push(0);
        lastCells.push(-1);
        const isModel = code !== undefined && code.length > 3 && /^\D/.test(code);
        kinds.push(isModel ? MODEL_NUMBER : code === undefined ? PLAIN_WORD : OTHER_CODE);
        if (isModel) this.modelNumbers.set(term, code.replace(/[-.]/g, ''));
      }
      if (lastCells.items[term] === cell) return;
      if (lastCells.items[term] < cell - (cell % width)) counts.items[term]++;
      lastCells.items[term] = cell;
      terms.push(term);
    };
    for (; cell < texts.length; cell++) {
      if (cell % width === 0) onGroup(cell / width);
      eachWord(texts[cell], add);
      this.starts[2 * cell + 1] = terms.length;
      eachRun(texts[cell], add);
      this.starts[2 * cell + 2] = terms.length;
      this.scales[cell] = Math.min(1, FULL_TERMS / (terms.length - this.starts[2 * cell])) ** 0.75;
    }
    this.terms = terms.view();
    this.wordKinds = new Uint8Array(kinds.view());
    this.rarities = Float32Array.from(counts.view(), (count) => Math.log((groupCount + 20) / count));
    this.held = new Float32Array(counts.length);
    this.lengths = new Float32Array(2 * groupCount).fill(1);
    for (let group = 0; group < groupCount; group++) {
      onGroup(group);
      this.similarity(group, group);
      for (let kind = 0; kind < 2; kind++) this.lengths[2 * group + kind] = Math.sqrt(this.cosines[kind]) || 1;
    }
  }

  /** The mean of two TF-IDF cosines, of words and of runs. It is quickest if `one` stays the same from call to call. */
  similarity(one: number, other: number): number {
    this.hold(one);
    const { starts, terms, held, scales, width, lengths, cosines } = this;
    let words = 0;
    let runs = 0;
    for (let cell = other * width; cell < (other + 1) * width; cell++) {
      let at = starts[2 * cell];
      let total = 0;
      for (const end = starts[2 * cell + 1]; at < end; at++) total += held[terms[at]];
      words += total * scales[cell];
      total = 0;
      for (const end = starts[2 * cell + 2]; at < end; at++) total += held[terms[at]];
      runs += total * scales[cell];
    }
    cosines[0] = words / (lengths[2 * one] * lengths[2 * other]);
    cosines[1] = runs / (lengths[2 * one + 1] * lengths[2 * other + 1]);
    return (cosines[0] + cosines[1]) / 2;
  }

  private hold(group: number): void {
    const { starts, terms, held, scales, width, rarities, heldGroup } = this;
    if (group === heldGroup) return;
    if (heldGroup !== undefined) {
      for (let at = starts[2 * heldGroup * width]; at < starts[2 * (heldGroup + 1) * width]; at++) held[terms[at]] = 0;
    }
    for (let cell = group * width; cell < (group + 1) * width; cell++) {
      for (let at = starts[2 * cell]; at < starts[2 * cell + 2]; at++) {
        held[terms[at]] += scales[cell] * rarities[terms[at]] * rarities[terms[at]];
      }
    }
    this.heldGroup = group;
  }
}

type Add = (high: number, low: number, code?: string) => void;

/** A code such as "kx-93" gives its pieces, and itself with no punctuation. A word's high half is negative, unlike a run's. */
function eachWord(text: string, add: Add): void {
  const addWord = (from: number, to: number): void => {
    let high = 1;
    let low = 2;
    let hasDigit = false;
    for (let at = from; at < to; at++) {
      const letter = text.charCodeAt(at);
      if (letter === HYPHEN || letter === POINT) continue;
      hasDigit ||= letter <= 57;
      high = Math.imul(high ^ letter, 0x9e3779b1);
      low = Math.imul(low ^ letter ^ (high >>> 15), 0x85ebca77);
    }
    add(high | (1 << 31), low, hasDigit ? text.slice(from, to) : undefined);
  };
  for (let at = 1, word = 0, piece = 0; at <= text.length; at++) {
    const letter = at < text.length ? text.charCodeAt(at) : SPACE;
    if ((letter !== SPACE && letter !== HYPHEN) || at === piece) continue;
    addWord(piece, at);
    if (letter === SPACE && word < piece) addWord(word, at);
    piece = at + 1;
    if (letter === SPACE) word = piece;
  }
}

/** Runs pass over spaces and punctuation, so that "de la Cruz" is near "Delacruz". */
function eachRun(text: string, add: Add): void {
  for (let at = 0, first = 0, second = SPACE; at <= text.length; at++) {
    const letter = at < text.length ? text.charCodeAt(at) : SPACE;
    if (at < text.length && letter <= POINT) continue;
    if (first !== 0) add(first, (second << 16) | letter);
    first = second;
    second = letter;
  }
}
