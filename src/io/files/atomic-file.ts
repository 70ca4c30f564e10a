import { rmSync } from 'node:fs';
import { chmod, realpath, rename, rm, stat, writeFile } from 'node:fs/promises';
import { basename, dirname } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileError } from './file-errors.ts';
import { refuseDatabase } from './paths.ts';
import { removeLeftovers } from './scratch.ts';

/** Replaces a file whole or not at all: a crash leaves the old content. */
export async function writeAtomically(
  path: string,
  content: string | Uint8Array | AsyncIterable<string | Uint8Array>,
): Promise<void> {
  const existing = await stat(path).catch(() => undefined);
  const isReplaceable = existing?.isFile() && existing.nlink > 0;
  const target = isReplaceable ? await realpath(path) : path;
  const draft = `${target}.${process.pid}.tmp`;
  const removeDraft = (): void => rmSync(draft, { force: true });
  process.once('exit', removeDraft);
  try {
    refuseDatabase(path);
    // A device such as /dev/null, a pipe or an open file with no name has to be written in place.
    if (existing && !isReplaceable) return await writeFile(path, content);
    removeLeftovers(dirname(target), (name) =>
      name.startsWith(`${basename(target)}.`)
        ? /^(\d+)\.tmp$/.exec(name.slice(basename(target).length + 1))?.[1]
        : undefined,
    );
    await writeFile(draft, content, { flush: true, mode: existing?.mode });
    if (existing) await chmod(draft, existing.mode);
    await renamePatiently(draft, target);
  } catch (error) {
    await rm(draft, { force: true }).catch(() => {});
    throw fileError(error, 'write', path);
  } finally {
    process.off('exit', removeDraft);
  }
}

const RENAME_WAITS_MS = [10, 30, 100, 300, 600];

/** On Windows, a virus scanner or an indexer holds a new file open for a moment. */
async function renamePatiently(from: string, to: string): Promise<void> {
  for (const wait of RENAME_WAITS_MS) {
    try {
      return await rename(from, to);
    } catch (error) {
      if (!['EPERM', 'EBUSY', 'EACCES'].includes((error as NodeJS.ErrnoException).code ?? '')) throw error;
      await sleep(wait);
    }
  }
  await rename(from, to);
}
