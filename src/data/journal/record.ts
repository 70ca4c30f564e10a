import type { MatchScope, Subject, Target } from '../../rule/certificate.ts';
import type { Input, Rule, Sketch, TermToken, Token } from '../../rule/rule.ts';

/** The first record of every journal. */
export interface HeaderRecord {
  readonly type: 'header';
  /** Format 5 is for tags, which earlier versions would take for classes. */
  readonly format: 1 | 2 | 4 | 5;
  readonly tags?: true;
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
  /** The classes that were offered, if any were declared. */
  readonly classes?: readonly string[];
  readonly question?: string;
  /** The table's name, by which a person may know the job again. */
  readonly table?: string;
  /** The size of the sample that was read in place of the whole table. */
  readonly sample?: number;
  /** The columns that the source was shown. */
  readonly shown?: readonly string[];
  /** A hash of what else an LLM's answers depend on, such as its address. */
  readonly setup?: string;
  /** The hints that its options gave, or those of an earlier run did. A `label` of null is a ban. */
  readonly hints?: readonly { readonly token: TermToken; readonly label: string | null }[];
  /** The labelled table that a run wrote, where an earlier version named its journal after the rule. */
  readonly output?: string | null;
  /** Where `label` saves its rule by default. */
  readonly rule?: string;
}

/** What a source said, or took back, of one row. */
interface RowRecord {
  /** A hash of the cells that identify the row, a dash, and its number among identical rows. A question about matches joins two parts with a plus. */
  readonly row: string;
  readonly source: string;
  /** A hash of the cells that the source was shown, unless they are all among those that identify the row. */
  readonly shown?: string;
}

/** A second answer for a row. It shows how well the source agrees with itself, and changes nothing. */
export interface RecheckRecord extends RowRecord {
  readonly type: 'recheck';
  readonly label: string | null;
}

/** A later answer for the same row corrects an earlier one. */
export interface AnswerRecord extends RowRecord {
  readonly type: 'answer';
  /** Null for a skip. */
  readonly label: string | null;
  readonly reason: string;
  /** The member of a team who gave it. It corrects only their own answer, and one with no member decides the row. */
  readonly by?: string;
  /** Why a program skipped the row, and whether the next run should ask again. */
  readonly skip?: { readonly why: string; readonly mayPass: boolean };
  /** For a review of a record's matches: the ids of the listed records that it did not name. */
  readonly unticked?: string;
  /** The `id` of the attempt that drew the row. */
  readonly attempt?: number;
  /** For a row that was asked with others: after how many answers, how many at once, and its place among them. */
  readonly batch?: { readonly after: number; readonly size: number; readonly slot: number };
  /** The input cells, in the header's order, so that the answer still teaches when its row is gone. */
  readonly cells: readonly string[];
}

/** Takes back a source's latest answer for a row. */
export interface UndoRecord extends RowRecord {
  readonly type: 'undo';
  /** Set if it is the answer of this member. */
  readonly by?: string;
}

/** Stops all of a member's answers from counting, or with `isUndo` lets them count again. */
export interface SetAsideRecord {
  readonly type: 'set-aside';
  readonly source: string;
  readonly by: string;
  readonly isUndo?: true;
}

/** What a person has said of a token. A field that is absent stays as it was, and null takes it away. */
export interface TokenEdit {
  readonly token: Token;
  /** A `label` of null is a ban. */
  readonly hint?: { readonly label: string | null } | null;
  readonly pin?: { readonly label: string; readonly points: number } | null;
}

/** One change to the hints, bans and pins. */
export interface EditRecord {
  readonly type: 'edit';
  readonly after: readonly TokenEdit[];
  /** The change that takes this one back. */
  readonly before?: readonly TokenEdit[];
  /** Set if it takes back the latest edit that still stands. */
  readonly isUndo?: true;
}

