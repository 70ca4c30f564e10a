import { rmSync } from 'node:fs';
import { chmod, realpath, rename, rm, stat, writeFile } from 'node:fs/promises';
import { fileError } from './file-errors.ts';

/** Replaces a file whole or not at all: a crash leaves the old content. */
export async function writeAtomically(
  path: string,
  content: string | Uint8Array | AsyncIterable<string | Uint8Array>,
): Promise<void> {
  const existing = await stat(path).catch(() => undefined);
  const target = existing?.isFile() ? await realpath(path) : path;
  const draft = `${target}.${process.pid}.tmp`;
  const removeDraft = (): void => rmSync(draft, { force: true });
  process.once('exit', removeDraft);
  try {
    // A device or a pipe, such as /dev/null, has to be written in place.
    if (existing && !existing.isFile()) return await writeFile(path, content);
    await writeFile(draft, content, { flush: true });
    if (existing) await chmod(draft, existing.mode);
    await rename(draft, target);
  } catch (error) {
    await rm(draft, { force: true }).catch(() => {});
    throw fileError(error, 'write', path);
  } finally {
    process.off('exit', removeDraft);
  }
}
