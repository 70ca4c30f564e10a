// The one place that says what an earlier answer is worth. It counts towards a claim only if fewlabel knows, or the user
// has said, that it is from the same source, for the same question and about the same cells. Otherwise it only teaches.

import { memoised } from '../../base/math/memoised.ts';
import { option } from '../../base/messages.ts';
import { counted } from '../../base/wording.ts';
import { classKey } from '../../rule/class-spelling.ts';
import { schemeFor } from '../../rule/label-scheme.ts';
import { isStale, type Source, sourceNamed, sourceOf } from '../../rule/source.ts';
import { AnswerLog, type Entry, type JournalledTable, type Placed, type SaveRecord, type Terms } from './answer-log.ts';
import type { JournalRecord, RunRecord } from './record.ts';
import { holdsTags } from './schema.ts';

/** What has changed since an answer was given. */
type Change = keyof typeof REASONS;

/** The latest of a source's numbered names that the journal has, or with `isNew` the next. The first has no number. */
function numbered(journal: readonly JournalRecord[], base: Source, mark: '/' | '@', isNew: boolean): Source {
  const suffixes = new Set(
    journal.flatMap((record) =>
      'source' in record && record.source.startsWith(base.name) ? record.source.slice(base.name.length) : [],
    ),
  );
  const numbers = [...suffixes].map((suffix) =>
    suffix === '' ? 1 : suffix[0] === mark ? Number(suffix.slice(1)) || 0 : 0,
  );
  const number = Math.max(0, ...numbers) + Number(isNew);
  return { ...base, name: number > 1 ? `${base.name}${mark}${number}` : base.name };
}

/** Nothing says that a program with no name still answers as it did, so it is a new source for each claim. */
export const unnamedSource = (journal: readonly JournalRecord[], base: Source, makesClaim: boolean): Source =>
  numbered(journal, base, '/', makesClaim);

/** A source that rechecks have shown to have changed is a new version of itself from then on. */
export const versionOf = (journal: readonly JournalRecord[], base: Source, hasChanged: boolean = false): Source =>
  numbered(journal, base, '@', hasChanged);

const runsIn = (journal: readonly JournalRecord[]): RunRecord[] =>
  journal.filter((record) => record.type === 'columns');

/** What a run leaves unsaid is as the journal last had it. */
export function lastSaid<Field extends keyof RunRecord>(
  journal: readonly JournalRecord[],
  field: Field,
): RunRecord[Field] | undefined {
  return runsIn(journal).findLast((run) => run[field] !== undefined)?.[field];
}

/** Gives a test of how the classes that are now declared differ from those that a run's source could choose from. */
function classTest(log: AnswerLog, { source, classes }: Terms): (run: Placed<RunRecord>) => Change | undefined {
  const keyOf = (name: string, at: number): string => classKey(log.renamed(name, at));
  const now = new Set(classes?.map((name) => keyOf(name, -1)));
  // A class that the source itself brought up was open to it all along.
  const broughtUp = new Map<string, Set<string>>();
  let declared = '';
  for (const [at, { record }] of log.records.entries()) {
    if (record.type === 'columns') declared = String(record.classes);
    if (record.type === 'answer' && record.source === source?.name && record.label !== null)
      for (const name of log.scheme.partsOf(record.label))
        broughtUp.set(declared, (broughtUp.get(declared) ?? new Set()).add(keyOf(name, at)));
  }
  return memoised(({ record }: Placed<RunRecord>) => {
    const then = (record.classes ?? []).map((name) => keyOf(name, -1));
    const isKnown = (key: string): boolean =>
      then.includes(key) || broughtUp.get(String(record.classes))?.has(key) === true;
    if (now.size === 0 || (then.every((key) => now.has(key)) && [...now].every(isKnown))) return undefined;
    return [...then, ...(broughtUp.get(String(record.classes)) ?? [])].every((key) => now.has(key))
      ? 'new class'
      : 'classes';
  });
}

/** Gives a test of what has changed for a record, since the run that wrote it. */
function changeTest(
  table: JournalledTable,
  terms: Terms,
): (record: SourceRecord, run: Placed<RunRecord>) => Change | undefined {
  const classChangeSince = classTest(new AnswerLog(table), terms);
  return (record, run) => {
    const { kind } = sourceNamed(record.source);
    // A column is read again at each run, and its answers are put right where a cell has changed.
    if (kind === 'column') return undefined;
    const { question, setup, columns, id, shown } = run.record;
    if (question !== terms.question) return question === undefined ? 'no question' : 'question';
    if (record.source === terms.source?.name) {
      if (classChangeSince(run)) return classChangeSince(run);
      if (setup !== terms.setup) return 'setup';
      // Earlier formats did not record what was shown, so only the cells that identify a row are known to be the same.
      const isAlike = shown
        ? String(shown.toSorted()) === String(terms.shown?.toSorted())
        : terms.shown?.every((column) => columns.includes(column));
      // A person has chosen to go on with the columns that there are now.
      if (!isAlike && (kind !== 'person' || (shown === undefined && id !== undefined))) return 'columns';
    }
    const row = table.rowOfRecord.get(record) ?? table.rowCount;
    if (!('row' in record) || record.shown === undefined || row >= table.rowCount) return undefined;
    return record.shown === (table.hashOfCells?.(row, shown ?? []) ?? record.shown) ? undefined : 'cells';
  };
}

type SourceRecord = Extract<JournalRecord, { readonly source: string }>;

