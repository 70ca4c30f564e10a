// A job has one journal, which is named after what it writes unless the user names it.

import { existsSync, readdirSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { InputError, option } from '../../base/messages.ts';
import { counted, quoted } from '../../base/wording.ts';
import type { Dataset } from '../../data/dataset/dataset.ts';
import { hasOtherClasses, lastSaid } from '../../data/journal/answer-policy.ts';
import { journalInput } from '../../data/journal/schema.ts';
import { openJournal } from '../../io/files/journal-file.ts';
import type { Source } from '../../rule/source.ts';
import type { JobOptions } from './schemas.ts';

const SUFFIX = '.labels.jsonl';

/** The journal of a job that writes `path`. A table's extension and `.gz` are left out, as a rule's `.json` is. */
export const defaultJournalPath = (path: string, tag: string = ''): string =>
  path.replace(/\.(?:json|csv|tsv|tab|txt|jsonl|ndjson|parquet)(?:\.gz)?$/i, '') + tag + SUFFIX;

/** A journal that nobody named may hold another job. Mixing the two would teach nonsense, so the user must choose. */
export function refuseOtherJob(
  path: string,
  { journal, isForeignJournal }: Dataset,
  { classes, question }: Pick<JobOptions<'ask'>, 'classes' | 'question'>,
  mayChangeTable: boolean,
): void {
  const asked = lastSaid(journal, 'question');
  const [why] = [
    asked && question && asked !== question.trim() && `its question was ${quoted(asked)}`,
    hasOtherClasses(journal, classes) && 'it is about other classes',
    isForeignJournal && !mayChangeTable && 'it has no answer for any row of this table',
  ].filter(Boolean);
  if (why)
    throw new InputError(
      `${path} holds another job: ${why}. ${ownJournalRemedy(path)} To learn from those answers too, add ${option('journal', path)}.`,
    );
}

export function ownJournalRemedy(path: string): string {
  let number = 2;
  const other = (): string => `${path.slice(0, -SUFFIX.length)}-${number}${SUFFIX}`;
  while (existsSync(other())) number++;
  return `Give this job a journal of its own, as with ${option('journal', other())}, and name files of its own for what it writes.`;
}

/** A loop may leave many journals in a folder, and only the latest are read. */
const NEIGHBOURS_READ = 5;

/** Tells of a journal beside a new one that has a source's answers for this table. Only the user knows if the question is the same. */
export async function noteOnNeighbours(
  path: string,
  { identities, input }: Dataset,
  source: Source,
): Promise<string | undefined> {
  const neighbours = readdirSync(dirname(path))
    .filter((name) => name.endsWith(SUFFIX))
    .map((name) => join(dirname(path), name))
    .map((other) => ({ other, time: statSync(other, { throwIfNoEntry: false })?.mtimeMs ?? 0 }))
    .sort((left, right) => right.time - left.time);
  for (const { other } of neighbours.slice(0, NEIGHBOURS_READ)) {
    // One that is damaged, or was begun for other input columns, could not be used.
    const usable = openJournal(other).then(({ journal }) => journalInput(journal, input) && journal);
    const hashes = new Set(
      (await usable.catch(() => [])).flatMap((record) =>
        record.type === 'answer' && record.source === source.name
          ? Number.parseInt(record.row.slice(0, 8), 16) | 0
          : [],
      ),
    );
    const count = hashes.size > 0 ? new Set(identities.highs.view().filter((high) => hashes.has(high))).size : 0;
    const naming = source.kind === 'command' ? ` ${option('source', source.name)}` : '';
    if (2 * count > hashes.size)
      return `${other} has ${counted(count, 'answer')} by this source for this table, which this job does not use. If they are to the same question, stop and add ${option('journal', other)}${naming} to keep them.`;
  }
  return undefined;
}
