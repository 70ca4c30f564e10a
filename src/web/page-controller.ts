import { InputError, templateOf } from '../common/messages.ts';
import { SerialQueue } from '../common/serial-queue.ts';
import { placeOfNumber } from '../dataset/number-places.ts';
import { describeAuditProgress } from '../interview/agendas/audit-progress.ts';
import type { Question } from '../interview/interview.ts';
import { WITHDRAWN } from '../rule/describe-certificate.ts';
import { inputColumns, isNumberToken, type Rule, type Token, tokenRule } from '../rule/rule.ts';
import { TokenMatcher } from '../rule/tokens/token-matcher.ts';
import { tokenFrom } from '../rule/tokens/written-token.ts';
import type { AnyOutcome, FileInterview } from '../sources/file-interview.ts';
import { type Preview, previewOf } from '../sources/preview/preview.ts';
import { Changes } from './changes.ts';
import { endingOf } from './ending.ts';
import type { Change, Changed, Finished, PageState, RowList, RowView } from './protocol.ts';

const ROWS_LISTED = 40;
const EXAMPLES_LISTED = 6;

/** One interview as the page sees it, shared by all tabs. While an audit is open it gives nothing of the rule away. */
export class PageController {
  private version = 0;
  private question: Question | undefined;
  private outcome: AnyOutcome | undefined;
  private fault: string | undefined;
  private readonly changes: Changes;
  private readonly queue = new SerialQueue();

  constructor(private readonly fileInterview: FileInterview) {
    this.changes = new Changes(fileInterview);
  }

  /** Finds the next question. When there is none, the outcome is saved at once. */
  async refresh(): Promise<void> {
    const { interview, plan } = this.fileInterview;
    const wasOver = this.outcome !== undefined;
    [this.question, this.outcome, this.fault] = [undefined, undefined, undefined];
    try {
      this.question = await interview.next();
      if (this.question === undefined) this.outcome = interview.result();
      // A correction can reopen the interview, and withdraw the certificate that was saved.
      if (this.question === undefined || wasOver) await plan.save();
    } catch (error) {
      this.fault = plan.phrase(templateOf(error));
    }
    this.version++;
  }

  /** Waits for any change that is under way. */
  state(): Promise<PageState> {
    return this.queue.run(async () => this.currentState());
  }

  change(change: Change, version: number): Promise<Changed> {
    return this.queue.run(async () => {
      const needsFreshView = change.action === 'answer' || change.action === 'undo';
      if (needsFreshView && version !== this.version)
        return { state: this.currentState(), refusal: 'Another tab moved on, so that was not saved.' };
      const outcome = await this.changes.make(change).then(
        (remark) => ({ remark }),
        (error) => ({
          refusal: `${change.action === 'undo' ? '' : 'Not saved. '}${this.fileInterview.plan.phrase(templateOf(error))}`,
        }),
      );
      if ('remark' in outcome) await this.refresh();
      return { state: this.currentState(), ...outcome };
    });
  }

  /** Saves what there is, and says what that was. */
  finish(): Promise<Finished> {
    return this.queue.run(async () => {
      const { interview, plan } = this.fileInterview;
      try {
        await interview.finish();
        await plan.save();
      } catch (error) {
        return {
          message: `${plan.product === 'findings' ? 'Your answers are saved, and nothing else' : 'No rule was saved'}. ${plan.phrase(templateOf(error))}`,
        };
      }
      if (plan.learning === undefined && this.outcome === undefined)
        return { message: 'The audit is unfinished. Your answers are saved: run the same command to go on.' };
      return { message: 'Finished and saved. The result is in your terminal.' };
    });
  }

  async preview(): Promise<Preview | undefined> {
    const { fileInterview, outcome } = this;
    const evidence = fileInterview.plan.learning?.evidence ?? { answers: [], classes: [] };
    if (outcome === undefined) return fileInterview.preview();
    if (!fileInterview.hasRule || !('rule' in outcome)) return undefined;
    const plausibleRange = 'plausibleRange' in outcome ? outcome.plausibleRange : undefined;
    const preview = previewOf(
      { rule: outcome.rule, warnings: [], plausibleRange },
      fileInterview.plan.dataset,
      evidence,
    );
    return { ...preview, doubts: 'doubts' in outcome ? outcome.doubts : [] };
  }

