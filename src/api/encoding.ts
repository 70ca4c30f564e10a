// Fetches the vectors that a learner wants, so that the learner itself never waits for anything.

import { InputError, option } from '../common/messages.ts';
import { clipped, counted, quoted } from '../common/wording.ts';
import type { Dataset } from '../dataset/dataset.ts';
import type { TokenPool } from '../dataset/token-pool.ts';
import { SuppliedVectors, VectorCheck } from '../dataset/vectors.ts';
import type { Evidence, Learner } from '../learner/learner.ts';

/** Gives a vector for each text, in order. No text is blank or longer than 1,000 characters. */
export type Embed = (texts: string[]) => Promise<readonly ArrayLike<number>[]>;

/** Sentence encoders are trained on about this much, and their time grows faster than a text's length. */
const LONGEST_TEXT = 1000;

type Table = Pick<Dataset, 'pool' | 'vectors' | 'inputCellsOf'>;

/** A function that supplies whatever the learner lacks for some evidence. It does nothing unless there is an encoder. */
export function vectorSupplier(
  { pool, vectors, inputCellsOf }: Table,
  embed: Embed | undefined,
): (learner: Learner, evidence: Evidence) => Promise<void> {
  const check = new VectorCheck();
  return async (learner, evidence) => {
    if (!embed || !learner.vectorsWanted || pool.kind !== 'tokens' || !(vectors instanceof SuppliedVectors)) return;
    const { groups, names } = vectors.lacking(learner.vectorsWanted(evidence));
    const [ofGroups, ofNames] = [textsOf(groups, pool, inputCellsOf), names.map(textOfName)];
    const texts = [...new Set([...ofGroups.values(), ...ofNames])].filter((text) => text !== '').sort();
    const replies = texts.length > 0 ? await embed([...texts]) : [];
    if (replies?.length !== texts.length)
      throw new InputError(`The encoder got ${counted(texts.length, 'text')}, and must give a vector for each.`);
    const remedy = `Check the encoder, or name another with ${option('embed')}.`;
    const byText = new Map(
      texts.map((text, at) => [text, check.checked(replies[at], () => `for ${quoted(text)}`, remedy)]),
    );
    for (const [group, text] of ofGroups) vectors.groups.set(group, byText.get(text));
    for (const [at, name] of names.entries()) vectors.names.set(name, byText.get(ofNames[at]));
  };
}

export function textToEncode(textCells: readonly string[]): string {
  return clipped(textCells.join('\n').trim(), LONGEST_TEXT).replace(/\p{Cs}/gu, '\ufffd');
}

/** A group's rows may differ in case and punctuation. The least text stands for it, whatever the order of the file. */
function textsOf(groups: readonly number[], pool: TokenPool, inputCellsOf: Table['inputCellsOf']): Map<number, string> {
  const texts = new Map<number, string>();
  for (const row of Int32Array.from(groups.flatMap((group) => Array.from(pool.rowsOf(group)))).sort()) {
    const text = textToEncode(inputCellsOf(row).slice(0, pool.input.text.length));
    const known = texts.get(pool.groupOfRow[row]);
    if (known === undefined || text < known) texts.set(pool.groupOfRow[row], text);
  }
  return texts;
}

/** `card_arrival` and `PlayMusic` as words. A name with no word in it, such as 1, says nothing. */
function textOfName(name: string): string {
  const words = name.replace(/(?<=\p{Ll})(?=\p{Lu})|[_-]+/gu, ' ').trim();
  return /\p{L}/u.test(words) ? clipped(words, LONGEST_TEXT) : '';
}
