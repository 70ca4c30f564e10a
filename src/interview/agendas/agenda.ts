import type { RowRequest } from '../../learn/learner.ts';

export interface TargetProgress {
  /** What the target costs at least, as a sentence and in labels. */
  readonly cost: string;
  readonly fewestLabels: number;
  /** The rows that the current attempt has asked. */
  readonly drawn: number;
  /** During an audit: about how many more answers it is likely to take. It is undefined if it looks unlikely to pass. */
  readonly likelyMore?: number;
  /** What stopping now would give, as a sentence. */
  readonly ifStopped: string;
  /** What more answers are likely to buy, as a sentence. */
  readonly outlook?: string;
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

/** What an interview is for: learning, an audit, or both in turn. The interview does the asking and the saving. */
export interface Agenda<Outcome> {
  /** Up to `count` rows, within the budget, and none when the interview is over. It may open or close an attempt. */
  next(count: number): Promise<RowRequest[]>;
  /** Makes final whatever an attempt has earned, when the interview ends early. */
  finish?(): Promise<void>;
  progress(): AgendaProgress;
  outcome(): Outcome;
}
