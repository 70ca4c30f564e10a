import type { Aim, Subject } from '../rule/certificate.ts';
import type { Input, Rule, TermToken } from '../rule/rule.ts';

/** The first record of every journal. */
export interface HeaderRecord {
  readonly type: 'header';
  readonly format: 1 | 2;
  readonly input: Input;
}

/** The columns whose cells identify a row, in the records that follow. */
export interface ColumnsRecord {
  readonly type: 'columns';
  readonly columns: readonly string[];
  /** The classes as they were declared, if some would otherwise pass for spellings of one. */
  readonly declaredClasses?: readonly string[];
  /** The encoder that the questions were chosen with. The answers do not depend on it. */
  readonly encoder?: string;
}

/** A later answer for the same row corrects an earlier one. */
export interface AnswerRecord {
  readonly type: 'answer';
  /** A hash of the row's cells, a dash, and its number among identical rows. */
  readonly row: string;
  /** Null for a skip. */
  readonly label: string | null;
  readonly source: string;
  readonly reason: string;
  /** Why a program skipped the row, and whether the next run should ask again. */
  readonly skip?: { readonly why: string; readonly mayPass: boolean };
  /** The `id` of the attempt that drew the row. */
  readonly attempt?: number;
  /** For a row that was asked with others: after how many answers, how many at once, and its place among them. */
  readonly batch?: { readonly after: number; readonly size: number; readonly slot: number };
  /** The input cells, in the header's order, so that the answer still teaches when its row is gone. */
  readonly cells: readonly string[];
}

/** Takes back a source's latest answer for a row. */
export interface UndoRecord {
  readonly type: 'undo';
  readonly row: string;
  readonly source: string;
}

/** Gives a token to a class, or bans it if `label` is null. A later one for the same token replaces it. */
export interface HintRecord {
  readonly type: 'hint';
  readonly token: TermToken;
  readonly label: string | null;
  /** Takes the earlier one back, and says nothing itself. */
  readonly forgotten?: boolean;
}

/** Renames a class, under each of its spellings, in all that came before. If `to` is a class too, the two are merged. */
export interface RenameRecord {
  readonly type: 'rename';
  readonly from: readonly string[];
  readonly to: string;
}

/** Freezes an audit, before its first draw. */
export interface AttemptRecord extends Subject {
  readonly type: 'attempt';
  /** Counts all the journal's attempts. */
  readonly id: number;
  /** Counts those that share its account, and so fixes `delta`. */
  readonly number: number;
  readonly delta: number;
  readonly aims: readonly Aim[];
  readonly confidence: number;
  readonly abstain: boolean;
  readonly inputsHash: string;
  readonly by: 'audit' | 'ask' | 'label';
  readonly seed: number;
  readonly rule: Rule;
  /** The cut-offs, head starts or, when abstaining, bands to test, in order. Without them the rule is tested as it is. */
  readonly settings?: readonly number[];
  readonly bets: readonly (readonly [fraction: number, weight: number])[];
  /** Rows with a margin of at most `margin` are `weight` times as likely to be drawn next, and count that much less. */
  readonly closeCalls?: { readonly margin: number; readonly weight: number };
}

/** Makes the answers so far final for an attempt, so that its mistakes may be shown. It may still draw more. */
export interface CloseRecord {
  readonly type: 'close';
  readonly attempt: number;
  /** It failed, and `ask` went back to learning. */
  readonly abandoned?: boolean;
  /** For an abandoned table: its errors as a multiple of those that the learner expected. */
  readonly surprise?: number;
}

/** One line of a journal. Store records as they come and hand them back in order; later versions may add types. */
export type JournalRecord =
  | HeaderRecord
  | ColumnsRecord
  | AnswerRecord
  | UndoRecord
  | HintRecord
  | RenameRecord
  | { readonly type: 'undo-rename' }
  | AttemptRecord
  | CloseRecord;
