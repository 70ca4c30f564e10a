// Lends the agenda's questions to several people at once. Its caller makes one call at a time.

import { sum } from '../base/math/dense.ts';
import { randomStream } from '../base/math/random.ts';
import { InputError } from '../base/messages.ts';
import { capitalised } from '../base/wording.ts';
import type { AnswerLog } from '../data/journal/answer-log.ts';
import type { Opinion, Opinions } from '../data/team/opinions.ts';
import type { RowRequest } from '../learn/learner.ts';
import type { Source } from '../rule/source.ts';
import { checkedAnswer } from './checked-answer.ts';
import type { Label } from './interview.ts';
import { MOST_CHOSEN } from './learning.ts';
import type { Run } from './question-loop.ts';

export interface TeamSetup {
  readonly people: readonly string[];
  /** The share of the answered rows that a second person is asked about. */
  readonly overlap: number;
  readonly seed: number;
}

/** A row that one member has in front of them. */
export interface Loan extends RowRequest {
  /** Set if the row has had an answer before, so that it costs none of the budget. */
  readonly isRepeat: boolean;
  /** Set once others may be lent the row. Its holder may still answer. */
  hasLapsed?: boolean;
}

/** Choosing questions takes a fit, so a stock is chosen at once. It grows by this share of the answers, since later ones teach less. */
const STOCK_GROWTH = 0.1;

export class Team {
  readonly opinions: Opinions;
  private readonly log: AnswerLog;
  private readonly loans = new Map<string, Loan[]>();
  /** The agenda's next questions. */
  private stock: RowRequest[] = [];
  /** The rows that lack a second opinion, or whose only answers were set aside. */
  private readonly due = new Set<number>();
  /** How many rows each member last asked to have in hand. */
  private readonly appetites = new Map<string, number>();
  /** Set if the members have taken all the stock that was chosen. */
  isSoldOut = false;
  private budgetLeft = Infinity;
  private isOver = false;

  constructor(
    private readonly run: Run<unknown, unknown>,
    readonly setup: TeamSetup,
  ) {
    this.log = run.register.log;
    this.opinions = this.log.opinionsOf(run.source);
    this.reconsider();
  }

  /** Call it after any change that is no member's answer, since other rows may then be wanted. */
  reconsider(): void {
    this.stock = [];
    for (const row of this.opinions.rows) this.noteIfDue(row);
  }

  /** Brings the questions up to date with the answers, and says whether none is left. Call it after each change. */
  async advance(): Promise<boolean> {
    const { agenda, spareQuestions, fetchVectors } = this.run;
    const loans = this.liveLoans;
    const free = (requests: readonly RowRequest[]): RowRequest[] => requests.filter(({ row }) => this.isFree(row));
    [this.isOver, this.isSoldOut] = [false, false];
    this.stock = free(this.stock);
    // Until they are answered again, rows that were set aside would count as mistakes, and end an attempt for nothing.
    const isRepairing = [...this.due].some((row) => this.opinions.standingOn(row).length === 0);
    if (!isRepairing && (this.stock.length === 0 || agenda.course.running)) {
      await fetchVectors();
      const usual = Math.max(1, ...this.appetites.values());
      const demand = sum(this.setup.people.map((name) => this.appetites.get(name) ?? usual));
      const isAuditing = (): boolean => agenda.course.running !== undefined;
      const count = loans.length + demand;
      const wanted = await agenda.wanted(
        Math.min(MOST_CHOSEN, count + (isAuditing() ? 0 : Math.floor(STOCK_GROWTH * agenda.course.spent))),
      );
      // The agenda stops at its next decision, but nobody should wait for the answers that it needs for that.
      const isShort = wanted.length > 0 && free(wanted).length < demand;
      const spare = isShort ? (agenda.course.running?.nextDraws(count) ?? spareQuestions?.(count) ?? []) : [];
      this.stock = free([...wanted, ...spare]);
      // A second opinion that is under way may yet count against the claim.
      this.isOver = wanted.length === 0 && !loans.some(({ isRepeat }) => isRepeat);
      if (this.isOver) await agenda.end();
      if (wanted.length === 0) this.dropSecondOpinions();
    }
    this.budgetLeft = agenda.budget.left;
    return this.isOver;
  }

  /** The member's rows, in the order to show them: one, and up to so many `ahead` of it. Each stays until it is answered. */
  lend(member: string, ahead: number = 0): readonly Loan[] {
    if (this.isOver || this.opinions.setAside.has(member)) return [];
    const held = this.loans.get(member) ?? [];
    this.loans.set(member, held);
    this.appetites.set(member, 1 + ahead);
    // Someone who has left a row alone would leave the next one too.
    while (held.length <= ahead && !held.some(({ hasLapsed }) => hasLapsed)) {
      const loan = this.repeatFor(member) ?? this.fromStock();
      if (loan === undefined) break;
      held.push(loan);
    }
    return held;
  }

  /** Lets others have a member's rows. */
  lapse(member: string): void {
    for (const loan of this.loans.get(member) ?? []) loan.hasLapsed = true;
    this.stock = [];
  }

  /** For a member who has come back: their rows are theirs again, unless others have taken them. */
  resume(member: string): void {
    const isLeft = ({ row, isRepeat }: Loan): boolean =>
      isRepeat ? this.due.has(row) && !this.isLent(row) : this.isFree(row);
    const held = (this.loans.get(member) ?? []).filter((loan) => !loan.hasLapsed || isLeft(loan));
    for (const loan of held) loan.hasLapsed = false;
    this.loans.set(member, held);
  }

