import { createReadStream, createWriteStream } from 'node:fs';
import { join } from 'node:path';
import { pipeline as pipe, Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { createGunzip } from 'node:zlib';
import { InputError } from '../../base/messages.ts';
import { fileError } from '../files/file-errors.ts';
import { temporaryFolder } from '../files/scratch.ts';
import { startingWith } from './table.ts';

export const STANDARD_INPUT = '-';

const CHUNK_BYTES = 128 * 1024;
/** Enough to tell formats and byte-order marks apart. */
const HEAD_BYTES = 16;

export interface Bytes {
  /** The first chunk, which `chunks` also starts with. */
  readonly head: Buffer;
  readonly chunks: AsyncGenerator<Buffer>;
  readonly isPacked: boolean;
}

async function* chunksOf(stream: AsyncIterable<Buffer>, name: string): AsyncGenerator<Buffer> {
  try {
    yield* stream;
  } catch (error) {
    if (String((error as NodeJS.ErrnoException).code).startsWith('Z_'))
      throw new InputError(`${name} is a damaged or incomplete gzip file. Fetch or pack it again.`);
    throw fileError(error, 'read', name);
  }
}

async function peek(chunks: AsyncGenerator<Buffer>, isPacked: boolean): Promise<Bytes> {
  let head = Buffer.alloc(0);
  while (head.length < HEAD_BYTES) {
    const next = await chunks.next();
    if (next.done) break;
    head = Buffer.concat([head, next.value]);
  }
  return { head, chunks: startingWith([head], chunks), isPacked };
}

/** The bytes of a file or of standard input, unpacked if they are gzipped. */
export async function openBytes(path: string, name: string): Promise<Bytes> {
  const stream = path === STANDARD_INPUT ? process.stdin : createReadStream(path, { highWaterMark: CHUNK_BYTES });
  const bytes = await peek(chunksOf(stream, name), false);
  if (bytes.head[0] !== 0x1f || bytes.head[1] !== 0x8b) return bytes;
  return peek(
    chunksOf(
      pipe(Readable.from(bytes.chunks), createGunzip({ chunkSize: CHUNK_BYTES }), () => {}),
      name,
    ),
    true,
  );
}

/** Keeps a stream in a file until the process ends, for a format that cannot be read in one pass. */
export async function spool(chunks: AsyncIterable<Buffer>): Promise<string> {
  const path = join(temporaryFolder(), 'table');
  await pipeline(chunks, createWriteStream(path));
  return path;
}
