import { InputError, templateOf } from '../../base/messages.ts';
import { areMany } from '../../base/number-keys.ts';
import { SerialQueue } from '../../base/serial-queue.ts';
import { describeAuditProgress } from '../../interview/courses/audit-progress.ts';
import type { Question } from '../../interview/interview.ts';
import type { Result } from '../../interview/result.ts';
import type { Undone } from '../../interview/undo.ts';
import { undoChange } from '../../interview/undo.ts';
import { WITHDRAWN } from '../../rule/describe-certificate.ts';
import type { Rule } from '../../rule/rule.ts';
import { columnRoles, inputColumns, numberColumns } from '../../rule/rule.ts';
import type { AnyOutcome, FileInterview } from '../person/file-interview.ts';
import type { Listing, MatchView } from '../person/match-views.ts';
import type { Preview } from '../person/preview/preview.ts';
import { previewOf } from '../person/preview/preview.ts';
import { DoubtReview } from './doubt-review.ts';
import { endingOf } from './ending.ts';
import type { Change, Changed, Finished, PagePreview, PageState } from './protocol.ts';
import { RowViews, refuseDuringAudit } from './row-views.ts';

/** One interview as the page sees it, shared by all tabs. While an audit is open it gives nothing of the rule away. */
export class PageController {
  readonly rows: RowViews;
  private version = 0;
  private question: Question | undefined;
  private match: MatchView | undefined;
  private suggestions: readonly string[] = [];
  private outcome: AnyOutcome | undefined;
  private fault: string | undefined;
  private finished: string | undefined;
  private undone: Undone[] = [];
  private readonly doubts: DoubtReview;
  private readonly queue = new SerialQueue();

  constructor(private readonly fileInterview: FileInterview) {
    this.rows = new RowViews(fileInterview, () => this.question?.reason ?? '');
    this.doubts = new DoubtReview(fileInterview.plan);
  }

