// The library's entry points for matching, for tables that are lists of objects.

import { InputError, locating, option } from '../base/messages.ts';
import { openLog, unnamedSource } from '../data/journal/answer-policy.ts';
import { columnIn, namesOnEachSide } from '../data/records/compared-columns.ts';
import { type RecordSet, RecordSetBuilder } from '../data/records/record-set.ts';
import { askInPages } from '../interview/matching/candidate-lists.ts';
import type { MatchedPair, MatchResult } from '../interview/matching/match-result.ts';
import { QuestionLoop } from '../interview/question-loop.ts';
import { cellText } from '../rule/cells.ts';
import { parseMatcher } from '../rule/matcher/matcher.ts';
import { sourceNamed, sourceOf } from '../rule/source.ts';
import { conduct } from './conduct.ts';
import { checkedJournal } from './dataset-from-rows.ts';
import { checkOptions } from './option-schema.ts';
import { type ConductOptions, LIBRARY_SCHEMAS, type MatchOptions } from './options.ts';
import { checkMatchOptions, matchDatasetOf, matchRun, matchTargets } from './start-match.ts';

/** Gives those of the candidates that are the same as the record, or undefined or null to skip it. */
export type MatchAnswerer<Of> = (
  record: Of,
  candidates: readonly Of[],
) => readonly Of[] | null | undefined | Promise<readonly Of[] | null | undefined>;

function recordSetOf(tables: readonly (readonly object[])[], id: string | undefined): RecordSet {
  const builder = new RecordSetBuilder();
  const columnsOf = tables.map((rows) => {
    const names = new Set<string>();
    for (const row of rows) for (const name of Object.keys(row)) names.add(name);
    return [...names];
  });
  const keys = id === undefined ? [] : Object.values(namesOnEachSide(id, columnsOf[0]));
  tables.forEach((rows, side) => {
    const table = { name: `the ${tables.length > 1 ? ['left ', 'right '][side] : ''}table`, columns: columnsOf[side] };
    const add = builder.begin({ ...table, key: rows.length > 0 && id ? columnIn(table, keys[side]) : undefined });
    rows.forEach((row, index) => {
      locating(
        () => `Row ${index + 1} of ${table.name}`,
        () => add(table.columns.map((column) => cellText(Reflect.get(row, column)))),
      );
    });
  });
  return builder.build();
}

async function matched<Of extends object>(
  tables: readonly (readonly Of[])[],
  given: MatchOptions & ConductOptions,
  answerer: MatchAnswerer<Of> | undefined,
): Promise<MatchResult> {
  const checked = checkOptions(LIBRARY_SCHEMAS.match, given);
  const options = { ...checked, matcher: checked.matcher && parseMatcher(checked.matcher) };
  checkMatchOptions(options, tables.length);
  const hasTarget = matchTargets(options).length > 0;
  if (answerer === undefined && (hasTarget || (options.budget ?? options.more ?? 0) > 0))
    throw new InputError(`A target or a ${option('budget')} needs answers. Pass a function that gives them.`);
  const [records, journal] = [recordSetOf(tables, options.id), checkedJournal(options.journal ?? [])];
  const { dataset } = matchDatasetOf(records, options, journal, (onShow) => onShow);
  const unnamed = unnamedSource(journal, sourceOf('function', '0'), hasTarget);
  const source = options.source === undefined ? unnamed : sourceNamed(options.source);
  const terms = { question: options.question, shown: dataset.shown, source };
  const { log, staleNotes: warnings } = openLog(dataset, terms, options.onRecord);
  const limits = answerer ? options : { ...options, more: undefined, budget: 0 };
  const run = matchRun({ dataset, log, warnings, rowAt: () => undefined }, limits, { looked: 'lists' });
  const interview = new QuestionLoop(run);
  const objectOf = (row: number): Of => tables[records.sideOf(row)][records.placeOf(row)];

  async function tick(record: number, page: readonly number[]): Promise<number[] | undefined> {
    const candidates = page.map(objectOf);
    const same = await answerer?.(objectOf(record), candidates);
    if (same === undefined || same === null) return undefined;
    if (Array.isArray(same) && same.every((one) => candidates.includes(one)))
      return same.map((one) => candidates.indexOf(one));
    throw new InputError('The function must return some of the candidates that it was given, as `filter` does.');
  }
  await conduct(interview, (_, { index }) => askInPages(run.lists, index, tick), options);
  return interview.result();
}

/** Finds the records of two tables that are the same. With no `answerer` it asks nothing. */
export function match<Left extends object, Right extends object = Left>(
  left: readonly Left[],
  right: readonly Right[],
  options: MatchOptions & ConductOptions = {},
  answerer?: MatchAnswerer<Left | Right>,
): Promise<MatchResult & { readonly pairs: readonly MatchedPair[] }> {
  return matched<Left | Right>([left, right], options, answerer) as ReturnType<typeof match>;
}

/** Puts the records of one table that are the same into clusters. With no `answerer` it asks nothing. */
export function deduplicate<Of extends object>(
  rows: readonly Of[],
  options: MatchOptions & ConductOptions = {},
  answerer?: MatchAnswerer<Of>,
): Promise<MatchResult & { readonly clusters: readonly number[] }> {
  return matched([rows], options, answerer) as ReturnType<typeof deduplicate>;
}
