// The vectors that a saved model needs for rows that stream past.

import { InputError, option } from '../base/messages.ts';
import { quoted } from '../base/wording.ts';
import { ColumnVectors } from '../data/dataset/column-vectors.ts';
import { encoderOf } from '../rule/kinds.ts';
import type { Model, Rule } from '../rule/rule.ts';
import { checkEncoder, type Embed, encodeRows } from './encoding.ts';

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

/** Encodes rows of input cells, for a model that names an encoder. It has checked that `embed` is that encoder. */
export async function rowEncoder(
  rule: Rule,
  embed: Embed | undefined,
): Promise<((rows: readonly (readonly string[])[]) => Promise<RowVector[]>) | undefined> {
  const encoder = encoderOf(rule);
  if (encoder?.name === undefined) return undefined;
  const checked = await checkEncoder(encoder, embed);
  return (rows) => encodeRows(rule as Model, checked, rows);
}

export function refuseWithoutEncoder(rule: Rule): void {
  const name = encoderOf(rule)?.name;
  if (name !== undefined)
    throw new InputError(
      `The model needs the encoder ${quoted(name)}. Give it with ${option('embed')}, and await the result.`,
    );
}
