import { createHash } from 'node:crypto';
import { mkdir, readdir, readFile, rm, stat, utimes } from 'node:fs/promises';
import { join } from 'node:path';
import { InputError } from '../../../base/messages.ts';
import { writeAtomically } from '../../files/atomic-file.ts';
import { fileError } from '../../files/file-errors.ts';

const KEY_BYTES = 16;
const EXTENSION = '.vectors';

/** Recent vectors are spared whatever their size, so that a large job can be resumed without paying for them again. */
const KEPT = { bytes: 2e9, recentMs: 7 * 24 * 3600 * 1000 };

/** Deletes the batches of any encoder that are over the bound, the longest unused first. Another run may be doing the same. */
async function prune(folder: string): Promise<void> {
  const names = await readdir(folder, { recursive: true }).catch(() => []);
  const batches: { path: string; size: number; usedAt: number }[] = [];
  for (const path of names.filter((name) => name.endsWith(EXTENSION)).map((name) => join(folder, name))) {
    const file = await stat(path).catch(() => undefined);
    if (file) batches.push({ path, size: file.size, usedAt: file.mtimeMs });
  }
  let bytes = 0;
  for (const { path, size, usedAt } of batches.sort((left, right) => right.usedAt - left.usedAt)) {
    bytes += size;
    if (bytes > KEPT.bytes && usedAt < Date.now() - KEPT.recentMs) await rm(path).catch(() => {});
  }
}

const hashOf = (content: string | Uint8Array): string =>
  createHash('sha256')
    .update(content)
    .digest('hex')
    .slice(0, 2 * KEY_BYTES);

/**
 * One encoder's vectors on disk, by a hash of their text. A file holds a batch: its count, its keys, and its vectors. It is
 * written whole and named by its own hash, so neither a kill nor a second run can tear it, and damage shows.
 */
export class VectorCache {
  private readonly fileOfKey = new Map<string, string>();

  private constructor(private readonly folder: string) {}

  static async open(root: string, encoder: string): Promise<VectorCache> {
    const cache = new VectorCache(join(root, 'vectors', hashOf(encoder)));
    await mkdir(cache.folder, { recursive: true }).catch((error) => {
      throw new InputError(`Cannot keep vectors in ${root} (${error.code}). Name another folder in FEWLABEL_CACHE.`);
    });
    await prune(join(root, 'vectors'));
    for (const file of (await readdir(cache.folder)).filter((name) => name.endsWith(EXTENSION)).sort())
      for (const key of (await cache.read(file)).keys()) cache.fileOfKey.set(key, file);
    return cache;
  }

  /** The vectors of those texts that it holds. */
  async find(texts: readonly string[]): Promise<Map<string, Float32Array>> {
    const textOfKey = new Map(texts.map((text) => [hashOf(text), text]));
    const found = new Map<string, Float32Array>();
    for (const file of new Set([...textOfKey.keys()].flatMap((key) => this.fileOfKey.get(key) ?? []))) {
      // A file's time says when it was last used. A cache that cannot be written is still worth reading.
      await utimes(join(this.folder, file), new Date(), new Date()).catch(() => {});
      for (const [key, vector] of await this.read(file)) {
        const text = textOfKey.get(key);
        if (text !== undefined && this.fileOfKey.get(key) === file) found.set(text, vector.slice());
      }
    }
    return found;
  }

  async add(texts: readonly string[], vectors: readonly Float32Array[]): Promise<void> {
    const keys = texts.map(hashOf);
    const bytes = Buffer.concat([
      new Uint8Array(Uint32Array.of(keys.length).buffer),
      Buffer.from(keys.join(''), 'hex'),
      ...vectors.map((vector) => new Uint8Array(vector.buffer, vector.byteOffset, vector.byteLength)),
    ]);
    const file = hashOf(bytes) + EXTENSION;
    await writeAtomically(join(this.folder, file), bytes);
    for (const key of keys) this.fileOfKey.set(key, file);
  }

  private async read(file: string): Promise<Map<string, Float32Array>> {
    const path = join(this.folder, file);
    const bytes = await readFile(path).catch((error) => {
      if (error.code !== 'ENOENT') throw fileError(error, 'read', path);
    });
    // Another run may have pruned it, and its texts are then encoded again.
    if (!bytes) return new Map();
    if (hashOf(bytes) + EXTENSION !== file)
      throw new InputError(`The cached vectors in ${path} are damaged. Delete that file, and they are encoded again.`);
    const count = bytes.readUInt32LE(0);
    const numbers = new Float32Array(new Uint8Array(bytes.subarray(4 + count * KEY_BYTES)).buffer);
    const width = numbers.length / count;
    return new Map(
      Array.from({ length: count }, (_, at) => [
        bytes.toString('hex', 4 + at * KEY_BYTES, 4 + (at + 1) * KEY_BYTES),
        numbers.subarray(at * width, (at + 1) * width),
      ]),
    );
  }
}