  rule(): Rule {
    this.refuseDuringAudit();
    const outcome = this.outcome ?? this.fileInterview.interview.result();
    if (!this.fileInterview.hasRule || !('rule' in outcome)) throw new InputError('This job makes no rule.');
    return outcome.rule;
  }

  /** The newest first, from `start` on. */
  history(start: number): RowList {
    const answers = this.fileInterview.interview.history().reverse();
    const rows = answers
      .slice(start, start + ROWS_LISTED)
      .map(({ index, label }) => ({ ...this.view(index), label: label ?? null }));
    return { rows, total: answers.length };
  }

  search(query: string): RowList {
    this.refuseDuringAudit();
    const { dataset, shownColumns } = this.fileInterview.plan;
    const positions = shownColumns.map((column) => dataset.columns.indexOf(column));
    const parts = query.toLowerCase().split(/\s+/).filter(Boolean);
    const found: number[] = [];
    for (let row = 0; row < dataset.rowCount && parts.length > 0; row++) {
      const cells = dataset.cellsOf(row);
      const text = positions
        .map((position) => cells[position])
        .join('\n')
        .toLowerCase();
      if (parts.every((part) => text.includes(part))) found.push(row);
    }
    return { rows: this.withLabels(found.slice(0, ROWS_LISTED)), total: found.length };
  }

  examples(token: Token): RowList {
    this.refuseDuringAudit();
    const { pool, input, rowCount } = this.fileInterview.plan.dataset;
    const rule = tokenRule(pool.vocabulary.input, 'sum', [
      { name: 'any', start: 0, tokens: [{ ...(isNumberToken(token) ? token : tokenFrom(token, input)), points: 1 }] },
    ]);
    const matcher = new TokenMatcher(rule, pool.vocabulary);
    const found: number[] = [];
    for (let group = 0; group < pool.groupCount && found.length < EXAMPLES_LISTED; group++) {
      matcher.match(pool.termsOf(group), pool.numbersOf(group));
      if (matcher.matched.length > 0 && pool.rowsOf(group)[0] < rowCount) found.push(pool.rowsOf(group)[0]);
    }
    return { rows: this.withLabels(found), total: found.length };
  }

  private currentState(): PageState {
    const { version, question, outcome, fault, fileInterview } = this;
    const { asked, budget, isAuditing, target, withdrawn, keys, hints, pins, descriptions } =
      fileInterview.interview.progress();
    const { learning, warnings, phrase, product = 'rule' } = fileInterview.plan;
    const ending = outcome && endingOf(outcome, phrase, (index) => this.view(index));
    return {
      version,
      question: question && this.view(question.index),
      ending,
      product,
      hasRule: fileInterview.hasRule,
      fault,
      classes: keys.filter((name) => name !== null),
      keys,
      descriptions,
      warnings: [...warnings.map(phrase), ...(target?.advice ?? [])],
      pins: isAuditing ? [] : pins,
      asked,
      budget,
      isAuditing,
      isLearning: learning !== undefined,
      canTeach: learning?.setup.method.takesHints === true,
      target,
      auditStatus: isAuditing && target ? describeAuditProgress(target) : undefined,
      alert: withdrawn.length > 0 && !ending?.isCertified ? WITHDRAWN : undefined,
      hints: isAuditing ? [] : hints,
    };
  }

  private view(index: number): RowView {
    const { fileInterview } = this;
    const row = fileInterview.plan.rowAt(index);
    const inputs = inputColumns(fileInterview.plan.dataset.input);
    const columns = fileInterview.columnsFor({ reason: this.question?.reason ?? '' });
    return {
      index,
      cells: columns.map((column) => ({
        column,
        value: String(row[column]),
        isInput: inputs.includes(column),
        place: placeOfNumber(fileInterview.plan.dataset.pool, index, column),
      })),
    };
  }

  private withLabels(rows: readonly number[]): RowView[] {
    const labels = new Map(this.fileInterview.interview.history().map(({ index, label }) => [index, label ?? null]));
    return rows.map((index) => ({ ...this.view(index), label: labels.get(index) }));
  }

  private refuseDuringAudit(): void {
    if (this.fileInterview.interview.progress().isAuditing)
      throw new InputError('That is hidden until the audit ends.');
  }
}