  async answer(member: string, index: number, label: Label): Promise<void> {
    const held = this.loans.get(member) ?? [];
    const loan = held.find(({ row }) => row === index);
    if (loan === undefined) throw new InputError(`${capitalised(this.log.nameOf(index))} has gone to someone else.`);
    // An attempt that has ended since the row was lent takes no more answers as its own.
    const isDrawn = !this.isOver && loan.attempt === this.run.agenda.course.running?.state.record.id;
    await this.give(member, index, label, { reason: loan.reason, attempt: isDrawn ? loan.attempt : undefined });
    held.splice(held.indexOf(loan), 1);
    this.resume(member);
  }

  async correct(member: string, index: number, label: Label): Promise<void> {
    if (!this.opinions.givenBy(member).some(({ row }) => row === index))
      throw new InputError('You can correct only your own answers.');
    await this.give(member, index, label, { reason: 'correction' });
  }

  /** Takes back the member's latest answer, and lends them its row again. */
  async undo(member: string): Promise<Opinion> {
    const latest = this.opinions.givenBy(member).findLast(({ row }) => this.log.isInTable(row));
    if (latest === undefined) throw new InputError('There is nothing to undo.');
    const { row, record } = latest;
    if (record.reason !== 'correction' && this.log.isFinal(latest))
      throw new InputError(
        'An audit rests on that answer, so it cannot be taken back. You can correct it under Answers.',
      );
    await this.log.takeBack(latest);
    if (record.reason !== 'correction')
      this.loans.set(member, [
        {
          row,
          reason: record.reason,
          attempt: record.attempt,
          isRepeat: this.opinions.latestOn(row).length > 0,
        },
        ...(this.loans.get(member) ?? []),
      ]);
    this.noteIfDue(row);
    return latest;
  }

  /** A member's answers stay in the journal, but stop counting, and their rows go to the others. `isOn` false takes that back. */
  async setAside(member: string, isOn: boolean): Promise<void> {
    await this.log.append({
      type: 'set-aside',
      source: this.run.source.name,
      by: member,
      ...(!isOn && { isUndo: true }),
    });
    this.loans.delete(member);
    this.reconsider();
  }

  /** The rows on which members disagree, and that nobody has decided. */
  get disputes(): number[] {
    return this.opinions.rows.filter((row) => this.log.isInTable(row) && this.opinions.isDisputed(row));
  }

  /** A member's answers, by the latest for each row. `late` came after the attempt closed, for rows that were still in hand. */
  countsOf(member: string): Record<'answers' | 'skips' | 'late', number> {
    const { running } = this.run.agenda.course;
    const closedAt = running?.isClosed ? (running.state.closedAt as number) : Infinity;
    const given = this.opinions.givenBy(member);
    const inTime = new Set(given.filter(({ at }) => at < closedAt).map(({ row }) => row));
    const latest = [...new Map(given.map((opinion) => [opinion.row, opinion])).values()];
    const answers = latest.filter(({ record }) => record.label !== null);
    return {
      answers: answers.length,
      skips: latest.length - answers.length,
      late: answers.filter(({ row }) => !inTime.has(row)).length,
    };
  }

  get source(): Source {
    return this.run.source;
  }

  /** Whether a member has a row that nobody else may be lent. */
  holdsRow(member: string): boolean {
    return this.loans.get(member)?.some(({ hasLapsed }) => !hasLapsed) ?? false;
  }

  private get liveLoans(): Loan[] {
    return [...this.loans.values()].flat().filter(({ hasLapsed }) => !hasLapsed);
  }

  private isLent(row: number): boolean {
    return this.liveLoans.some((loan) => loan.row === row);
  }

  private isFree(row: number): boolean {
    return !this.log.hasAnswered(this.run.source, row) && !this.isLent(row);
  }

  private async give(
    by: string,
    row: number,
    label: Label,
    why: Pick<RowRequest, 'reason' | 'attempt'>,
  ): Promise<void> {
    await this.log.add(row, { ...checkedAnswer(this.run, row, label), source: this.run.source.name, by, ...why });
    this.noteIfDue(row);
  }

  /** Which rows overlap is settled by their identity, so it owes nothing to an answer or a prediction. */
  private noteIfDue(row: number): void {
    const { opinions, log, setup } = this;
    const [standing, all] = [opinions.standingOn(row), opinions.latestOn(row)];
    const isOverlap =
      standing.length === 1 &&
      standing[0].record.label !== null &&
      randomStream(setup.seed, 'overlap', all[0].record.row)() < setup.overlap;
    const isLacking = isOverlap || (standing.length === 0 && all.length > 0);
    if (isLacking && log.isInTable(row) && !opinions.isDecided(row)) this.due.add(row);
    else this.due.delete(row);
  }

  /** A run that has all that it needs does not wait for a second person to turn up. */
  private dropSecondOpinions(): void {
    for (const row of this.due) if (!this.isLent(row)) this.due.delete(row);
  }

  private repeatFor(member: string): Loan | undefined {
    for (const row of this.due) {
      const earlier = this.opinions.latestOn(row);
      if (!this.isLent(row) && earlier.every(({ record }) => record.by !== member))
        return {
          row,
          reason: this.run.agenda.course.running ? 'audit' : earlier[0].record.reason.replace('correction', 'audit'),
          isRepeat: true,
        };
    }
    return undefined;
  }

  private fromStock(): Loan | undefined {
    if (this.liveLoans.filter(({ isRepeat }) => !isRepeat).length >= this.budgetLeft) return undefined;
    const request = this.stock.find(({ row }) => this.isFree(row));
    if (request) this.isSoldOut = this.stock.every(({ row }) => row === request.row || !this.isFree(row));
    return request && { ...request, isRepeat: false };
  }
}
