// Temporary files. A kill cannot remove them, so each has no name, or one that tells a later run that its owner is gone.

import { randomUUID } from 'node:crypto';
import { closeSync, mkdtempSync, openSync, readdirSync, readSync, rmSync, unlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Blocks } from '../../data/dataset/row-store.ts';
import { fileError } from './file-errors.ts';

export function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code !== 'ESRCH';
  }
}

/** Removes what killed runs have left in a folder. `pidIn` gives the owner of a name that is one of ours. */
export function removeLeftovers(folder: string, pidIn: (name: string) => string | undefined): void {
  try {
    for (const name of readdirSync(folder))
      if (pidIn(name) !== undefined && !isRunning(Number(pidIn(name))))
        rmSync(join(folder, name), { recursive: true, force: true });
  } catch {
    // They are another user's, or the folder is missing, which the write itself will report.
  }
}

const folders: string[] = [];

/** A folder that is removed when the process ends. */
export function temporaryFolder(): string {
  if (folders.length === 0) {
    removeLeftovers(tmpdir(), (name) => /^fewlabel-run-(\d+)-\w{6}$/.exec(name)?.[1]);
    process.once('exit', () => {
      for (const folder of folders) rmSync(folder, { recursive: true, force: true });
    });
  }
  folders.push(mkdtempSync(join(tmpdir(), `fewlabel-run-${process.pid}-`)));
  return folders[folders.length - 1];
}

const abandoned = new FinalizationRegistry(closeSync);

/** A list of byte strings in a file with no name. */
export class ScratchFile {
  private readonly file: number;
  private readonly starts: number[] = [0];

  constructor() {
    const path = join(tmpdir(), `fewlabel-${randomUUID()}`);
    this.file = this.explaining(() => openSync(path, 'wx+', 0o600));
    unlinkSync(path);
    abandoned.register(this, this.file, this);
  }

  get length(): number {
    return this.starts.length - 1;
  }

  push(bytes: Uint8Array): void {
    this.explaining(() => writeFileSync(this.file, bytes));
    this.starts.push(this.starts[this.length] + bytes.length);
  }

  at(index: number): Buffer {
    const bytes = Buffer.allocUnsafe(this.starts[index + 1] - this.starts[index]);
    readSync(this.file, bytes, 0, bytes.length, this.starts[index]);
    return bytes;
  }

  close(): void {
    if (abandoned.unregister(this)) closeSync(this.file);
  }

  private explaining<Value>(work: () => Value): Value {
    try {
      return work();
    } catch (error) {
      throw fileError(error, 'write', `a copy of the table in the temporary folder ${tmpdir()}`);
    }
  }
}

const MOST_CHARACTERS_IN_MEMORY = 8_000_000;

/** Keeps the first blocks of a table in memory, and those of a large one on disk. */
export class SpilledBlocks implements Blocks {
  private readonly first: string[] = [];
  private rest: ScratchFile | undefined;
  private characters = 0;

  get length(): number {
    return this.first.length + (this.rest?.length ?? 0);
  }

  push(block: string): void {
    this.characters += block.length;
    if (this.characters > MOST_CHARACTERS_IN_MEMORY) this.rest ??= new ScratchFile();
    if (this.rest) this.rest.push(Buffer.from(block));
    else this.first.push(block);
  }

  at(index: number): string | undefined {
    return this.first[index] ?? this.rest?.at(index - this.first.length).toString();
  }
}
