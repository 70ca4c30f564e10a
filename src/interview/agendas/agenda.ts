import type { Entry } from '../../journal/answer-log.ts';
import type { ClassNames } from '../../journal/class-names.ts';
import type { Evidence, Request } from '../../learner/learner.ts';
import type { Certificate } from '../../rule/certificate.ts';
import type { Token } from '../../rule/rule.ts';
import type { Pin } from '../../rule/tokens/edits.ts';

/** A row to ask, and the attempt that drew it if one did. */
export interface RowRequest extends Request {
  readonly attempt?: number;
}

export interface TargetProgress {
  /** What the target costs at least, as a sentence and in labels. */
  readonly cost: string;
  readonly fewestLabels: number;
  /** The rows that the current attempt has asked. */
  readonly drawn: number;
  /** During an audit: about how many more answers it is likely to take. Undefined if it looks unlikely to pass. */
  readonly likelyMore?: number;
  /** What stopping now would give, as a sentence. */
  readonly ifStopped: string;
}

/** What an interview is for: learning, an audit, or both in turn. The interview does the asking and the saving. */
export interface Agenda<Outcome> {
  /** Up to `count` rows, within the budget; none when the interview is over. It may open or close an attempt. */
  requests(count: number): Promise<RowRequest[]>;
  /** Fetches the vectors that the learner lacks for the answers so far. */
  catchUp?(): Promise<void>;
  /** What the learner would have asked after these answers. */
  requestsAfter?(entries: readonly Entry[], count: number): RowRequest[];
  /** The rows that count against the budget. */
  readonly asked: number;
  readonly budget: number | undefined;
  readonly labelsKnown: number;
  readonly classNames: ClassNames;
  /** Those that are known apart from the journal. */
  readonly fixedClasses: readonly string[];
  /** True from an attempt's first draw until it closes. Nothing may give its predictions away meanwhile. */
  readonly isAuditing: boolean;
  readonly target?: TargetProgress;
  /** The certificates that corrections have withdrawn. */
  readonly withdrawn: readonly Certificate[];
  /** What the learner knows, if there is a learner. */
  readonly evidence?: Evidence;
  readonly takesHints?: boolean;
  setPin?(token: Token, pin: Omit<Pin, 'token'> | undefined): void;
  /** Throws an InputError for a label that cannot be taken. */
  checkLabel(label: string): void;
  mayUndo(entry: Entry): boolean;
  /** Makes final whatever an attempt has earned so far. */
  finish?(): Promise<void>;
  outcome(): Outcome;
}
