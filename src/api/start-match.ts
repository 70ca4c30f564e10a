// Puts together the parts of an interview that matches records, from any source of tables.

import { InputError, option } from '../base/messages.ts';
import { counted, quoted } from '../base/wording.ts';
import type { Goal } from '../certify/audit/attempt-register.ts';
import { fileSubject } from '../certify/audit/subject.ts';
import type { JournalRecord } from '../data/journal/record.ts';
import { ClusterIds } from '../data/records/cluster-ids.ts';
import {
  describeColumns,
  isPlainKey,
  namedColumns,
  namesOnEachSide,
  usualColumns,
} from '../data/records/compared-columns.ts';
import { comparedCells, type MatchDataset, matchDataset, shownRecord } from '../data/records/match-dataset.ts';
import { notationWarnings } from '../data/records/notations.ts';
import { RecordPool } from '../data/records/record-pool.ts';
import type { RecordSet } from '../data/records/record-set.ts';
import { CandidateLists } from '../interview/matching/candidate-lists.ts';
import { MatchCourse } from '../interview/matching/match-course.ts';
import { MatchLearning } from '../interview/matching/match-learning.ts';
import type { MatchResult } from '../interview/matching/match-result.ts';
import type { Run } from '../interview/question-loop.ts';
import { matchLearner } from '../learn/matching/learner.ts';
import type { MatchScope, Target } from '../rule/certificate.ts';
import type { ColumnPair, Matcher } from '../rule/matcher/matcher.ts';
import { DEFAULT_CONFIDENCE, type MatchOptions } from './options.ts';
import { type RunInputs, runOf, USUAL_BUDGET } from './start.ts';
import { refuseFineTarget } from './targets.ts';

export function matchTargets(options: Pick<MatchOptions, 'precision' | 'recall'>): Target[] {
  return (['precision', 'recall'] as const).flatMap((metric) => {
    const target = options[metric];
    if (target !== undefined) refuseFineTarget(metric, target);
    return target === undefined ? [] : { metric, target };
  });
}

type Limits = Pick<MatchOptions, 'budget' | 'more' | 'matcher' | 'precision' | 'recall'>;

/** Without a target nothing else would end a run, and a saved matcher has nothing to learn. */
export function matchBudget(options: Limits): number | undefined {
  const { budget, more, matcher } = options;
  if ((budget ?? more) !== undefined || matchTargets(options).length > 0) return budget;
  return matcher ? 0 : USUAL_BUDGET.match;
}

/** Refuses what can be told from the options, before any table is read. */
export function checkMatchOptions(options: MatchOptions, tables: number): void {
  const { matcher, on, oneToOne, id } = options;
  const [fault] = [
    oneToOne && tables === 1 && `${option('oneToOne')} is for two tables. Name another, or leave it out.`,
    matcher && on && `A matcher compares the columns that it was learned on. Leave out ${option('on')}.`,
    matcher &&
      matcher.tables !== tables &&
      `The matcher was learned on ${counted(matcher.tables, 'table')}, and this run has ${tables}. Give it as many, or leave out ${option('matcher')}.`,
    matcher?.id !== undefined &&
      id === undefined &&
      `The matcher knows its records by the key ${quoted(matcher.id)}. Name that column with ${option('id')}.`,
  ].filter(Boolean);
  if (fault) throw new InputError(fault);
}

