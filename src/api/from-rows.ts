// The library's entry points, for tables that are lists of objects.

import { withSpeltWarnings } from '../base/messages.ts';
import type { DatasetPlan } from '../data/dataset/dataset.ts';
import { missingColumn } from '../data/dataset/find-column.ts';
import { refuseShownGuess, usuallyShown } from '../data/dataset/shown-columns.ts';
import { openLog, unnamedSource } from '../data/journal/answer-policy.ts';
import type { AuditResult, GuessAuditResult } from '../interview/courses/audit.ts';
import type { Comparison } from '../interview/courses/comparison.ts';
import type { CountResult } from '../interview/courses/count.ts';
import type { LabelResult } from '../interview/courses/labelled-table.ts';
import type { Interview } from '../interview/interview.ts';
import { checkSomethingIsKnown, resultOfLabels } from '../interview/learned-result.ts';
import { QuestionLoop, type Run } from '../interview/question-loop.ts';
import type { Result } from '../interview/result.ts';
import { encoderOf, hasTags, inputOf } from '../rule/kinds.ts';
import { type CutoffRule, type Input, inputColumns, type Model, type Rule, type TokenRule } from '../rule/rule.ts';
import { parseRule } from '../rule/rule-json.ts';
import { sourceNamed, sourceOf } from '../rule/source.ts';
import { type Answerer, conduct } from './conduct.ts';
import { datasetFrom } from './dataset-from-rows.ts';
import type { Embed } from './encoding.ts';
import { impliedInput, inputFrom, namesInput, planFor } from './inputs.ts';
import { checkOptions } from './option-schema.ts';
import {
  type AskOptions,
  type AuditOptions,
  type CompareOptions,
  type ConductOptions,
  type CountOptions,
  type EncoderOptions,
  type GuessOptions,
  type InterviewOptions,
  type LabelOptions,
  type LearnOptions,
  LIBRARY_SCHEMAS,
} from './options.ts';
import { askRun, countRun, labelRun, learningFrom, type RunInputs, termsOf } from './start.ts';
import { auditRun, comparisonRun, guessAuditRun } from './start-audit.ts';
import { targetsFrom } from './targets.ts';
import { compareEncoded } from './upkeep.ts';

type EntryPoint = keyof typeof LIBRARY_SCHEMAS;
type ByScore = { readonly score: string };
type Columns = string | readonly string[];
type ByTokens = { readonly score?: undefined } & (
  | { readonly text: Columns }
  | { readonly categories: Columns }
  | { readonly numbers: Columns }
);

type AsModel = { readonly form: 'model' };

/** With an encoder, it has to wait for the vectors. */
export function learn(
  rows: readonly object[],
  options: LearnOptions & EncoderOptions & AsModel & { readonly embed: Embed },
): Promise<Result<Model>>;
export function learn(rows: readonly object[], options: LearnOptions & AsModel): Result<Model>;
export function learn(
  rows: readonly object[],
  options: LearnOptions & EncoderOptions & { readonly embed: Embed },
): Promise<Result<TokenRule>>;
export function learn(rows: readonly object[], options: LearnOptions & ByScore): Result<CutoffRule>;
export function learn(rows: readonly object[], options: LearnOptions & ByTokens): Result<TokenRule>;
/** Learns a rule from the labels that the rows or the journal already hold. */
export function learn(rows: readonly object[], options: LearnOptions): Result;
export function learn(rows: readonly object[], given: LearnOptions & EncoderOptions): Result | Promise<Result> {
  const options = checkOptions(LIBRARY_SCHEMAS.learn, given);
  const learning = learningFrom(datasetFrom(rows, inputFrom(options), options), options);
  const finish = (): Result => withSpeltWarnings(resultOfLabels(learning));
  const encoded = async (): Promise<Result> => {
    checkSomethingIsKnown(learning);
    return learning.fetchVectors().then(finish);
  };
  return options.embed ? encoded() : finish();
}

/** What a job reads of a table, beside the columns that its options name. */
interface Reading extends GuessOptions {
  readonly input: Input;
  readonly vectors?: ReturnType<typeof planFor>;
}

