import { InputError, option } from '../base/messages.ts';
import type { Attempt } from '../certify/audit/attempt.ts';
import type { AttemptRegister, Frozen, Goal } from '../certify/audit/attempt-register.ts';
import type { Share } from '../certify/claims/shares.ts';
import type { Entry } from '../data/journal/answer-log.ts';
import type { CloseRecord } from '../data/journal/record.ts';
import type { RowRequest } from '../learn/learner.ts';

export interface TargetProgress {
  /** What the target costs at least, as a sentence and in labels. */
  readonly cost: string;
  readonly fewestLabels: number;
  /** The rows that the current attempt has asked. */
  readonly drawn: number;
  /** The range that holds the answers still needed for a certificate, in four runs of five. There is none if too little is known. */
  readonly likelyMoreRange?: readonly [least: number, most: number];
  /** The best single figure in that range. */
  readonly likelyMore?: number;
  /** For a run that may end at any answer, with no forecast: the most that it will still ask. */
  readonly mostMore?: number;
  /** From a failed audit until the next begins, or during one that a correction made necessary: what happened, and what comes next. */
  readonly setback?: string;
  /** What stopping now would give, as a sentence. */
  readonly ifStopped: string;
  /** What more answers are likely to buy, as a sentence. */
  readonly outlook?: string;
  /** For a count: the classes' shares, as they stood when the ranges were last worked out. */
  readonly shares?: readonly Share[];
  /** Ways to spend fewer answers, or to spend them better. */
  readonly advice?: readonly string[];
}

export interface AgendaProgress {
  /** The rows that count against the budget, skips and earlier runs included. */
  readonly asked: number;
  readonly budget: number | undefined;
  /** It is true from an attempt's first draw until it closes. Nothing may give its predictions away meanwhile. */
  readonly isAuditing: boolean;
  /** It is set if there is a target. */
  readonly target?: TargetProgress;
}

/** Why a run has no more to ask, where that is neither its budget nor its last attempt's outcome. */
export type Ending = 'pool-exhausted' | 'out-of-reach' | 'too-many-skips';

/** What to do next. With no rows to ask or to draw, the run ends. */
export type Step =
  | { readonly ask: readonly RowRequest[]; readonly ifNone?: Ending }
  /** Up to so many of the running attempt's draws. */
  | { readonly draw: number }
  | { readonly open: Frozen; readonly goal: Goal }
  | { readonly abandon: Pick<CloseRecord, 'surprise'> };

/** What a job is for: learning, a claim, or both in turn. The agenda does the drawing, budgeting and stopping for it. */
export interface Course<Outcome> {
  /** The rows that count against the budget. */
  readonly spent: number;
  /** The attempt that has passed or may yet. */
  readonly running?: Attempt;
  /** Set if all that it asks are draws. */
  readonly onlyDraws?: boolean;
  /** Outside an attempt it should ask for at most `count` rows, and the agenda asks no more than that. */
  step(count: number, budget: Budget): Step;
  progress?(budget: Budget): TargetProgress | undefined;
  outcome(status: Status): Outcome;
}

export interface Budget {
  /** Both are Infinity if there is no limit. */
  readonly limit: number;
  readonly left: number;
}

export interface Status extends Budget {
  readonly ending: Ending | undefined;
  /** Why the run stopped, if it has not got what it was for. */
  readonly stopReason: 'out-of-reach' | 'budget' | 'pool-exhausted' | 'stopped';
}

/** Says which rows to ask next, within the budget, and opens and closes the attempts. */
export class Agenda<Outcome> {
  private readonly limit: number;
  /** Why the last step would end the interview, if it asked nothing. */
  private ifNone: Ending | undefined;
  private ended: { readonly entries: readonly Entry[]; readonly why: Ending | undefined } | undefined;

  constructor(
    readonly course: Course<Outcome>,
    private readonly register: AttemptRegister,
    { budget, more }: { readonly budget?: number; readonly more?: number },
  ) {
    if (budget !== undefined && more !== undefined)
      throw new InputError(`Give ${option('budget')} or ${option('more')}, not both.`);
    this.limit = more === undefined ? (budget ?? Infinity) : course.spent + more;
  }

  /** Up to `count` rows, and none when the interview is over. */
  async next(count: number): Promise<RowRequest[]> {
    const requests = await this.wanted(count);
    if (requests.length === 0) await this.end();
    return requests;
  }

  /** The same, for a caller that may have answers still to come, and so ends the interview itself. */
  async wanted(count: number): Promise<RowRequest[]> {
    for (;;) {
      const { budget, course } = this;
      const [most, { running }] = [Math.min(count, budget.left), course];
      const step = course.step(most, budget);
      if ('open' in step) await this.register.open(step.goal, step.open);
      else if ('abandon' in step) await running?.close({ abandoned: true, ...step.abandon });
      else {
        this.ifNone = 'ask' in step ? step.ifNone : undefined;
        return this.requestsOf(step, most);
      }
    }
  }

  async end(): Promise<void> {
    await this.course.running?.close();
    this.ended = { entries: this.register.log.entries, why: this.ifNone };
  }

  /** Makes final what an attempt has earned. One that may yet certify given predictions stays open, so that its mistakes stay hidden. */
  async finish(): Promise<void> {
    const { running } = this.course;
    if (running && (running.isMet || !['rule', 'guesses'].includes(running.claim.about))) await running.close();
  }

  progress(): AgendaProgress {
    const { budget, course, limit } = this;
    const { running, spent, onlyDraws = false } = course;
    const isAuditing = running
      ? !running.isClosed || (budget.left > 0 && this.requestsOf(course.step(1, budget), 1).length > 0)
      : onlyDraws;
    return {
      asked: spent,
      budget: limit < Infinity ? limit : undefined,
      isAuditing,
      target: course.progress?.(budget),
    };
  }

  outcome(): Outcome {
    const { budget, course, ended } = this;
    const ending = ended?.entries === this.register.log.entries ? ended.why : undefined;
    const reasons = {
      'out-of-reach': ending === 'out-of-reach' || ending === 'too-many-skips',
      'pool-exhausted': course.running?.nextDraws(1).length === 0 || (ending !== undefined && budget.left > 0),
      budget: budget.left === 0,
      stopped: true,
    };
    const stopReason = (Object.keys(reasons) as Status['stopReason'][]).find(
      (reason) => reasons[reason],
    ) as Status['stopReason'];
    return course.outcome({ ...budget, ending, stopReason });
  }

  get budget(): Budget {
    return { limit: this.limit, left: Math.max(0, this.limit - this.course.spent) };
  }

  private requestsOf(step: Step, most: number): RowRequest[] {
    if ('draw' in step) return this.course.running?.nextDraws(Math.min(most, step.draw)) ?? [];
    return 'ask' in step ? step.ask.slice(0, most) : [];
  }
}
