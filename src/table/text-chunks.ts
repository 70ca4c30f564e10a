import { createReadStream } from 'node:fs';
import { getBOMEncoding, TextDecoder } from '@exodus/bytes/encoding-lite.js';
import { InputError } from '../rule/input-error.ts';
import { fileError } from './file-errors.ts';

const CHUNK_BYTES = 256 * 1024;

export async function* textChunks(path: string): AsyncGenerator<string> {
  let decoder: InstanceType<typeof TextDecoder> | undefined;
  try {
    for await (const bytes of createReadStream(path, { highWaterMark: CHUNK_BYTES })) {
      decoder ??= new TextDecoder(getBOMEncoding(bytes) ?? 'utf-8', { fatal: true });
      yield decoder.decode(bytes, { stream: true });
    }
    if (decoder) yield decoder.decode();
  } catch (error) {
    if (error instanceof TypeError) throw new InputError(`${path} is not UTF-8 text. Save it as "CSV UTF-8".`);
    throw fileError(error, 'read', path);
  }
}
