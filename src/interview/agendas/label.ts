import type { Labels } from '../../audit/aim-test.ts';
import type { Attempt } from '../../audit/attempt.ts';
import { TABLE_BETS } from '../../audit/betting.ts';
import { type Beliefs, TableBeliefs } from '../../audit/table-beliefs.ts';
import { isScreening } from '../../audit/table-predictions.ts';
import type { Dataset } from '../../dataset/dataset.ts';
import { predictPool } from '../../dataset/pool-predictions.ts';
import type { AnswerLog, Entry } from '../../journal/answer-log.ts';
import type { ClassNames } from '../../journal/class-names.ts';
import { classesSeen, labelled } from '../../learner/learner.ts';
import type { Certificate } from '../../rule/certificate.ts';
import { kindOf } from '../../rule/kinds.ts';
import type { Result } from '../result.ts';
import type { Agenda, RowRequest, TargetProgress } from './agenda.ts';
import { WITHDRAWN } from './audit-progress.ts';
import { boundsOfAnswers, labelledTable, labellingProgress, TOO_MANY_SKIPS } from './label-outcome.ts';
import { LABELLING, Review, reviewsAround, type Situation } from './label-review.ts';
import { withRandomRows } from './random-rows.ts';
import { TargetAgenda, type TargetPlan } from './target.ts';

export interface LabelResult extends Result {
  /** It is about `predictions`. The rule, which is learned from all the answers, does not carry it. */
  readonly certificate: Certificate;
  /** Each row's label. Undefined for a row with no score that was not asked. */
  readonly predictions: readonly (string | undefined)[];
  readonly labelledBy: readonly ('source' | 'fewlabel')[];
  /** Without a certificate: about how many more labels one would take. */
  readonly likelyMore?: number;
}

/** An attempt is first judged after so many draws. */
const FIRST_CHECK = 20;

/**
 * Puts close calls to the source, which mends them and teaches, until auditing the rest is cheaper than going on. Each
 * decision follows from the journal alone, so a resumed run decides the same, whatever its budget.
 */
export class LabelAgenda extends TargetAgenda implements Agenda<LabelResult> {
  private cached: { readonly key: string; readonly review: Review | undefined; queue?: RowRequest[] } | undefined;
  /** The answers that the source will have given in all, as last forecast. */
  private likelyTotal: number | undefined;
  private isHopeless = false;

  constructor(dataset: Dataset, log: AnswerLog, plan: TargetPlan) {
    super(dataset, log, plan, 'label');
  }

  get target(): TargetProgress {
    return labellingProgress(
      this.terms.aims,
      this.dataset.rowCount,
      this.asked,
      this.likelyTotal,
      this.running?.asked ?? 0,
    );
  }

  requestsAfter(entries: readonly Entry[], count: number): RowRequest[] {
    return this.running?.drawsAfter(entries, count) ?? this.teaching(entries, count);
  }

  async finish(): Promise<void> {
    await this.running?.close();
  }

  outcome(): LabelResult {
    const { running, learning, dataset, terms } = this;
    const result = learning.outcome();
    const frozen = running?.isClosed ? running : undefined;
    const isMet = frozen?.isMet === true;
    const predictions =
      frozen?.sequence.chosen.predictions ??
      predictPool(this.beliefsAfter(this.log.entries)?.rule ?? result.rule, dataset);
    const answered = this.answeredIn(this.log.entries, frozen);
    const table = labelledTable(dataset.rowCount, answered, predictions);
    const known =
      frozen?.certificate() ?? boundsOfAnswers(this.register.blankCertificate(result.rule, terms), table.answered);
    const notes = [this.isHopeless && TOO_MANY_SKIPS, !isMet && this.withdrawn.length > 0 && WITHDRAWN];
    return {
      ...result,
      ...(isMet
        ? { stopReason: 'target-met' }
        : this.isHopeless
          ? { stopReason: 'out-of-reach' }
          : { likelyMore: this.target.likelyMore }),
      certificate: { ...known, answered: table.answered },
      predictions: table.predictions,
      labelledBy: table.labelledBy,
      warnings: [...result.warnings, ...notes.filter((note) => note !== false)],
    };
  }

