import { existsSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import type { Embed } from '../../../api/encoding.ts';
import { InputError, option } from '../../../base/messages.ts';
import { SerialQueue } from '../../../base/serial-queue.ts';
import { quoted } from '../../../base/wording.ts';
import { VectorCheck } from '../../../data/dataset/vectors.ts';
import { VectorCache } from './cache.ts';
import { localModel } from './local-model.ts';

export interface OpenEncoderOptions {
  /** An OpenAI-compatible service to send the texts to, such as http://localhost:8080/v1. Default: run the model here. */
  readonly url?: string;
  /** How long the service may take over a request. Default: 60. */
  readonly timeoutSeconds?: number;
  /** Called after each batch of the texts that the cache lacks. */
  readonly onProgress?: (done: number, total: number) => void;
  /** Gets a sentence for each download and each wait. */
  readonly onNote?: (sentence: string) => void;
}

/** Spread this into the options of `learn` or `ask`. */
export interface Encoder {
  readonly embed: Embed;
  /** The name that the journal records. */
  readonly encoder: string;
}

/** Texts that are encoded and saved together, which is all that a kill can lose. */
const BATCH_SIZE = 128;

/** Vectors that were pooled in another way must not be mixed with these, so the way is part of the cache's key. */
const LOCAL_POOLING = 'its own, or the mean';

/** An encoder whose vectors are kept on disk. `model` is a hub name, a folder, or the name that a service knows. */
export function openEncoder(model: string, options: OpenEncoderOptions = {}): Promise<Encoder> {
  return encoderAt(model, options, undefined);
}

/**
 * The encoder of a hub name, if it has already been downloaded. The name may come from a stranger's file, so it is never
 * taken for a path, and nothing is fetched.
 */
export async function keptEncoder(
  model: string,
  options: Omit<OpenEncoderOptions, 'url'>,
): Promise<Encoder | undefined> {
  const folder = join(cacheRoot(), 'models', model);
  const isKept = /^\w[\w.-]*(?:\/\w[\w.-]*)?$/.test(model) && existsSync(join(folder, 'onnx', 'model.onnx'));
  return isKept ? encoderAt(model, options, folder) : undefined;
}

function cacheRoot(): string {
  const { FEWLABEL_CACHE, XDG_CACHE_HOME } = process.env;
  return resolve(FEWLABEL_CACHE || join(XDG_CACHE_HOME || join(homedir(), '.cache'), 'fewlabel'));
}

/** `kept` is the folder of a hub model's copy. */
async function encoderAt(model: string, options: OpenEncoderOptions, kept: string | undefined): Promise<Encoder> {
  const { url, timeoutSeconds = 60, onNote = () => {} } = options;
  if (model.trim() === '')
    throw new InputError(`${option('embed')} names no model. Give one, such as Xenova/all-MiniLM-L6-v2.`);
  const root = cacheRoot();
  const isFolder = url === undefined && !kept && existsSync(model);
  const encode =
    url === undefined
      ? localModel(kept ?? (isFolder ? resolve(model) : model), root, onNote)
      : (await import('./embedding-service.ts')).embeddingService(model, url, timeoutSeconds, onNote);
  // A folder's weights can be replaced under the same name.
  const weights = isFolder && statSync(resolve(model, 'onnx', 'model.onnx'), { throwIfNoEntry: false });
  const key = [model, url, weights && [weights.size, weights.mtimeMs], ...(url === undefined ? [LOCAL_POOLING] : [])];
  return { embed: await withCache(encode, JSON.stringify(key), options), encoder: model };
}

/** Keeps an encoder's vectors on disk. `key` names all that they depend on. */
export async function withCache(encode: Embed, key: string, { onProgress }: OpenEncoderOptions): Promise<Embed> {
  const root = cacheRoot();
  const cache = await VectorCache.open(root, key);
  const check = new VectorCheck();

  async function embed(texts: string[]): Promise<Float32Array[]> {
    const known = await cache.find(texts);
    const remedy = `Check the encoder. If it has changed under the same name, delete ${join(root, 'vectors')}.`;
    const checked = (vector: unknown, text: string): Float32Array =>
      check.checked(vector, () => `for ${quoted(text)}`, remedy);
    for (const [text, vector] of known) checked(vector, text);
    // Texts of one length need no padding. The order is fixed, so a resumed run makes the same batches.
    const lacking = [...new Set(texts)].filter((text) => !known.has(text));
    lacking.sort((left, right) => right.length - left.length || (left < right ? -1 : 1));
    for (let start = 0; start < lacking.length; start += BATCH_SIZE) {
      const batch = lacking.slice(start, start + BATCH_SIZE);
      const replies = await encode(batch);
      const vectors = batch.map((text, at) => checked(replies[at], text));
      await cache.add(batch, vectors);
      for (const [at, text] of batch.entries()) known.set(text, vectors[at]);
      onProgress?.(start + batch.length, lacking.length);
    }
    return texts.map((text) => known.get(text) as Float32Array);
  }
  const queue = new SerialQueue();
  return (texts) => queue.run(() => embed(texts));
}
