// Fetches the vectors that are wanted, so that learners and models never wait for anything.

import { dot, unit } from '../base/math/dense.ts';
import { InputError, option } from '../base/messages.ts';
import { counted, quoted } from '../base/wording.ts';
import type { Dataset } from '../data/dataset/dataset.ts';
import { SuppliedVectors } from '../data/dataset/supplied-vectors.ts';
import { PROBE, probeOf, VectorCheck, type VectorRequest } from '../data/dataset/vectors.ts';
import type { ModelEncoder } from '../rule/rule.ts';

/** Gives a vector for each text, in order. No text is blank or longer than 1,000 characters. */
export type Embed = (texts: string[]) => Promise<readonly ArrayLike<number>[]>;

const REMEDY = `Check the encoder, or name another with ${option('embed')}.`;

export async function encode(
  embed: Embed,
  texts: readonly string[],
  check: VectorCheck,
): Promise<Map<string, Float32Array>> {
  const replies = texts.length > 0 ? await embed([...texts]) : [];
  if (replies?.length !== texts.length)
    throw new InputError(`The encoder got ${counted(texts.length, 'text')}, and must give a vector for each.`);
  return new Map(texts.map((text, at) => [text, check.checked(replies[at], () => `for ${quoted(text)}`, REMEDY)]));
}

/** A function that supplies whatever a dataset lacks for a request. It does nothing unless there is an encoder. */
export function vectorSupplier(
  { vectors }: Pick<Dataset, 'vectors'>,
  embed: Embed | undefined,
): (request: VectorRequest) => Promise<void> {
  const check = new VectorCheck();
  return async (request) => {
    if (!embed || !(vectors instanceof SuppliedVectors)) return;
    for (let texts = vectors.lacking(request); texts.length > 0; texts = vectors.lacking(request))
      vectors.add(await encode(embed, texts, check));
  };
}

/** Two copies of one encoder agree far more closely than this, even if one has been quantised. */
const LEAST_LIKENESS = 0.9;

/** Throws an InputError unless `embed` gives the vectors that a model was learned on. */
export async function checkEncoder(
  { name = '', width, probe = [] }: ModelEncoder,
  embed: Embed | undefined,
): Promise<Embed> {
  const own = `The model was learned with the encoder ${quoted(name)}`;
  if (embed === undefined) throw new InputError(`${own}, and needs it to run. Give it with ${option('embed')}.`);
  const [vector] = (await encode(embed, [PROBE.text], new VectorCheck())).values();
  const [now, before] = [probeOf(vector), probe].map((entries) => unit(Float64Array.from(entries)));
  const isSame = dot(now, 0, before, 0, now.length) >= LEAST_LIKENESS || String(probeOf(vector)) === String(probe);
  if (vector.length === width && isSame) return embed;
  const fault =
    vector.length === width ? 'other vectors' : `vectors of ${counted(vector.length, 'number')}, not ${width}`;
  throw new InputError(`${own}, but this one gives ${fault}. Give the model's own encoder with ${option('embed')}.`);
}
