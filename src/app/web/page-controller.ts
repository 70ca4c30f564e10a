import { InputError, templateOf } from '../../base/messages.ts';
import { areMany } from '../../base/number-keys.ts';
import { SerialQueue } from '../../base/serial-queue.ts';
import type { Question } from '../../interview/interview.ts';
import type { Result } from '../../interview/result.ts';
import { JournalTaken } from '../../io/files/journal-file.ts';
import { WITHDRAWN } from '../../rule/describe-certificate.ts';
import type { Rule } from '../../rule/rule.ts';
import { columnRoles, inputColumns, numberColumns } from '../../rule/rule.ts';
import type { AnyOutcome, FileInterview } from '../person/file-interview.ts';
import type { Listing, MatchView } from '../person/match-views.ts';
import type { Preview } from '../person/preview/preview.ts';
import { previewOf } from '../person/preview/preview.ts';
import { Changes } from './changes.ts';
import { DoubtReview } from './doubt-review.ts';
import { type Download, downloadsOf, ruleDownload } from './downloads.ts';
import { endingOf, sharesChart } from './ending.ts';
import { nounOf, saveAndTell, savedSentence } from './farewell.ts';
import type {
  Change,
  Changed,
  Ending,
  Finished,
  Home,
  PagePreview,
  PageState,
  ResultQuery,
  ResultRows,
} from './protocol.ts';
import { ResultTable } from './result-table.ts';
import { RowViews } from './row-views.ts';

/** The outcome, with what the page shows of it. */
interface Ended {
  readonly outcome: AnyOutcome;
  /** It is undefined while an unfinished audit keeps the predictions hidden. */
  readonly table: ResultTable | undefined;
  readonly ending: Omit<Ending, 'files'>;
}

/** One interview as the page sees it, shared by all tabs. While an audit is open it gives nothing of the rule away. */
export class PageController {
  readonly rows: RowViews;
  readonly phrase: (message: string) => string;
  /** Why the run cannot go on, if it cannot. */
  breakdown: Error | undefined;
  private version = 0;
  private question: Question | undefined;
  private match: MatchView | undefined;
  private suggestions: readonly string[] = [];
  private ended: Ended | undefined;
  /** Set while the person looks at the result so far, though questions are left. */
  private isPaused = false;
  private fault: string | undefined;
  private finished: string | undefined;
  private readonly changes: Changes;
  private readonly doubts: DoubtReview;
  private readonly queue = new SerialQueue();

  /** `home` is set for a job that was started on the page. `onStanding` hears of its ending, or that it has none. */
  constructor(
    private readonly fileInterview: FileInterview,
    private readonly home?: Home,
    private readonly onStanding?: (ending: Ended['ending'] | undefined) => Promise<void>,
  ) {
    this.rows = new RowViews(fileInterview, () => this.question?.reason ?? '');
    this.changes = new Changes(fileInterview);
    this.doubts = new DoubtReview(fileInterview.plan);
    this.phrase = fileInterview.plan.phrase;
  }

  /** Finds the next question. When there is none, the outcome is saved at once. */
  async refresh(): Promise<void> {
    const { interview, plan, earlierJob } = this.fileInterview;
    if (earlierJob) return;
    const [wasCertified, before] = [this.ended?.ending.isCertified, this.question?.index];
    [this.question, this.ended, this.fault] = [undefined, undefined, undefined];
    try {
      if (this.isPaused) await interview.finish();
      else this.question = await interview.next();
      this.match = this.question && plan.matches?.view(this.question.index);
      await this.suggest(before);
      if (this.question === undefined) this.ended = this.end(interview.result());
      // A correction can reopen the interview, and withdraw the certificate that was saved.
      if (this.ended || wasCertified) await plan.save(this.ended?.outcome ?? interview.result());
      await this.onStanding?.(this.ended?.ending);
    } catch (error) {
      this.fault = this.explained(error);
    }
    this.version++;
  }

  /** Does what the next question will need, while the person reads this one. */
  prepare(): Promise<void> {
    return this.queue.run(async () => {
      const { interview, plan } = this.fileInterview;
      const { keys, isAuditing } = interview.progress();
      if (this.question && areMany(keys) && !isAuditing) plan.learning?.suggester.prepare();
    });
  }

  /** Waits for any change that is under way. */
  state(): Promise<PageState> {
    return this.queue.run(async () => this.currentState());
  }

  change(change: Change, version: number): Promise<Changed> {
    return this.queue.run(async () => {
      if (this.finished !== undefined)
        return { state: this.currentState(), refusal: 'Not saved, since the run is finished.' };
      // A label names its row and its class. All else depends on what the tab last saw.
      if (['answer', 'undo', 'redo'].includes(change.action) && version !== this.version)
        return { state: this.currentState(), refusal: 'Another tab moved on, so that was not saved.' };
      const outcome = await this.keepingPins(change).then(
        (remark) => ({ remark }),
        (error) => ({ refusal: `${/^(?:un|re)do$/.test(change.action) ? '' : 'Not saved. '}${this.explained(error)}` }),
      );
      if ('remark' in outcome && change.action === 'answer') this.doubts.restart();
      if ('remark' in outcome) await this.refresh();
      return { state: this.currentState(), ...outcome };
    });
  }

  finish(): Promise<Finished> {
    return this.queue.run(async () => {
      this.finished ??= await saveAndTell(this.fileInterview, this.ended !== undefined && !this.isPaused);
      this.version++;
      return { message: this.finished };
    });
  }

