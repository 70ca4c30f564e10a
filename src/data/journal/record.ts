import type { Subject, Target } from '../../rule/certificate.ts';
import type { Input, Rule, Sketch, TermToken, Token } from '../../rule/rule.ts';

/** The first record of every journal. */
export interface HeaderRecord {
  readonly type: 'header';
  readonly format: 1 | 2;
  readonly input: Input;
}

/** Describes the run that wrote the records which follow. */
export interface RunRecord {
  readonly type: 'columns';
  /** The columns whose cells identify a row. */
  readonly columns: readonly string[];
  /** The column of keys, if one was named. */
  readonly id?: string;
  /** The classes as they were declared, if some would otherwise pass for spellings of one. */
  readonly declaredClasses?: readonly string[];
  /** The encoder that the questions were chosen with. The answers do not depend on it. */
  readonly encoder?: string;
  /** The classes that the run declared, if it declared any. */
  readonly classes?: readonly string[];
  /** The path of the labelled table that the run writes, from the journal's folder. It is null if it writes none. */
  readonly output?: string | null;
  /** The program that answers, with a hash of each thing that it is known to depend on. */
  readonly program?: { readonly name: string; readonly fingerprint: Readonly<Record<string, string>> };
}

/** A second answer for a row. It shows how well the source agrees with itself, and changes nothing. */
export interface RecheckRecord {
  readonly type: 'recheck';
  readonly row: string;
  readonly label: string | null;
  readonly source: string;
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

/** Fixes a token's class and points in the rule, or frees the token if `label` is null. */
export interface PinRecord {
  readonly type: 'pin';
  readonly token: Token;
  readonly label: string | null;
  readonly points: number;
}

/** Renames a class, under each of its spellings, in all that came before. If `to` is a class too, the two are merged. */
export interface RenameRecord {
  readonly type: 'rename';
  readonly from: readonly string[];
  readonly to: string;
  /** Earlier versions did not record it. */
  readonly isMerge?: boolean;
}

/** Follows the hints and pins that one change on the page wrote, and says how their tokens stood before. */
export interface EditRecord {
  readonly type: 'edit';
  readonly before: readonly {
    readonly token: Token;
    /** A `label` of null is a ban. */
    readonly hint?: { readonly label: string | null };
    readonly pin?: { readonly label: string; readonly points: number };
  }[];
}

/** A person looked at a doubted answer again and kept it. A `label` of null takes that back. */
export interface KeepRecord {
  readonly type: 'keep';
  readonly row: string;
  readonly label: string | null;
}

/** What an attempt froze for each row. Each list is packed, with the rows in the order of their identities. */
export interface FrozenRows {
  readonly classes?: readonly string[];
  /** These take the place of the rule's predictions. In a comparison, `rivals` are those of the other rule. */
  readonly predictions?: string;
  readonly rivals?: string;
  /** A row is so many times as likely to be drawn next, and counts that much less. One of weight 0 is never drawn. */
  readonly weights?: string;
}

/** Freezes an audit, before its first draw. */
export interface AttemptRecord extends Subject {
  readonly type: 'attempt';
  /** Counts all the journal's attempts. */
  readonly id: number;
  /** Counts those that share its account, and so fixes `delta`. */
  readonly number: number;
  readonly delta: number;
  /** The targets. */
  readonly aims: readonly Target[];
  readonly confidence: number;
  readonly abstain: boolean;
  readonly inputsHash: string;
  readonly by: 'audit' | 'ask' | 'label' | 'count' | 'diff';
  /** Set if it measures the classes' shares or one rule's gain over another, and tests no target. */
  readonly measures?: 'shares' | 'gain';
  readonly seed: number;
  readonly rule: Rule;
  /** The cut-offs, head starts or, when abstaining, bands to test, in order. Without them the rule is tested as it is. */
  readonly settings?: readonly number[];
  readonly bets: readonly (readonly [fraction: number, weight: number])[];
  /** A hash of the table's vectors, if the rule is a model that reads them. */
  readonly vectorsHash?: string;
  readonly rows?: FrozenRows;
  /** So many rows are drawn with equal chances before the weights apply. */
  readonly plainDraws?: number;
  /** How earlier versions froze weights: rows with a margin of at most `margin` have `weight`, and the others 1. */
  readonly closeCalls?: { readonly margin: number; readonly weight: number };
  /** The classes that were declared, if any. */
  readonly classes?: readonly string[];
  /** A hash of the hints, pins and limit that the rule was learned under. */
  readonly constraints?: string;
  /** A hash of what the source reads its answers from, so that changing those ends the attempt and changes the draw. */
  readonly salt?: string;
  /** Tells whether a later table holds these rows too. */
  readonly sketch?: Sketch;
}

/** Makes the answers so far final for an attempt, so that its mistakes may be shown. It may still draw more. */
export interface CloseRecord {
  readonly type: 'close';
  readonly attempt: number;
  /** It failed, and `ask` went back to learning. */
  readonly abandoned?: boolean;
  /** For an abandoned attempt: its errors as a multiple of those that the learner expected. */
  readonly surprise?: number;
}

/** One line of a journal. Store records as they come and hand them back in order; later versions may add types. */
export type JournalRecord =
  | HeaderRecord
  | RunRecord
  | RecheckRecord
  | PinRecord
  | AnswerRecord
  | UndoRecord
  | HintRecord
  | RenameRecord
  | EditRecord
  | KeepRecord
  | { readonly type: 'undo-rename' }
  | { readonly type: 'undo-edit' }
  | AttemptRecord
  | CloseRecord;
