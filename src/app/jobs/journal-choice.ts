// A journal that nobody named may hold another job's answers. So a folder can have several, and a run finds its own.
import { existsSync } from 'node:fs';
import { dirname, relative } from 'node:path';
import { InputError, option } from '../../base/messages.ts';
import { AnswerLog } from '../../data/journal/answer-log.ts';
import { classChange, isForOtherOutput } from '../../data/journal/job-match.ts';
import type { JournalRecord } from '../../data/journal/record.ts';
import { openJournal } from '../../io/files/journal-file.ts';
import { ruleAt } from '../../io/files/rule-saver.ts';
import { STANDARD_INPUT } from '../../io/table/bytes.ts';
import type { Rule } from '../../rule/rule.ts';
import type { Loaded } from './load.ts';
import type { JobOptions } from './schemas.ts';

export interface JournalSearch {
  /** The rule and the journal that a run would use first, second, and so on. */
  pathsAt(number: number): { readonly rule: string; readonly journal: string };
  /** Set if the run starts a journal of its own when none knows its table. Otherwise it takes the first. */
  readonly startsAfresh: boolean;
  /** The labelled table that the run writes, if it writes one, and whether a person answers for it. */
  readonly output?: string;
  readonly isPerson?: boolean;
  /** Throws an InputError if the run must not write to these paths. */
  check(paths: { readonly rule: string; readonly journal: string }): void;
  load(journal: readonly JournalRecord[]): Promise<Loaded>;
}

export interface FoundJournal extends Loaded {
  readonly rulePath: string;
  readonly journalPath: string;
  readonly log: AnswerLog;
  /** Whether the rule's path is shared with another job's journal. */
  readonly sharesRule: boolean;
}

export function defaultJournalPath(rulePath: string, tag: string = ''): string {
  return `${rulePath.replace(/\.json$/i, '')}${tag}.labels.jsonl`;
}

/** The journals of a rule whose path is fixed: rule.labels.jsonl, rule.2.labels.jsonl, and so on. */
export function journalsOf(rule: string, namedAfter: string = rule): JournalSearch['pathsAt'] {
  return (number) => ({ rule, journal: defaultJournalPath(namedAfter, number > 1 ? `.${number}` : '') });
}

export async function findJournal(
  search: JournalSearch,
  { file, journal: named, classes }: Pick<JobOptions<'ask'>, 'file' | 'journal' | 'classes'>,
): Promise<FoundJournal> {
  const { pathsAt, startsAfresh, load } = search;
  let first: FoundJournal | undefined;
  let passedOver: { why: string; mayUse: boolean } | undefined;
  for (let number = 1; ; number++) {
    const paths = { ...pathsAt(number), ...(named !== undefined && { journal: named }) };
    const isNew = !existsSync(paths.journal);
    if (first && isNew && !startsAfresh) return first;
    search.check(paths);
    const { journal, onRecord } = await openJournal(paths.journal);
    const output = search.output === undefined ? null : relative(dirname(paths.journal), search.output);
    const change = named === undefined ? classChange(journal, classes) : undefined;
    if (change || (named === undefined && output !== null && isForOtherOutput(journal, output, !!search.isPerson))) {
      passedOver ??= {
        why: change ? 'is about other classes' : 'was begun for another output',
        mayUse: change !== 'unrelated',
      };
      continue;
    }
    if (first && file === STANDARD_INPUT)
      throw new InputError(
        `${first.journalPath} has no answer for any row of this table. Name a journal with ${option('journal')}.`,
      );
    const loaded = await load(journal);
    const log = new AnswerLog(loaded.dataset, onRecord);
    log.run = { output };
    const sharesRule =
      named === undefined && pathsAt(2).rule === paths.rule && (number > 1 || existsSync(pathsAt(2).journal));
    const found = { ...loaded, rulePath: paths.rule, journalPath: paths.journal, log, sharesRule };
    if (named === undefined && loaded.dataset.isForeignJournal) {
      first ??= found;
      passedOver ??= { why: 'has no answer for any row of this table', mayUse: true };
      continue;
    }
    const usual = pathsAt(1).journal;
    if (!passedOver || !isNew) return found;
    const remedy = ` If it asks the same question and should use those answers, add ${option('journal', usual)}.`;
    const warning = `${usual} ${passedOver.why}, so this job starts afresh, with its answers in ${paths.journal}${paths.rule && ` and its rule in ${paths.rule}`}.${passedOver.mayUse ? remedy : ''}`;
    return { ...found, dataset: { ...found.dataset, warnings: [warning, ...found.dataset.warnings] } };
  }
}

/** The rule whose pins and notes a run keeps. Where two jobs save to one path, the rule there may be the other's. */
export async function ruleToKeep({ rulePath, sharesRule, dataset }: FoundJournal): Promise<Rule | undefined> {
  const rule = await ruleAt(rulePath);
  return sharesRule && rule?.learnedOn !== dataset.inputsHash ? undefined : rule;
}