  async preview(): Promise<PagePreview | undefined> {
    const { fileInterview, ended } = this;
    const preview = ended?.table ? this.previewOfOutcome(ended.outcome) : await fileInterview.preview();
    return preview && { ...preview, openDoubts: this.doubts.including(preview) };
  }

  candidates(index: number, listing: Listing): MatchView {
    return this.rows.candidates(index, listing, this.question?.index);
  }

  resultRows(query: ResultQuery): ResultRows {
    if (this.ended?.table === undefined) throw new InputError('That is hidden until the questions end.');
    return this.ended.table.page(query);
  }

  downloads(): Download[] {
    const { interview, plan, hasRule } = this.fileInterview;
    if (this.ended?.table && this.fault === undefined) return downloadsOf(this.ended.outcome, plan);
    if (!hasRule || interview.progress().isAuditing) return [];
    return [ruleDownload(nounOf(plan), () => (interview.result() as { rule: Rule }).rule)];
  }

  private end(outcome: AnyOutcome): Ended {
    const { fileInterview } = this;
    const { product, dataset } = fileInterview.plan;
    // A table is written with its predictions whenever it is saved, and a count shows none.
    const isOpenAnyway = product === 'table' || product === 'matches' || 'draws' in outcome;
    const isHidden = this.isPaused && !isOpenAnyway && fileInterview.interview.progress().isAuditing;
    const table = isHidden ? undefined : new ResultTable(outcome, fileInterview);
    return { outcome, table, ending: endingOf(outcome, table, dataset.rowCount, (index) => this.rows.view(index)) };
  }

  private explained(error: unknown): string {
    const message = this.phrase(templateOf(error));
    if (error instanceof JournalTaken) {
      [this.breakdown, this.finished] = [error, message];
      this.version++;
    }
    return message;
  }

  /** The journal has the pins. The rule is saved too, since its file is where a person looks for pins and edits them. */
  private async keepingPins(change: Change): Promise<string | undefined> {
    const { interview, plan } = this.fileInterview;
    const pins = (): string => JSON.stringify(plan.learning?.evidence.pins);
    const [before, remark] = [pins(), await this.make(change)];
    // The change stands in the journal either way, and finishing reports a rule that cannot be saved.
    if (pins() !== before)
      await interview
        .finish()
        .then(() => plan.save(interview.result()))
        .catch(() => {});
    return remark;
  }

  private async make(change: Change): Promise<string | undefined> {
    if (change.action === 'go-on') this.fileInterview.earlierJob = undefined;
    else if (this.fileInterview.earlierJob) throw new InputError('First say whether this is the same job.');
    else if (change.action === 'pause') this.isPaused = change.isOn;
    else return this.changes.make(change);
    return undefined;
  }

  /** `before` is the row that was open until now. If it still is, its suggestions stay, unless their classes have gone. */
  private async suggest(before: number | undefined): Promise<void> {
    const [{ question }, { interview }] = [this, this.fileInterview];
    const { keys, isAuditing } = interview.progress();
    const isSteady =
      question?.index === before &&
      !isAuditing &&
      this.suggestions.length > 0 &&
      this.suggestions.every((name) => keys.includes(name));
    if (!isSteady) this.suggestions = question && areMany(keys) ? await interview.suggestions(question) : [];
  }

  private previewOfOutcome(outcome: AnyOutcome): Preview | undefined {
    const { hasRule, plan } = this.fileInterview;
    if (!hasRule || !('rule' in outcome) || !outcome.rule) return undefined;
    const { estimate, doubts = [] }: Partial<Pick<Result, 'rule' | 'estimate' | 'doubts'>> = outcome;
    const evidence = plan.learning?.evidence ?? { answers: [], classes: [] };
    return { ...previewOf({ rule: outcome.rule, warnings: [] }, plan.dataset, evidence), estimate, doubts };
  }

  private currentState(): PageState {
    const { version, question, ended, fault, fileInterview, finished, home, isPaused } = this;
    const { withdrawn, question: asking, ...progress } = fileInterview.interview.progress();
    const { isAuditing, target, keys } = progress;
    const { plan } = fileInterview;
    const { learning, warnings, phrase, dataset, product = 'rule' } = plan;
    return {
      ...progress,
      version,
      home,
      isPaused,
      question: question && this.rows.view(question.index),
      match: question && this.match,
      asking,
      earlierJob: fileInterview.earlierJob,
      suggestions: question ? this.suggestions : [],
      canRedo: this.changes.canRedo,
      finished,
      ending: ended && {
        ...ended.ending,
        saved: fault === undefined ? savedSentence(plan) : undefined,
        files: this.downloads().map(({ title, href }) => ({ title, href })),
      },
      sharesSoFar: target?.shares?.length
        ? sharesChart(target.shares, dataset.rowCount, 'The shares so far, with their ranges')
        : undefined,
      product,
      hasRule: fileInterview.hasRule,
      inputs: {
        columns: inputColumns(dataset.input),
        texts: columnRoles(dataset.input).text.length,
        numbers: numberColumns(dataset.input).length,
      },
      fault,
      classes: keys.filter((name) => name !== null),
      warnings: [
        ...warnings.map(phrase),
        ...(target?.advice ?? []),
        ...(question && target?.setback ? [target.setback] : []),
      ],
      isLearning: learning !== undefined,
      canTeach: learning?.setup.method.takesHints === true,
      alert: withdrawn.length > 0 && !ended?.ending.isCertified ? WITHDRAWN : undefined,
      ...(isAuditing && { hints: [], pins: [] }),
    };
  }
}