  protected async nextRequests(count: number): Promise<RowRequest[]> {
    for (;;) {
      const { running, learning, log } = this;
      if (running !== undefined) {
        const requests = await this.continueAttempt(running, count);
        if (requests !== undefined) return requests;
      }
      learning.checkSought();
      const [last, next] = this.reviewsAround(log.entries);
      const review = last < next ? this.reviewAt(last) : undefined;
      if (review) this.likelyTotal = last + review.cost;
      this.isHopeless = review?.isHopeless === true;
      if (this.isHopeless) return [];
      const isRipe = review?.isRipe(next - last) === true && !this.hasJustFailed && !this.keepsFailing(last);
      const requests = isRipe ? [] : this.teaching(log.entries, Math.max(1, Math.min(count, learning.budgetLeft)));
      if (requests.length > 0) return learning.budgetLeft > 0 ? requests : [];
      const final = isRipe ? review : this.reviewAt(log.entries.length);
      if (final === undefined || this.hasJustFailed) return [];
      await this.open(final);
    }
  }

  /** Whether an attempt failed with no answer of its own or since, so that another would fare the same. */
  private get hasJustFailed(): boolean {
    const state = this.latest?.state;
    return state?.isAbandoned === true && this.log.entries.every(({ at }) => at < state.at);
  }

  /** Whether the review comes straight after a second failure. More must then be learned first, or each attempt would cost δ and teach little. */
  private keepsFailing(reviewedAt: number): boolean {
    const state = this.latest?.state;
    return state !== undefined && state.record.number > 1 && state.closings.at(-1)?.length === reviewedAt;
  }

  private async open({ table, closeCalls }: Review): Promise<void> {
    // The commonest spelling of a class may have changed since the review, and the targets have the new one.
    await this.register.open(this.terms, {
      by: 'label',
      seed: this.plan.seed,
      rule: kindOf(table.beliefs.rule).withClassNames(table.beliefs.rule, (name) => this.classNames.nameOf(name)),
      bets: TABLE_BETS,
      closeCalls,
    });
  }

  /** Its next draws, or none if the interview is over. Undefined if it was given up. */
  private async continueAttempt(running: Attempt, count: number): Promise<RowRequest[] | undefined> {
    const { learning, log } = this;
    const { asked, isMet, isSpoiled } = running;
    const [last, next] = reviewsAround(asked, FIRST_CHECK);
    const requests = isSpoiled
      ? []
      : running.nextDraws(Math.max(1, Math.min(count, learning.budgetLeft, next - asked)));
    let surprise: number | undefined;
    if (requests.length > 0 && asked === last) {
      const frozenAt = log.entries.filter(({ at }) => at < running.state.at).length;
      const judged = this.reviewAt(frozenAt)?.judge(running, this.situationAfter(log.entries));
      if (judged) this.likelyTotal = this.asked + Math.ceil(Math.min(judged.toGo, judged.again));
      if (judged && judged.again < judged.toGo) ({ surprise } = judged);
    }
    const isGivenUp = surprise !== undefined || (requests.length === 0 && !isMet);
    if (!isGivenUp && requests.length > 0 && learning.budgetLeft > 0) return requests;
    await running.close(isGivenUp, surprise);
    return isGivenUp ? undefined : [];
  }

  private reviewsAround(entries: readonly Entry[]): [last: number, next: number] {
    const since = this.latest?.state.closings.at(-1)?.length;
    return reviewsAround(entries.length, since ?? Math.max(0, LABELLING.opening - this.dataset.given.size));
  }

  /** The next rows to put to the source outside an attempt. None once it has answered them all. */
  private teaching(entries: readonly Entry[], wanted: number): RowRequest[] {
    const { learning, dataset, plan } = this;
    const [last, next] = this.reviewsAround(entries);
    const count = Math.min(wanted, next - entries.length);
    const review = last < next ? this.reviewAt(last) : undefined;
    const isSoonTaught = dataset.pool.kind === 'cutoff' || isScreening(plan.targets);
    const isEarly = last < (isSoonTaught ? LABELLING.taught / 2 : LABELLING.taught) || review === undefined;
    const taught = isEarly ? withRandomRows(learning.requestsAfter(entries, count), entries, dataset, plan) : [];
    if (taught.length > 0) return taught;
    if (review === undefined || this.cached === undefined) return this.anyRows(entries, count);
    this.cached.queue ??= this.queueOf(review, last, next - last);
    const asked = new Set(entries.slice(last).flatMap(({ row, record }) => (record.source === plan.source ? row : [])));
    const queued: RowRequest[] = [];
    for (const request of this.cached.queue) if (!asked.has(request.row) && queued.push(request) === count) break;
    return queued.length > 0 ? queued : this.anyRows(entries, count);
  }

