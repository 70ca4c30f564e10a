import type { EncoderOptions, LearnOptions } from '../../api/options.ts';
import type { Dataset } from '../../data/dataset/dataset.ts';
import type { AnswerLog } from '../../data/journal/answer-log.ts';
import type { AuditResult } from '../../interview/agendas/audit.ts';
import type { Comparison } from '../../interview/agendas/comparison.ts';
import type { CountResult } from '../../interview/agendas/count.ts';
import type { Interview, Question } from '../../interview/interview.ts';
import type { Learning } from '../../interview/learning.ts';
import type { Result } from '../../interview/result.ts';
import { hasColumns, type Row } from '../../rule/rule.ts';
import type { Source } from '../../rule/source.ts';
import type { Preview } from './preview/preview.ts';
import { Previewer } from './preview/previewer.ts';

export type AnyOutcome = Result | AuditResult | CountResult | Comparison;

export interface FileSetting {
  /** What the job makes. The default is a rule. */
  readonly product?: 'rule' | 'table' | 'findings';
  /** What a person should know of the table before answering. */
  readonly warnings: readonly string[];
  readonly dataset: Dataset;
  readonly log: AnswerLog;
  readonly source: Source;
  readonly journalPath: string;
  readonly shownColumns: readonly string[];
  /** The learner, and the options that it was made from. Both are undefined in an audit of a given rule. */
  readonly learning?: Learning;
  readonly learnerOptions?: LearnOptions & EncoderOptions;
  /** Whether an audit is or may become part of it. */
  readonly mayAudit: boolean;
  rowAt(index: number): Row;
  /** Puts a message in the words of the interface that the person started. */
  phrase(message: string): string;
  /** Writes the outcome so far to its file. */
  save(): Promise<unknown>;
  /** That file, if there is one. */
  savedIn?(): string | undefined;
  /** Called before a program is asked about a row. */
  onQuestion?(): void;
}

/** An interview about a file, with what a person may be shown of it. */
export class FileInterview {
  private previewer: Previewer | undefined;

  constructor(
    readonly interview: Interview<Row, AnyOutcome>,
    readonly plan: FileSetting,
  ) {}

  get hasRule(): boolean {
    return this.plan.product !== 'findings' && hasColumns(this.plan.dataset.input);
  }

  /** A score would give the prediction away, so an audit hides it. */
  columnsFor({ reason }: Pick<Question, 'reason'>): readonly string[] {
    const { shownColumns, dataset } = this.plan;
    const { input } = dataset;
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

  /** The rule as it was after the first so many answers. */
  async previewAfter(answers: number): Promise<Preview | undefined> {
    const { learning } = this.plan;
    return (
      learning && this.previewer?.previewOf(() => learning.knowledge(learning.log.entries.slice(0, answers)).evidence)
    );
  }

  async close(): Promise<void> {
    await this.previewer?.close();
  }
}
