// The library's entry points, for tables that are lists of objects.

import { InputError, locating } from '../common/input-error.ts';
import { valueAt } from '../common/nested.ts';
import { option } from '../common/option-names.ts';
import { type Dataset, DatasetBuilder } from '../dataset/dataset.ts';
import { missingColumn } from '../dataset/find-column.ts';
import type { AuditResult } from '../interview/agendas/audit.ts';
import type { LabelResult } from '../interview/agendas/label.ts';
import type { Interview } from '../interview/interview.ts';
import { type AgendaInterview, unnamedSource } from '../interview/interview.ts';
import type { Known, Result } from '../interview/result.ts';
import type { JournalRecord } from '../journal/record.ts';
import { checkRecord } from '../journal/schema.ts';
import { cellText } from '../rule/cells.ts';
import { inputOf } from '../rule/kinds.ts';
import type { CutoffRule, TokenRule } from '../rule/rule.ts';
import { type Input, inputColumns, type Rule } from '../rule/rule.ts';
import { parseRule } from '../rule/rule-json.ts';
import { type Answerer, type ConductOptions, conduct } from './conduct.ts';
import type { Embed } from './encoding.ts';
import { checkOptionTypes } from './option-types.ts';
import type { EncoderOptions, LabelOptions } from './options.ts';
import { type AuditOptions, encoderPlan, type InterviewOptions, inputFrom, type LearnOptions } from './options.ts';
import { learningFrom, startAudit, startInterview, startLabelling } from './start.ts';

function checkedJournal(records: readonly unknown[]): JournalRecord[] {
  const journal: JournalRecord[] = [];
  for (const record of records) {
    const place = (): string => `Journal record ${journal.length + 1}`;
    journal.push(locating(place, () => checkRecord(record, journal[0])));
  }
  return journal;
}

function datasetFrom(
  rows: readonly object[],
  input: Input,
  options: LearnOptions & EncoderOptions,
  forQuestions: boolean,
): Dataset {
  if (rows.length === 0) throw new InputError('The table has no rows. Pass at least one.');
  const names = new Set<string>();
  for (const row of rows) for (const name of Object.keys(row)) names.add(name);
  const columns = [...names];
  for (const name of [...inputColumns(input), options.label, options.vectors]) {
    if (name === undefined || names.has(name)) continue;
    if (!rows.some((row) => valueAt(row, name) !== undefined)) throw missingColumn(columns, name);
    names.add(name);
    columns.push(name);
  }
  const { label: labelColumn, classes = [], unlabelled } = options;
  const journal = checkedJournal(options.journal ?? []);
  const builder = new DatasetBuilder({
    columns,
    input,
    labelColumn,
    classes,
    unlabelled,
    journal,
    forQuestions,
    ...encoderPlan(options),
  });
  rows.forEach((row, index) => {
    const cells = columns.map((column) => {
      const cell = valueAt(row, column);
      return column === options.vectors && ArrayBuffer.isView(cell) ? `[${cell}]` : cellText(cell);
    });
    locating(
      () => `Row ${index + 1}`,
      () => builder.add(cells),
    );
  });
  return builder.build();
}

type ByScore = { readonly score: string };
type Columns = string | readonly string[];
type ByTokens = { readonly score?: undefined } & (
  | { readonly text: Columns }
  | { readonly categories: Columns }
  | { readonly numbers: Columns }
);

/** With an encoder, it has to wait for the vectors. */
export function learn(
  rows: readonly object[],
  options: LearnOptions & EncoderOptions & { readonly embed: Embed },
): Promise<Result<Known<TokenRule>>>;
export function learn(rows: readonly object[], options: LearnOptions & ByScore): Result<Known<CutoffRule>>;
export function learn(rows: readonly object[], options: LearnOptions & ByTokens): Result<Known<TokenRule>>;
/** Learns a rule from the labels that the rows or the journal already hold. */
export function learn(rows: readonly object[], options: LearnOptions): Result;
export function learn(rows: readonly object[], options: LearnOptions & EncoderOptions): Result | Promise<Result> {
  checkOptionTypes(options);
  const learning = learningFrom(datasetFrom(rows, inputFrom(options), options, false), options);
  return options.embed ? learning.catchUp().then(() => learning.outcome()) : learning.outcome();
}

