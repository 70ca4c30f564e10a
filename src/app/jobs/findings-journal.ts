// A job that saves no rule has only its journal to keep.

import { checkOutput } from '../../io/files/paths.ts';
import { defaultJournalPath, type FoundJournal, findJournal, type JournalSearch } from './journal-choice.ts';

/** The journals are NAME.labels.jsonl, NAME.2.labels.jsonl, and so on. */
export function findOwnJournal(
  name: string,
  search: Pick<JournalSearch, 'load' | 'output' | 'isPerson'>,
  job: Parameters<typeof findJournal>[1],
  others: Record<string, string | undefined> = {},
): Promise<FoundJournal> {
  const pathsAt: JournalSearch['pathsAt'] = (number) => ({
    rule: '',
    journal: defaultJournalPath(name, number > 1 ? `.${number}` : ''),
  });
  const check: JournalSearch['check'] = ({ journal }) =>
    checkOutput('journal', journal, { 'input table': job.file, ...others });
  return findJournal({ ...search, pathsAt, startsAfresh: true, check }, job);
}