const namedOrImplied = (options: InterviewOptions): Reading => ({
  input: namesInput(options) ? inputFrom(options) : impliedInput(options.journal),
});
const toLabel = (options: InterviewOptions): Reading =>
  options.guess ? namedOrImplied(options) : { input: inputFrom(options) };

/** The row itself, unless some of its columns are not to be shown. */
function shownPartOf<Of extends object>(row: Of, shown: ReadonlySet<string>): Of {
  const fields = Object.entries(row).filter(([column]) => shown.has(column));
  return fields.length === Object.keys(row).length ? row : (Object.fromEntries(fields) as Of);
}

function interviewOf<Of extends object, Outcome extends { readonly warnings: readonly string[] }>(
  entry: EntryPoint,
  rows: readonly Of[],
  given: InterviewOptions & AuditOptions,
  start: (inputs: RunInputs<Of>, options: InterviewOptions & AuditOptions) => Run<Of, Outcome>,
  reads: (options: InterviewOptions) => Reading = (options) => ({ input: inputFrom(options) }),
): Interview<Of, Outcome> {
  const options = checkOptions(LIBRARY_SCHEMAS[entry], given);
  const { input, vectors, ...columns } = reads(options);
  function shownAmong(plan: DatasetPlan): string[] {
    const lacking = options.show?.find((column) => !plan.columns.includes(column));
    if (lacking !== undefined) throw missingColumn(plan.columns, lacking);
    // An input may be a field inside another column.
    const holdsInput = (column: string): boolean =>
      inputColumns(input).some((name) => `${name}.`.startsWith(`${column}.`));
    const shown = [...new Set([...plan.columns.filter(holdsInput), ...(options.show ?? usuallyShown(plan))])];
    if (makesClaim) refuseShownGuess(options.show ?? [], plan);
    return shown;
  }
  const makesClaim = !['ask', 'createInterview'].includes(entry) || targetsFrom(options).length > 0;
  const dataset = datasetFrom(rows, input, { ...options, ...columns }, shownAmong, vectors);
  const unnamed = entry.startsWith('create')
    ? sourceOf('person')
    : unnamedSource(dataset.journal, sourceOf('function', '0'), makesClaim);
  const source = options.source === undefined ? unnamed : sourceNamed(options.source);
  const { log, staleNotes: warnings } = openLog(dataset, { ...termsOf(dataset, options), source }, options.onRecord);
  const shown = new Set(dataset.shown);
  return new QuestionLoop(
    start({ dataset, log, warnings, rowAt: (index) => shownPartOf(rows[index], shown) }, options),
  );
}

async function conducted<Of, Outcome>(
  interview: Interview<Of, Outcome>,
  options: ConductOptions,
  answerer: Answerer<Of>,
): Promise<Outcome> {
  await conduct(interview, answerer, options);
  return interview.result();
}

/** An interview for your own interface to drive. */
export function createInterview<Of extends object>(rows: readonly Of[], options: InterviewOptions): Interview<Of> {
  return interviewOf('createInterview', rows, options, askRun);
}

export function ask<Of extends object>(
  rows: readonly Of[],
  options: AskOptions & AsModel,
  answerer: Answerer<Of>,
): Promise<Result<Model>>;
export function ask<Of extends object>(
  rows: readonly Of[],
  options: AskOptions & ByScore,
  answerer: Answerer<Of>,
): Promise<Result<CutoffRule>>;
export function ask<Of extends object>(
  rows: readonly Of[],
  options: AskOptions & ByTokens,
  answerer: Answerer<Of>,
): Promise<Result<TokenRule>>;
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
  return conducted(interviewOf('ask', rows, options, askRun), options, answerer);
}

/** As `label`, for your own interface to drive. */
export function createLabelling<Of extends object>(
  rows: readonly Of[],
  options: LabelOptions,
): Interview<Of, LabelResult> {
  return interviewOf('createLabelling', rows, options, labelRun, toLabel);
}