/** Renames a class, under each of its spellings, in all that came before. If `to` is a class too, the two are merged. */
export interface RenameRecord {
  readonly type: 'rename';
  readonly from: readonly string[];
  readonly to: string;
  /** Earlier versions did not record it. */
  readonly isMerge?: boolean;
}

/** A person looked at a doubted answer again and kept it. A `label` of null takes that back. */
export interface KeepRecord {
  readonly type: 'keep';
  readonly row: string;
  readonly label: string | null;
}

/** A class or none for each row, packed in the order of the rows' identities. */
export interface PackedClasses {
  readonly classes: readonly string[];
  readonly rows: string;
}

/** What an attempt tests. Each kind has a file in `certify/claims`. */
export type FrozenClaim =
  | { readonly kind: 'rule'; readonly rule: Rule }
  /** The points are cut-offs, or head starts for the positive class. They are tested in order, and so are the bands. */
  | { readonly kind: 'operating-point'; readonly rule: Rule; readonly points: readonly number[] }
  | { readonly kind: 'band'; readonly rule: Rule; readonly bands: readonly number[] }
  | { readonly kind: 'guesses'; readonly predictions: PackedClasses }
  | { readonly kind: 'table'; readonly predictions: PackedClasses | Rule }
  | { readonly kind: 'shares'; readonly predictions: PackedClasses }
  | { readonly kind: 'gain'; readonly predictions: PackedClasses; readonly rivals: PackedClasses }
  /** No review may join the two rows of a pair that is `apart`. */
  | {
      readonly kind: 'matches';
      readonly links: string;
      readonly apart: readonly (readonly [number, number])[];
      readonly scope: MatchScope;
      /** What ends the id of each review that counts. Earlier versions recorded neither this nor the hash. */
      readonly reviewScope?: string;
      /** It is of the fields that the order of the draw does not depend on, so that an edit of them shows too. */
      readonly hash?: string;
    };

/** Freezes an audit, before its first draw. */
export interface AttemptRecord extends Subject {
  readonly type: 'attempt';
  /** Counts all the journal's attempts. */
  readonly id: number;
  /** Counts those that share its account, and so fixes `delta`. */
  readonly number: number;
  readonly delta: number;
  readonly claim: FrozenClaim;
  readonly targets: readonly Target[];
  readonly confidence: number;
  readonly abstain: boolean;
  readonly inputsHash: string;
  readonly by: 'audit' | 'ask' | 'label' | 'count' | 'diff' | 'match';
  readonly seed: number;
  readonly bets: readonly (readonly [fraction: number, weight: number])[];
  /** Set if each fraction is multiplied by the root of the odds of the share under test. */
  readonly betsFollowOdds?: true;
  /** A hash of the table's vectors, if the rule is a model that reads them. */
  readonly vectorsHash?: string;
  /** They are packed as classes are. A row is so many times as likely to be drawn next, and counts that much less. */
  readonly weights?: string;
  /** So many rows are drawn with equal chances before the weights apply. */
  readonly plainDraws?: number;
  /** How earlier versions froze weights: rows with a margin of at most `margin` have `weight`, and the others 1. */
  readonly closeCalls?: { readonly margin: number; readonly weight: number };
  /** What keyed the draw, where an earlier version made it. */
  readonly drawKey?: readonly unknown[];
  /** The classes that were declared, if any. */
  readonly classes?: readonly string[];
  /** A hash of the hints, pins and limit that the rule was learned under. */
  readonly constraints?: string;
  /** A hash of the cells that the source reads, where they do not identify the rows. Changing one ends the attempt. */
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
export type JournalRecord = UntimedRecord & {
  /** When it was saved, in ISO 8601. The core has no clock, so whatever saves a record adds this. Only a report reads it. */
  readonly time?: string;
};

type UntimedRecord =
  | HeaderRecord
  | RunRecord
  | RecheckRecord
  | AnswerRecord
  | UndoRecord
  | SetAsideRecord
  | RenameRecord
  | EditRecord
  | KeepRecord
  | { readonly type: 'undo-rename' }
  | AttemptRecord
  | CloseRecord;