  private queueOf({ table, tightest, situation }: Review, answers: number, size: number): RowRequest[] {
    const share = situation.labels === undefined || isScreening(situation.aims) ? 0 : LABELLING.taughtLater;
    const taught = share > 0 ? this.learning.requestsAfter(this.log.entries.slice(0, answers), share) : [];
    const taken = new Set(taught.map(({ row }) => row));
    const riskiest = table.riskiest(tightest.aim, situation.answered, size).filter((row) => !taken.has(row));
    return [...taught, ...riskiest.map((row) => ({ row, reason: 'close-call' }))];
  }

  private anyRows(entries: readonly Entry[], count: number): RowRequest[] {
    const answered = this.answeredIn(entries);
    const requests: RowRequest[] = [];
    for (let row = 0; row < this.dataset.rowCount && requests.length < count; row++)
      if (!answered.has(row)) requests.push({ row, reason: 'unread' });
    return requests;
  }

  /** Undefined while there is no label to learn from. */
  private reviewAt(answers: number): Review | undefined {
    const { log, dataset } = this;
    const key = JSON.stringify([
      answers,
      log.revision,
      [...log.hints.values()],
      this.learning.pins,
      log.attempts.filter(({ isAbandoned }) => isAbandoned).length,
    ]);
    if (this.cached?.key === key) return this.cached.review;
    const entries = log.entries.slice(0, answers);
    const beliefs = this.beliefsAfter(entries);
    const failed = log.attempts.findLast((state) => state.surprise && state.record.source === this.plan.source);
    // What an attempt showed of the beliefs fades as the learner takes in more.
    const surprise = (failed?.surprise ?? 1) ** Math.min(1, (failed?.closings[0].length ?? 0) / (answers || 1));
    const situation = { ...this.situationAfter(entries), surprise };
    const review =
      beliefs && new Review(new TableBeliefs(beliefs, situation.aims, dataset, situation.answered), situation);
    this.cached = { key, review };
    return review;
  }

  private situationAfter(entries: readonly Entry[]): Omit<Situation, 'surprise'> {
    const { terms, dataset } = this;
    const labels = dataset.pool.kind === 'tokens' ? entries.length + dataset.given.size : undefined;
    return {
      aims: terms.aims,
      answered: this.answeredIn(entries),
      labels,
      delta: this.register.nextShare(terms).delta,
    };
  }

  /** With one class so far, each row is taken to be of another by Laplace's rule of succession. */
  private beliefsAfter(entries: readonly Entry[]): Beliefs | undefined {
    const evidence = this.learning.evidenceAfter(entries);
    const { pool } = this.dataset;
    const usable = labelled(evidence.answers).filter(
      ({ row }) => pool.kind === 'tokens' || !Number.isNaN(pool.scores[row]),
    );
    const [seen, { positive }] = [classesSeen(usable), this];
    if (seen.length === 0) return undefined;
    const known = positive !== undefined && seen.includes(positive) ? positive : undefined;
    const outlook =
      seen.length > 1 ? this.learning.consult((learner) => learner.outlook?.(evidence, known)) : undefined;
    if (outlook && known === positive) return outlook;
    const {
      rule,
      classes = seen,
      chancesOf = () => [1],
    } = outlook ??
    (this.learning.consult((learner) => learner.rule(evidence)) as Partial<Beliefs> & Pick<Beliefs, 'rule'>);
    const unseen = 1 / (usable.length + 2);
    const other = known === positive ? '' : (positive as string);
    return {
      rule,
      classes: [...classes, other],
      chancesOf: (row) => [...Array.from(chancesOf(row), (chance) => chance * (1 - unseen)), unseen],
    };
  }

  private answeredIn(entries: readonly Entry[], names: Pick<ClassNames, 'nameOf'> = this.classNames): Labels {
    const { plan, dataset } = this;
    const own = entries.filter(({ row, record }) => record.source === plan.source && row < dataset.rowCount);
    return new Map(own.map(({ row, record: { label } }) => [row, label === null ? undefined : names.nameOf(label)]));
  }
}