  /** Finds the next question. When there is none, the outcome is saved at once. */
  async refresh(): Promise<void> {
    const { interview, plan, earlierJob } = this.fileInterview;
    if (earlierJob) return;
    const [wasOver, before] = [this.outcome !== undefined, this.question?.index];
    [this.question, this.outcome, this.fault] = [undefined, undefined, undefined];
    try {
      this.question = await interview.next();
      this.match = this.question && plan.matches?.view(this.question.index);
      await this.suggest(before);
      if (this.question === undefined) this.outcome = interview.result();
      // A correction can reopen the interview, and withdraw the certificate that was saved.
      if (this.question === undefined || wasOver) await plan.save();
    } catch (error) {
      this.fault = plan.phrase(templateOf(error));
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
        (error) => ({
          refusal: `${/^(?:un|re)do$/.test(change.action) ? '' : 'Not saved. '}${this.fileInterview.plan.phrase(templateOf(error))}`,
        }),
      );
      if ('remark' in outcome && change.action === 'answer') this.doubts.restart();
      if ('remark' in outcome) await this.refresh();
      return { state: this.currentState(), ...outcome };
    });
  }

  /** Saves what there is, and says what that was. */
  finish(): Promise<Finished> {
    return this.queue.run(async () => {
      this.finished ??= await this.saveAndTell();
      this.version++;
      return { message: this.finished };
    });
  }

  async preview(): Promise<PagePreview | undefined> {
    const { fileInterview, outcome } = this;
    const preview = outcome === undefined ? await fileInterview.preview() : this.previewOfOutcome(outcome);
    return preview && { ...preview, openDoubts: this.doubts.including(preview) };
  }

  candidates(index: number, listing: Listing): MatchView {
    return this.rows.candidates(index, listing, this.question?.index);
  }

  rule(): Rule {
    refuseDuringAudit(this.fileInterview);
    const outcome = this.outcome ?? this.fileInterview.interview.result();
    if (!this.fileInterview.hasRule || !('rule' in outcome) || !outcome.rule)
      throw new InputError('This job makes no rule.');
    return outcome.rule;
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
        .then(plan.save)
        .catch(() => {});
    return remark;
  }

  /** For an undo or a redo, it says what that did. */
  private async make(change: Change): Promise<string | undefined> {
    const { interview, earlierJob, plan } = this.fileInterview;
    if (change.action === 'go-on') this.fileInterview.earlierJob = undefined;
    else if (earlierJob) throw new InputError('First say whether this is the same job.');
    else if (change.action === 'undo')
      return `Took back ${this.undone[this.undone.push(await undoChange(interview)) - 1].what}.`;
    else if (change.action === 'redo') {
      if (this.undone.length === 0) throw new InputError('There is nothing to redo.');
      await this.undone.at(-1)?.redo();
      return `Put back ${this.undone.pop()?.what}.`;
    } else if (change.action === 'keep') await interview.keep(change.index, change.label);
    else if ('index' in change) {
      const label = change.ticked ? plan.matches?.lists.labelFor(change.index, change.ticked) : change.label;
      await (change.action === 'answer' ? interview.answer(change, label) : interview.label(change.index, label));
    } else if (change.action === 'rename') await interview.rename(change.from, change.to);
    else if (change.action === 'teach') await interview.teach(change.token, change.label);
    else if (change.action === 'pin') await interview.pin(change.token, change.label, change.points);
    else await interview[change.action](change.token);
    this.undone = [];
    return undefined;
  }

  /** `before` is the row that was open until now. If it still is, its suggestions stay, unless their classes have gone. */
  private async suggest(before: number | undefined): Promise<void> {
    const {
      question,
      fileInterview: { interview },
    } = this;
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
    return {
      ...previewOf({ rule: outcome.rule, warnings: [] }, plan.dataset, evidence),
      estimate,
      doubts,
    };
  }

  private async saveAndTell(): Promise<string> {
    const { interview, plan, earlierJob } = this.fileInterview;
    if (earlierJob) return plan.phrase(`Nothing was changed. ${plan.otherJobRemedy}`);
    const { isAuditing, target } = interview.progress();
    const answers = plan.log.records.length > 0 ? ` Your answers are in ${plan.journalPath}.` : '';
    let outcome: AnyOutcome;
    try {
      await interview.finish();
      outcome = interview.result();
      await plan.save();
    } catch (error) {
      return `No ${plan.product === 'findings' ? 'result' : this.noun} was saved. ${plan.phrase(templateOf(error))}${answers}`;
    }
    const isCertified = 'certificate' in outcome && outcome.certificate?.verdict === 'met';
    const goOn = 'Run the same command to go on.';
    if (!plan.learning && !plan.matches && this.outcome === undefined)
      return `The audit is unfinished.${answers} ${goOn}`;
    const isOpen = this.outcome === undefined && target !== undefined && plan.product !== 'findings' && !isCertified;
    const standing = isOpen
      ? ` ${isAuditing ? 'The audit is unfinished, so it' : 'It'} has no certificate. ${goOn}`
      : isCertified
        ? ' It is certified.'
        : '';
    return `Finished. ${this.savedSentence()}${standing}`;
  }

  private get noun(): string {
    const { product = 'rule', learnerOptions } = this.fileInterview.plan;
    return product === 'rule' ? (learnerOptions?.form ?? product) : product;
  }

  private savedSentence(): string {
    const { product, savedIn, journalPath, learning } = this.fileInterview.plan;
    const [path, what] = [savedIn?.(), product === 'findings' ? 'chart' : learning ? this.noun : 'outcome'];
    return path === undefined
      ? `Your answers are in ${journalPath}.`
      : `Your answers are in ${journalPath}, and the ${what} is saved in ${path}.`;
  }

  private currentState(): PageState {
    const { version, question, outcome, fault, fileInterview, finished } = this;
    const { withdrawn, question: asking, ...progress } = fileInterview.interview.progress();
    const { isAuditing, target, keys } = progress;
    const { learning, warnings, phrase, dataset, product = 'rule' } = fileInterview.plan;
    const ending = outcome && endingOf(outcome, (index) => this.rows.view(index));
    const roles = columnRoles(dataset.input);
    return {
      ...progress,
      version,
      question: question && this.rows.view(question.index),
      match: question && this.match,
      asking,
      earlierJob: fileInterview.earlierJob,
      suggestions: question ? this.suggestions : [],
      canRedo: this.undone.length > 0,
      finished,
      ending: ending && { ...ending, saved: fault === undefined ? this.savedSentence() : undefined },
      product,
      hasRule: fileInterview.hasRule,
      inputs: {
        columns: inputColumns(dataset.input),
        texts: roles.text.length,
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
      auditStatus: isAuditing && target ? describeAuditProgress(target) : undefined,
      alert: withdrawn.length > 0 && !ending?.isCertified ? WITHDRAWN : undefined,
      ...(isAuditing && { hints: [], pins: [] }),
    };
  }
}