/** An interview for your own interface to drive. */
export function createInterview<Of extends object>(rows: readonly Of[], options: InterviewOptions): Interview<Of> {
  return interviewOf(rows, options);
}

function interviewOf<Of extends object>(rows: readonly Of[], options: InterviewOptions): AgendaInterview<Of, Result> {
  checkOptionTypes(options);
  return startInterview(datasetFrom(rows, inputFrom(options), options, true), (index) => rows[index], options);
}

/** Nothing says that two unnamed functions agree, so an audit never takes one's answers for another's. */
function withSource<Options extends AuditOptions>(options: Options): Options {
  return { ...options, source: options.source ?? unnamedSource(options.journal?.length ?? 0) };
}

export interface AskOptions extends InterviewOptions, ConductOptions {}

export function ask<Of extends object>(
  rows: readonly Of[],
  options: AskOptions & ByScore,
  answerer: Answerer<Of>,
): Promise<Result<Known<CutoffRule>>>;
export function ask<Of extends object>(
  rows: readonly Of[],
  options: AskOptions & ByTokens,
  answerer: Answerer<Of>,
): Promise<Result<Known<TokenRule>>>;
/** Picks the rows that teach the most, has `answerer` label them, and learns a rule. With a target, it also audits. */
export function ask<Of extends object>(
  rows: readonly Of[],
  options: AskOptions,
  answerer: Answerer<Of>,
): Promise<Result>;
export async function ask<Of extends object>(
  rows: readonly Of[],
  options: AskOptions,
  answerer: Answerer<Of>,
): Promise<Result> {
  const interview = interviewOf(rows, withSource(options));
  await conduct(interview, answerer, options);
  return interview.result();
}

/** As `label`, for your own interface to drive. */
export function createLabelling<Of extends object>(
  rows: readonly Of[],
  options: LabelOptions,
): Interview<Of, LabelResult> {
  return labellingOf(rows, options);
}

function labellingOf<Of extends object>(rows: readonly Of[], options: LabelOptions): AgendaInterview<Of, LabelResult> {
  checkOptionTypes(options);
  if ('abstain' in options) throw new InputError(`Every row gets a label, so leave out ${option('abstain')}.`);
  return startLabelling(datasetFrom(rows, inputFrom(options), options, true), (index) => rows[index], options);
}

/** Labels every row, and has `answerer` label as few as it takes to certify the targets for the whole. */
export async function label<Of extends object>(
  rows: readonly Of[],
  options: LabelOptions & ConductOptions,
  answerer: Answerer<Of>,
): Promise<LabelResult> {
  const interview = labellingOf(rows, withSource(options));
  await conduct(interview, answerer, options);
  return interview.result();
}

/** An audit for your own interface to drive. */
export function createAudit<Of extends object>(
  rule: Rule,
  rows: readonly Of[],
  options: AuditOptions = {},
): Interview<Of, AuditResult> {
  return auditOf(rule, rows, options);
}

function auditOf<Of extends object>(
  rule: Rule,
  rows: readonly Of[],
  options: AuditOptions,
): AgendaInterview<Of, AuditResult> {
  checkOptionTypes(options);
  const dataset = datasetFrom(
    rows,
    inputOf(parseRule(rule)),
    { journal: options.journal, classes: options.classes },
    true,
  );
  return startAudit(rule, dataset, (index) => rows[index], options);
}

/** Has `answerer` label rows drawn at random, until the targets are met or missed or the budget ends. */
export async function audit<Of extends object>(
  rule: Rule,
  rows: readonly Of[],
  options: AuditOptions & ConductOptions,
  answerer: Answerer<Of>,
): Promise<AuditResult> {
  const interview = auditOf(rule, rows, withSource(options));
  await conduct(interview, answerer, options);
  return interview.result();
}
