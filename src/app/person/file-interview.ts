import type { EncoderOptions, LearnOptions } from '../../api/options.ts';
import { clipped, counted, listed } from '../../base/wording.ts';
import type { Dataset } from '../../data/dataset/dataset.ts';
import type { AnswerLog } from '../../data/journal/answer-log.ts';
import { lastSaid } from '../../data/journal/answer-policy.ts';
import type { GuessAuditResult } from '../../interview/courses/audit.ts';
import type { Comparison } from '../../interview/courses/comparison.ts';
import type { CountResult } from '../../interview/courses/count.ts';
import type { LabelResult } from '../../interview/courses/labelled-table.ts';
import type { Progress, Question } from '../../interview/interview.ts';
import type { Learning } from '../../interview/learning.ts';
import type { MatchResult } from '../../interview/matching/match-result.ts';
import type { QuestionLoop } from '../../interview/question-loop.ts';
import type { Result } from '../../interview/result.ts';
import type { Team } from '../../interview/team.ts';
import { hasColumns, inputColumns, type Row } from '../../rule/rule.ts';
import type { Source } from '../../rule/source.ts';
import type { MatchViews } from './match-views.ts';
import type { Preview } from './preview/preview.ts';
import { Previewer } from './preview/previewer.ts';

export type AnyOutcome = Result | LabelResult | GuessAuditResult | CountResult | Comparison | MatchResult;

export interface FileSetting {
  /** What the job makes. The default is a rule. */
  readonly product?: 'rule' | 'table' | 'findings' | 'matches';
  /** It is set if the questions are about matches. */
  readonly matches?: MatchViews;
  /** What a person should know of the table before answering. */
  readonly warnings: readonly string[];
  readonly dataset: Dataset;
  readonly log: AnswerLog;
  readonly journalPath: string;
  /** It is set if the journal's answers would count for a claim, though nobody has said that this is the same job. */
  readonly otherJobRemedy?: string;
  /** The learner, and the options that it was made from. Both are undefined in an audit of a given rule. */
  readonly learning?: Learning;
  readonly learnerOptions?: LearnOptions & EncoderOptions;
  /** Whether an audit is or may become part of it. */
  readonly mayAudit: boolean;
  rowAt(index: number): Row;
  /** Puts a message in the words of the interface that the person started. */
  phrase(message: string): string;
  /** Writes an outcome to its files. */
  save(outcome: AnyOutcome): Promise<unknown>;
  /** The HTML page about its claim, if the job has one. */
  reportPage?(outcome: AnyOutcome): Promise<string>;
  /** The main one of those, if there is any. */
  savedIn?(): string | undefined;
  /** Called before a program is asked about a row. */
  onQuestion?(): void;
}

/** What a journal's job was, for a person to say whether this is the same one. */
export interface EarlierJob {
  readonly heading: string;
  readonly facts: readonly string[];
  readonly lastAnswers: readonly { readonly row: string; readonly label: string }[];
}

const LAST_ANSWERS = 3;

function earlierJobOf(
  { dataset, log, journalPath, rowAt, matches }: FileSetting,
  { classes, question }: Progress,
): EarlierJob {
  const answers = [...log.answersOf(log.terms.source as Source).values()];
  const columns =
    hasColumns(dataset.input) && !('score' in dataset.input) ? inputColumns(dataset.input) : (dataset.shown ?? []);
  const table = lastSaid(dataset.journal, 'table');
  return {
    heading: `${journalPath} has ${counted(answers.length, 'answer')} from an earlier run. Is this the same job?`,
    facts: [
      table && `Table: ${table}`,
      `Question: ${question ?? '(none was given)'}`,
      classes.length > 0 && `Classes: ${listed(classes, 12)}`,
    ].filter(Boolean) as string[],
    lastAnswers: answers.slice(-LAST_ANSWERS).map((entry) => {
      const { row, label = '(skipped)' } = matches?.summaryOf(entry.row, log.labelOf(entry)) ?? {
        row: clipped(columns.map((column) => rowAt(entry.row)[column]).join(' | '), 200),
        label: log.labelOf(entry),
      };
      return { row, label };
    }),
  };
}

/** An interview about a file, with what a person may be shown of it. */
export class FileInterview {
  /** Until a person has chosen to go on with it, which clears it, nothing may be asked or saved. */
  earlierJob: EarlierJob | undefined;
  /** Set if several people answer. */
  team: Team | undefined;
  private previewer: Previewer | undefined;

  constructor(
    readonly interview: QuestionLoop<Row, AnyOutcome>,
    readonly plan: FileSetting,
  ) {
    this.earlierJob = plan.otherJobRemedy === undefined ? undefined : earlierJobOf(plan, interview.progress());
  }

  get hasRule(): boolean {
    return this.plan.product !== 'findings' && hasColumns(this.plan.dataset.input);
  }

  /** A score would give the prediction away, so an audit hides it. */
  columnsFor({ reason }: Pick<Question, 'reason'>): readonly string[] {
    const { input, shown: shownColumns = [] } = this.plan.dataset;
    return reason === 'audit' && 'score' in input
      ? shownColumns.filter((column) => column !== input.score)
      : shownColumns;
  }

  /** The rule that is being learned, unless there is none yet or it has to stay hidden. */
  async preview(): Promise<Preview | undefined> {
    const { interview, plan } = this;
    if (plan.learning === undefined || !this.hasRule || interview.progress().isAuditing) return undefined;
    this.previewer ??= new Previewer(plan.learning, plan.learnerOptions ?? {});
    const preview = await this.previewer.preview();
    return interview.progress().isAuditing || preview?.coverage.classes.length === 0
      ? undefined
      : preview && { ...preview, warnings: preview.warnings.map(plan.phrase) };
  }

  async close(): Promise<void> {
    await this.previewer?.close();
  }
}
