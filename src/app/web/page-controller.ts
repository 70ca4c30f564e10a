import { once } from 'node:events';
import { InputError, templateOf } from '../../base/messages.ts';
import { areMany } from '../../base/number-keys.ts';
import { SerialQueue } from '../../base/serial-queue.ts';
import type { Question } from '../../interview/interview.ts';
import type { Result } from '../../interview/result.ts';
import { JournalTaken } from '../../io/files/journal-file.ts';
import { columnRoles, inputColumns, numberColumns, type Rule } from '../../rule/rule.ts';
import type { AnyOutcome, FileInterview } from '../person/file-interview.ts';
import type { Listing, MatchView } from '../person/match-views.ts';
import { type Preview, previewOf } from '../person/preview/preview.ts';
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
import type { Starter, TeamRoom } from './team/team-room.ts';
import { withdrawalAlert } from './withdrawal-alert.ts';

/** The outcome, with what the page shows of it. */
interface Ended {
  readonly outcome: AnyOutcome;
  /** It is undefined while an unfinished audit keeps the predictions hidden. */
  readonly table: ResultTable | undefined;
  readonly ending: Omit<Ending, 'files'>;
}

export interface PageSetting {
  /** Set for a job that was started on the page. */
  readonly home?: Home;
  /** Set if a team answers. This page then has no question of its own. */
  readonly room?: TeamRoom;
  /** Hears of the job's ending, or that it has none. */
  onStanding?(ending: Ended['ending'] | undefined): Promise<void>;
}

/** One interview as the page sees it, shared by all tabs. While an audit is open it gives nothing of the rule away. */
export class PageController implements Starter {
  readonly rows: RowViews;
  readonly phrase: (message: string) => string;
  /** It settles if the run cannot go on. */
  readonly brokenDown: Promise<unknown>;
  private readonly breakdown = new AbortController();
  /** It starts from the time, so that a tab which outlives a restart still sees it go up. */
  private version = Date.now();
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

  constructor(
    private readonly fileInterview: FileInterview,
    private readonly setting: PageSetting,
  ) {
    const isAuditing = (): boolean => this.hasTeam && fileInterview.interview.progress().isAuditing;
    this.rows = new RowViews(fileInterview, () => this.question?.reason ?? (isAuditing() ? 'audit' : ''));
    this.brokenDown = once(this.breakdown.signal, 'abort');
    this.changes = new Changes(fileInterview);
    this.doubts = new DoubtReview(fileInterview.plan);
    this.phrase = fileInterview.plan.phrase;
  }

  get hasTeam(): boolean {
    return this.setting.room !== undefined;
  }

  get isOver(): boolean {
    return this.ended !== undefined;
  }

  get closure(): string | undefined {
    if (this.finished !== undefined) return 'The job has been finished. Thank you.';
    const isHeld = this.isPaused || this.fileInterview.earlierJob || (this.fault && !this.ended);
    return isHeld ? 'The job is waiting for whoever started it.' : undefined;
  }

  async start(): Promise<void> {
    this.setting.room?.open(this);
    await this.refresh();
  }

  /** Waits for any change that is under way, and throws if the run has broken down. */
  async close(): Promise<void> {
    await this.inTurn(async () => this.setting.room?.close());
    this.breakdown.signal.throwIfAborted();
  }

  inTurn<Value>(work: () => Promise<Value>): Promise<Value> {
    return this.queue.run(work);
  }

  async catchUpWith<Value>(change: () => Promise<Value>): Promise<Value> {
    const value = await change().catch((error) => Promise.reject(this.explained(error) && error));
    await this.refresh();
    return value;
  }

  terms(): ReturnType<Starter['terms']> {
    const { interview, plan } = this.fileInterview;
    const [{ keys, descriptions, tags, question: asking }, { input }] = [interview.progress(), plan.dataset];
    const inputs = {
      columns: inputColumns(input),
      texts: columnRoles(input).text.length,
      numbers: numberColumns(input).length,
    };
    return {
      keys,
      descriptions,
      tags,
      asking,
      inputs,
      classes: keys.filter((name) => name !== null),
      product: plan.product ?? 'rule',
    };
  }

