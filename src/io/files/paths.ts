import { accessSync, closeSync, constants, openSync, readSync, statSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { InputError, option } from '../../base/messages.ts';
import { fileError } from './file-errors.ts';

function identityOf(path: string): string {
  try {
    const { dev, ino } = statSync(path, { bigint: true });
    return `${dev}:${ino}`;
  } catch {
    return resolve(path);
  }
}

const JOURNAL_START = '{"type":"header"';

function isJournal(path: string): boolean {
  if (!statSync(path, { throwIfNoEntry: false })?.isFile()) return false;
  const [file, start] = [openSync(path, 'r'), Buffer.alloc(JOURNAL_START.length)];
  readSync(file, start);
  closeSync(file);
  return String(start) === JOURNAL_START;
}

/** Refuses, before any work is done, a path that cannot be written or is one of `others` under any name. `name` is its option. */
export function checkOutput(name: string, path: string, others: Record<string, string | undefined>): void {
  for (const [role, other] of Object.entries(others)) {
    if (other !== undefined && identityOf(other) === identityOf(path)) {
      throw new InputError(`Writing ${path} would overwrite the ${role}. Name another file with ${option(name)}.`);
    }
  }
  try {
    if (name !== 'journal' && isJournal(path))
      throw new InputError(
        `Writing ${path} would overwrite a journal of answers. Name another file with ${option(name)}.`,
      );
    const existing = statSync(path, { throwIfNoEntry: false });
    if (existing?.isDirectory())
      throw new InputError(`Cannot write ${path}: it is a folder. Name a file with ${option(name)}.`);
    accessSync(existing ? path : dirname(path), constants.W_OK);
  } catch (error) {
    throw fileError(error, 'write', path);
  }
}

export function checkRuleOutput(path: string, others: Record<string, string | undefined>, name: string = 'out'): void {
  checkOutput(name, path, others);
  if (/\.(?:csv|tsv|tab|jsonl|ndjson|parquet|xlsx?|gz)$/i.test(path)) {
    throw new InputError(
      `${option(name)} names the rule, but ${path} is named like a table or a journal. End it in .json.`,
    );
  }
}
