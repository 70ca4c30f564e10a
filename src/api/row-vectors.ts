// The vectors that a saved model needs for rows that stream past.

import { InputError, option } from '../base/messages.ts';
import { quoted } from '../base/wording.ts';
import { ColumnVectors } from '../data/dataset/column-vectors.ts';
import { textToEncode, VectorCheck } from '../data/dataset/vectors.ts';
import { encoderOf } from '../rule/kinds.ts';
import type { Rule } from '../rule/rule.ts';
import { checkEncoder, type Embed, encode } from './encoding.ts';

export type RowVector = Float32Array | undefined;

/** Reads a row's vector from its cell, for a model whose vectors are in a column. */
export function columnReader(rule: Rule): ((cell: string) => RowVector) | undefined {
  const { column, width } = encoderOf(rule) ?? {};
  if (column === undefined) return undefined;
  const vectors = new ColumnVectors(column, width);
  return (cell) => {
    const bytes = vectors.read(cell);
    return bytes && Float32Array.from(bytes);
  };
}

/** Encodes rows of input cells, for a model that names an encoder. It has checked that `embed` is that encoder. A row with no text has no vector. */
export async function rowEncoder(
  rule: Rule,
  embed: Embed | undefined,
): Promise<((rows: readonly (readonly string[])[]) => Promise<RowVector[]>) | undefined> {
  if (rule.kind !== 'model' || rule.encoder?.name === undefined) return undefined;
  const [checked, check] = [await checkEncoder(rule.encoder, embed), new VectorCheck(rule.encoder.width)];
  return async (rows) => {
    const texts = rows.map((cells) => textToEncode(cells.slice(0, rule.text.length)));
    const vectors = await encode(checked, [...new Set(texts.filter(Boolean))], check);
    return texts.map((text) => vectors.get(text));
  };
}

export function refuseWithoutEncoder(rule: Rule): void {
  const name = encoderOf(rule)?.name;
  if (name !== undefined)
    throw new InputError(
      `The model needs the encoder ${quoted(name)}. Give it with ${option('embed')}, and await the result.`,
    );
}