  /** Finds the next question. When there is none, the outcome is saved at once. */
  private async refresh(): Promise<void> {
    const { room, onStanding } = this.setting;
    const { interview, plan, earlierJob } = this.fileInterview;
    if (earlierJob) return;
    const [wasCertified, before] = [this.ended?.ending.isCertified, this.question?.index];
    [this.question, this.ended, this.fault] = [undefined, undefined, undefined];
    try {
      if (this.isPaused) await interview.finish();
      else if (!room) await this.ask(before);
      if (this.isPaused || (room ? await room.advance() : this.question === undefined))
        this.ended = this.end(interview.result());
      // A correction can reopen the interview, and withdraw the certificate that was saved.
      if (this.ended || wasCertified) await plan.save(this.ended?.outcome ?? interview.result());
      await onStanding?.(this.ended?.ending);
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
    return this.queue.run(async () => {
      await this.setting.room?.recallLeftRows();
      return this.currentState();
    });
  }

  change(change: Change, version: number): Promise<Changed> {
    return this.queue.run(async () => {
      if (this.finished !== undefined)
        return { state: this.currentState(), refusal: 'Not saved, since the run is finished.' };
      // A label names its row and its class. All else depends on what the tab last saw.
      if (['answer', 'undo', 'redo'].includes(change.action) && version !== this.version && !this.hasTeam)
        return { state: this.currentState(), refusal: 'Another tab moved on, so that was not saved.' };
      const outcome = await this.keepingPins(change).then(
        (remark) => ({ remark }),
        (error) => ({ refusal: `${/^(?:un|re)do$/.test(change.action) ? '' : 'Not saved. '}${this.explained(error)}` }),
      );
      if ('remark' in outcome && change.action === 'answer') this.doubts.restart();
      if ('remark' in outcome) this.setting.room?.reconsider();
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
    return { outcome, table, ending: endingOf(outcome, table, dataset, (index) => this.rows.view(index)) };
  }

  private explained(error: unknown): string {
    const message = this.phrase(templateOf(error));
    if (error instanceof JournalTaken) {
      this.finished = message;
      this.breakdown.abort(error);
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
    else if ('name' in change) await this.setting.room?.make(change);
    else return this.changes.make(change);
    return undefined;
  }

  /** `before` is the row that was open until now. If it still is, its suggestions stay, unless their classes have gone. */
  private async ask(before: number | undefined): Promise<void> {
    const { interview, plan } = this.fileInterview;
    const question = await interview.next();
    [this.question, this.match] = [question, question && plan.matches?.view(question.index)];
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
    const { version, question, ended, fault, fileInterview, finished, isPaused } = this;
    const { home, room } = this.setting;
    const { withdrawn, question: _, ...progress } = fileInterview.interview.progress();
    const { isAuditing, target } = progress;
    const { plan } = fileInterview;
    const { learning, warnings, phrase, dataset } = plan;
    return {
      ...progress,
      ...this.terms(),
      team: room?.view((index) => this.rows.brief(index)),
      version,
      home,
      isPaused,
      question: question && this.rows.view(question.index),
      match: question && this.match,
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
      hasRule: fileInterview.hasRule,
      fault,
      warnings: [
        ...warnings.map(phrase),
        ...(target?.advice ?? []),
        ...(!ended && target?.setback ? [target.setback] : []),
      ],
      isLearning: learning !== undefined,
      canTeach: learning?.setup.method.takesHints === true,
      alert:
        withdrawn.length > 0 && !ended?.ending.isCertified
          ? withdrawalAlert(fileInterview.interview.withdrawal(), plan.log)
          : undefined,
      ...(isAuditing && { hints: [], pins: [] }),
    };
  }
}