const REASONS = {
  'no question': `before there was a ${option('question')}`,
  'new class': 'before a class was added',
  question: `to another ${option('question')}`,
  classes: 'among other classes',
  setup: 'by another LLM, at another address, or from another file of pairs',
  columns: `on other columns, which ${option('show')} can name`,
  cells: 'on cells that have changed since',
};

export interface OpenedLog {
  readonly log: AnswerLog;
  /** Sentences on the source's answers that no longer count. */
  readonly staleNotes: readonly string[];
}

/** The journal as it bears on a run. What the run leaves unsaid is as the journal last had it. */
export function openLog(table: JournalledTable, given: Terms, save?: SaveRecord): OpenedLog {
  const { journal } = table;
  const terms = {
    ...given,
    question: given.question?.trim() || lastSaid(journal, 'question'),
    classes: given.classes ?? lastSaid(journal, 'classes'),
  };
  return logUnder(table, terms, save);
}

/** The records that no longer count are given to an earlier source, so nothing that follows can take them for the present one's. */
export function logUnder(table: JournalledTable, terms: Terms, save?: SaveRecord): OpenedLog {
  const { journal } = table;
  const [changeOf, rowOfRecord, stale] = [
    changeTest(table, terms),
    new Map(table.rowOfRecord),
    new Map<number, Change>(),
  ];
  let run: Placed<RunRecord> | undefined;
  const judged = journal.map((record, at) => {
    if (record.type === 'columns') run = { record, at };
    const change = 'source' in record && run ? changeOf(record, run) : undefined;
    if (change === undefined || !('source' in record)) return record;
    // A person's answers still teach in full, unless they were to another question.
    const isSound = change !== 'question' && change !== 'classes' && sourceNamed(record.source).kind === 'person';
    const earlier = { ...record, source: sourceOf(isSound ? 'earlier' : 'guess', record.source).name };
    const row = rowOfRecord.get(record);
    if (row !== undefined) rowOfRecord.set(earlier, row);
    if (row !== undefined && record.type === 'answer' && record.source === terms.source?.name) stale.set(row, change);
    return earlier;
  });
  const log = new AnswerLog({ ...table, journal: judged, rowOfRecord }, save, terms);
  if (terms.source) for (const row of log.answersOf(terms.source).keys()) stale.delete(row);
  const staleNotes = Array.from(new Set(stale.values()), (change) => {
    const count = [...stale.values()].filter((one) => one === change).length;
    const worth = table.questions
      ? "None of those counts towards a claim, and only a person's are still obeyed."
      : 'Those still teach, but a claim asks their rows again.';
    return `The journal has ${counted(count, 'answer')} given ${REASONS[change]}. ${worth}`;
  });
  return { log, staleNotes };
}

/** Whether a journal knows none of some classes, or has answers for a declared one that has given way to a new one. */
export function hasOtherClasses(journal: readonly JournalRecord[], classes: readonly string[] = []): boolean {
  const keysIn = (
    namesOf: (record: JournalRecord) => string | readonly string[] | false | null | undefined,
  ): Set<string> => new Set([...new Set(journal.flatMap((record) => namesOf(record) || []))].map(classKey));
  const declared = keysIn((record) => record.type === 'columns' && record.classes);
  const answered = keysIn(
    (record) => record.type === 'answer' && record.label && schemeFor(holdsTags(journal)).partsOf(record.label),
  );
  const renamed = keysIn((record) => record.type === 'rename' && [...record.from, record.to]);
  const [known, now] = [new Set([...declared, ...answered, ...renamed]), classes.map(classKey)];
  if (now.length < 2 || known.size < 2 || now.every((key) => known.has(key))) return false;
  return (
    !now.some((key) => known.has(key)) ||
    [...declared].some((key) => answered.has(key) && !renamed.has(key) && !now.includes(key))
  );
}

/**
 * The sources whose answers teach only as guesses do. A person's never do. A run with no source takes a person's word
 * over a column's, and a column's over a program's.
 */
export function guessersIn({ sourceNames, terms: { source: own } }: AnswerLog): string[] {
  const kinds = new Set(sourceNames.map((name) => sourceNamed(name).kind));
  return sourceNames.filter((name) => {
    const { kind } = sourceNamed(name);
    if (name === own?.name || kind === 'person' || kind === 'earlier') return false;
    return own !== undefined || kind === 'guess' || kinds.has('person') || (kinds.has('column') && kind !== 'column');
  });
}

/**
 * Each source's latest answer for each row, with the one that teaches first. A person comes before the run's own source,
 * that before a column, and a column before any other program. Of two columns the earlier stands, and of two
 * programs the later, which is likely to be a mended one. A skip comes last.
 */
export function rankedAnswers(entries: readonly Entry[], own: Source | undefined): Map<number, Entry[]> {
  const rankOf = ({ record: { source, label }, at }: Entry): [tier: number, order: number] => {
    const { kind } = sourceNamed(source);
    if (label === null) return [5, 0];
    if (kind === 'person') return [0, source === own?.name ? -Infinity : -at];
    if (source === own?.name) return [1, 0];
    return kind === 'column' ? [2, at] : [isStale(source) ? 4 : 3, -at];
  };
  const byRank = (left: Entry, right: Entry): number =>
    rankOf(left)[0] - rankOf(right)[0] || rankOf(left)[1] - rankOf(right)[1];
  const ranked = new Map<number, Entry[]>();
  for (const entry of entries) {
    const others = ranked.get(entry.row)?.filter(({ record }) => record.source !== entry.record.source);
    ranked.set(entry.row, others ? [...others, entry].sort(byRank) : [entry]);
  }
  return ranked;
}