/** The dataset, and a sentence on the columns that it compares. `shows` gives those that the source sees. */
export function matchDatasetOf(
  records: RecordSet,
  { on, show, matcher }: MatchOptions & { readonly show?: readonly string[] },
  journal: readonly JournalRecord[],
  shows: (onShow: readonly string[], compared: readonly string[]) => readonly string[],
): { dataset: MatchDataset; note: string } {
  const { tables } = records;
  const written = on === undefined ? undefined : [on].flat().map((one) => namesOnEachSide(one, tables[0].columns));
  const named = (names: readonly ColumnPair[]): ReturnType<typeof usualColumns> => {
    const columns = namedColumns(records, names);
    return { columns, sentence: `Comparing ${describeColumns(columns)}.` };
  };
  const { columns, sentence } = (matcher ?? written) ? named(matcher?.on ?? written ?? []) : usualColumns(records);
  const all = new Set(tables.flatMap(({ columns, added = [] }) => columns.filter((name) => !added.includes(name))));
  const lacking = show?.find((name) => !all.has(name));
  if (lacking !== undefined)
    throw new InputError(`No table has the column ${quoted(lacking)}. Correct ${option('show')}.`);
  const shown = tables.map((_, side) => {
    const compared = columns.map(({ left, right }) => (side === 0 ? left : right));
    return [...new Set([...compared, ...shows(show ?? [...all], compared)])];
  });
  return { dataset: matchDataset(records, columns, shown, journal), note: sentence };
}

export interface MatchRun<Of> extends Run<Of, MatchResult> {
  readonly lists: CandidateLists;
}

export interface MatchSetting {
  readonly looked: MatchScope['looked'];
  onProgress?(sentence: string): void;
}

export function matchRun<Of>(
  inputs: RunInputs<Of>,
  options: MatchOptions,
  { looked, onProgress }: MatchSetting,
): MatchRun<Of> {
  const [dataset, { matcher, seed = 0, confidence = DEFAULT_CONFIDENCE }] = [inputs.dataset as MatchDataset, options];
  const [{ records }, targets, oneToOne] = [dataset, matchTargets(options), options.oneToOne ?? matcher?.oneToOne];
  const pool = new RecordPool(comparedCells(dataset), onProgress);
  const clusterIds =
    records.leftCount === undefined ? new ClusterIds(dataset, matcher, (row) => pool.isBlank(row)) : undefined;
  const earlierClusters = matcher && clusterIds?.earlier;
  const learner = matchLearner(pool, { seed, oneToOne, weights: matcher?.weights, earlierClusters, onProgress });
  const scope: MatchScope = {
    records: clusterIds ? 'all' : records.reviewedSide === 0 ? 'left' : 'right',
    looked,
    ...(oneToOne && { oneToOne }),
  };
  const goal: Goal = { ...fileSubject(dataset, inputs.log), about: 'matches', targets, confidence, abstain: false };
  const limits = { ...options, budget: matchBudget(options), recheck: targets.length > 0 ? options.recheck : 0 };
  const run = runOf(
    {
      ...inputs,
      warnings: [...inputs.warnings, ...unknownWarnings(matcher, earlierClusters), ...notationWarnings(dataset)],
    },
    limits,
    (register) => {
      const learning = new MatchLearning({ dataset, pool, learner, oneToOne: oneToOne === true }, register.log);
      return {
        course: new MatchCourse(learning, register, { goal, scope, matcher, clusterIds, lists: () => lists }),
        given: { answers: [], classes: [], namedAt: -1 },
        fetchVectors: async () => {},
        spareQuestions: (count) => learning.questions(count),
      };
    },
  );
  // A key tells a person nothing, but a program may look a record up by it.
  const looksOf = (row: number): string => {
    const cells = Object.entries(shownRecord(dataset, row));
    const table = records.tables[records.sideOf(row)];
    return JSON.stringify(looked === 'lists' ? cells : cells.filter(([column]) => !isPlainKey(table, column)));
  };
  const lists: CandidateLists = new CandidateLists(dataset, pool, looksOf, () =>
    (run.agenda.course as MatchCourse).listed(),
  );
  return { ...run, lists, readAnswer: (index, label) => lists.read(index, label) };
}

function unknownWarnings(matcher: Matcher | undefined, earlier: Int32Array | undefined): string[] {
  if (!matcher || !earlier?.every((id) => id === 0)) return [];
  return [
    'The matcher knows none of these records, so every cluster gets a new id. For new records to join earlier clusters, put the earlier records in the table too.',
  ];
}
