import { unit } from '../../base/math/dense.ts';
import { BagHasher, Hasher } from '../../base/math/hash.ts';
import { InputError } from '../../base/messages.ts';
import { clipped, counted } from '../../base/wording.ts';
import type { ModelEncoder } from '../../rule/rule.ts';
import type { TokenPool } from './token-pool.ts';

/** What an encoder makes of a pool's rows and of other texts. A vector is undefined where it has nothing to go on. */
export interface Vectors {
  ofRow(row: number): Float32Array | undefined;
  /** A group's rows may differ in case and punctuation, and this does not depend on their order. */
  ofGroup(group: number): Float32Array | undefined;
  ofText(text: string): Float32Array | undefined;
  /** What a model must know to get such vectors again. */
  encoder(): ModelEncoder;
  /** A hash of all the table's vectors, whatever the order of its rows. It is undefined until every row has been encoded. */
  hash(): string | undefined;
}

/** The vectors that some work reads. */
export interface VectorRequest {
  readonly groups?: readonly number[];
  readonly rows?: readonly number[] | 'all';
  readonly texts?: readonly string[];
}

/** A model keeps the start of its encoder's vector for this sentence. */
export const PROBE = { text: 'A short sentence that tells one encoder from another.', length: 32 };

/** Sentence encoders are trained on about this much, and their time grows faster than a text's length. */
const LONGEST_TEXT = 1000;

export function textToEncode(textCells: readonly string[]): string {
  return clipped(textCells.join('\n').trim(), LONGEST_TEXT).replace(/\p{Cs}/gu, '\ufffd');
}

export function hashOfVectors(rowCount: number, vectorOf: Vectors['ofRow'], pool: TokenPool): string {
  const [all, hasher] = [new BagHasher(), new Hasher()];
  for (let row = 0; row < rowCount; row++) {
    hasher.reset().word(pool.hashOfInput(row));
    for (const word of new Int32Array(vectorOf(row)?.buffer ?? new ArrayBuffer(0))) hasher.word(word);
    all.add(hasher.high, hasher.low);
  }
  return all.hex;
}

/** Holds all the vectors of a run to one width, and to finite numbers. */
export class VectorCheck {
  private width: number | undefined;

  /** `modelWidth` is that of the model which is to read them, if there is one. */
  constructor(private readonly modelWidth?: number) {
    this.width = modelWidth;
  }

  /** `origin` completes "The vector …", and `remedy` is a sentence. */
  checked(value: unknown, origin: () => string, remedy: string): Float32Array {
    const refuse = (fault: string): InputError => new InputError(`The vector ${origin()} ${fault}. ${remedy}`);
    const list = (Array.isArray(value) || ArrayBuffer.isView(value) ? value : []) as ArrayLike<unknown>;
    if (!(list.length > 0)) throw refuse('is not a list of numbers, such as [0.1, -0.4]');
    const vector = Float32Array.from(list, (entry) => (typeof entry === 'number' ? entry : Number.NaN));
    const at = vector.findIndex((entry) => !Number.isFinite(entry));
    if (at >= 0) throw refuse(`has no finite number at place ${at + 1}`);
    this.width ??= vector.length;
    if (vector.length !== this.width)
      throw refuse(
        `has ${counted(vector.length, 'number')}, but ${this.modelWidth ? "the model's" : 'earlier ones'} have ${this.width}`,
      );
    return vector;
  }
}

export function probeOf(vector: Float32Array): number[] {
  return Array.from(unit(Float64Array.from(vector)).subarray(0, PROBE.length), (entry) => Number(entry.toFixed(3)) + 0);
}

/** `card_arrival` and `PlayMusic` as words, and then the class's other texts. A text with no letter, such as 1, says nothing. */
export function textsOfClass(name: string, descriptions: ReadonlyMap<string, readonly string[]> | undefined): string[] {
  const words = name.replace(/(?<=\p{Ll})(?=\p{Lu})|[_-]+/gu, ' ');
  return [words, ...(descriptions?.get(name) ?? [])]
    .filter((text) => /\p{L}/u.test(text))
    .map((text) => textToEncode([text]));
}