export function label<Of extends object>(
  rows: readonly Of[],
  options: LabelOptions & ConductOptions & (ByScore | ByTokens),
  answerer: Answerer<Of>,
): Promise<LabelResult & Result>;
/** Labels every row, and has `answerer` label as few as it takes to certify the targets for the whole. */
export function label<Of extends object>(
  rows: readonly Of[],
  options: LabelOptions & ConductOptions,
  answerer: Answerer<Of>,
): Promise<LabelResult>;
export async function label<Of extends object>(
  rows: readonly Of[],
  options: LabelOptions & ConductOptions,
  answerer: Answerer<Of>,
): Promise<LabelResult> {
  return conducted(interviewOf('label', rows, options, labelRun, toLabel), options, answerer);
}

/** Names the columns of guesses to audit in place of a rule. */
export interface GuessColumns {
  readonly guess: Columns;
}

export function createAudit<Of extends object>(
  guesses: GuessColumns & { readonly kind?: undefined },
  rows: readonly Of[],
  options?: AuditOptions,
): Interview<Of, GuessAuditResult>;
/** An audit for your own interface to drive. */
export function createAudit<Of extends object>(
  rule: Rule,
  rows: readonly Of[],
  options?: AuditOptions,
): Interview<Of, AuditResult>;
export function createAudit<Of extends object>(
  audited: Rule | GuessColumns,
  rows: readonly Of[],
  options: AuditOptions = {},
): Interview<Of, GuessAuditResult> {
  return auditOf('createAudit', audited, rows, options);
}

function auditOf<Of extends object>(
  entry: EntryPoint,
  audited: Rule | GuessColumns,
  rows: readonly Of[],
  options: AuditOptions,
): Interview<Of, GuessAuditResult> {
  const { guess, kind } = Object(audited);
  if (guess?.length > 0 && kind === undefined)
    return interviewOf(entry, rows, options, guessAuditRun, ({ journal }) => ({ input: impliedInput(journal), guess }));
  const rule = parseRule(audited);
  const reading = { input: inputOf(rule), vectors: planFor(rule) };
  return interviewOf(
    entry,
    rows,
    options,
    (inputs, checked) => auditRun(rule, inputs, checked),
    () => reading,
  );
}

export function audit<Of extends object>(
  guesses: GuessColumns & { readonly kind?: undefined },
  rows: readonly Of[],
  options: AuditOptions & ConductOptions,
  answerer: Answerer<Of>,
): Promise<GuessAuditResult>;
/** Has `answerer` label rows drawn at random, until the targets are met or missed or the budget ends. */
export function audit<Of extends object>(
  rule: Rule,
  rows: readonly Of[],
  options: AuditOptions & ConductOptions,
  answerer: Answerer<Of>,
): Promise<AuditResult>;
export async function audit<Of extends object>(
  audited: Rule | GuessColumns,
  rows: readonly Of[],
  options: AuditOptions & ConductOptions,
  answerer: Answerer<Of>,
): Promise<GuessAuditResult> {
  return conducted(auditOf('audit', audited, rows, options), options, answerer);
}

/** Gives each class's share of the rows, with a range that holds however wrong the learner or the guesses are. */
export async function count<Of extends object>(
  rows: readonly Of[],
  options: CountOptions & ConductOptions,
  answerer: Answerer<Of>,
): Promise<CountResult> {
  return conducted(interviewOf('count', rows, options, countRun, namedOrImplied), options, answerer);
}

/** Has `answerer` label rows on which two rules differ, until one is shown to be better or the budget ends. */
export async function compare<Of extends object>(
  old: Rule,
  next: Rule,
  rows: readonly Of[],
  options: CompareOptions & ConductOptions,
  answerer: Answerer<Of>,
): Promise<Comparison> {
  const rules = [parseRule(old), parseRule(next)] as const;
  const { predictions } = await compareEncoded(rules, rows, options);
  const start = (inputs: RunInputs<Of>, checked: CompareOptions): Run<Of, Comparison> =>
    comparisonRun(rules, predictions, inputs, checked);
  const reads = ({ journal = [] }: InterviewOptions): Reading => ({
    input: journal.length > 0 ? impliedInput(journal) : inputOf(rules[1]),
    vectors: { vectorColumn: encoderOf(rules[1])?.column, tags: rules.some(hasTags) },
  });
  return conducted(interviewOf('compare', rows, options, start, reads), options, answerer);
}
