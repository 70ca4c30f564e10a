import type { Certificate } from '../rule/certificate.ts';
import type { Row, Token } from '../rule/rule.ts';
import type { Hint, Pin } from '../rule/tokens/edits.ts';
import type { AgendaProgress } from './agenda.ts';
import type { Result } from './result.ts';

export interface Question<Of = Row> {
  /** The row's place in the table, from 0. */
  readonly index: number;
  readonly row: Of;
  /** Why this row is asked. For `audit`, show nothing that gives the rule's prediction away. */
  readonly reason: string;
}

/** A class, or undefined or null to skip the row. Numbers and booleans are turned into text. */
export type Label = string | number | boolean | null | undefined | readonly (string | number)[];

export interface Progress extends AgendaProgress {
  readonly labelsKnown: number;
  /** What is being asked, if that was given. */
  readonly question?: string;
  /** The declared classes, then those that the answers show. */
  readonly classes: readonly string[];
  /** Set if a row has any number of the classes. */
  readonly tags?: true;
  /** What the classes mean, where that was given. */
  readonly descriptions: Readonly<Record<string, string>>;
  /** The classes in an order that suits number keys: it never changes, and one that is gone leaves null. */
  readonly keys: readonly (string | null)[];
  /** The tokens that were given to a class or banned, and those that are pinned. */
  readonly hints: readonly Hint[];
  readonly pins: readonly Pin[];
  /** The certificates that corrections have withdrawn. Tell the person: undoing the correction restores them. */
  readonly withdrawn: readonly Certificate[];
}

export interface PastAnswer<Of = Row> {
  readonly index: number;
  readonly row: Of;
  /** Undefined for a skip. */
  readonly label: string | undefined;
}

/** The loop of question and answer, pulled by its caller. Calls take effect in the order in which they were made. */
export interface Interview<Of = Row, Outcome = Result> {
  /** The question to put now, the same one until it is answered; undefined when the interview is over. */
  next(): Promise<Question<Of> | undefined>;
  /** Up to `count` questions to put at once, which may be answered in any order. New ones come when all are answered. */
  nextBatch(count: number): Promise<Question<Of>[]>;
  /**
   * Up to five classes to offer first for an open question, the likeliest first. There are none for a row that an audit may
   * count, since they would sway the answer.
   */
  suggestions(question: Pick<Question, 'index'>): Promise<string[]>;
  /** Resolves once the answer has been saved. Rejects for a question that is no longer open. */
  answer(question: Pick<Question, 'index'>, label: Label): Promise<void>;
  /** Takes back this source's latest answer; false if there is none, or if an audit has since made it final. */
  undo(): Promise<boolean>;
  /** Gives a row a label out of turn: to correct an answer, or for a row that was found by searching. */
  label(index: number, label: Label): Promise<void>;
  /** Gives a token to a class. As text, a token is a word, two words, or `column=value`. */
  teach(token: string | Token, label: string): Promise<void>;
  /** Keeps a token out of the rule. */
  ban(token: string | Token): Promise<void>;
  /** Takes back a `teach` or a `ban`. */
  forget(token: string | Token): Promise<void>;
  /** Gives a class another name in all answers and hints so far. If that name is a class's too, the two are merged. */
  rename(from: string, to: string): Promise<void>;
  /** Takes back the latest renaming. */
  undoRename(): Promise<void>;
  /** Fixes a token's class and points in the rule. */
  pin(token: string | Token, label: string, points: number): Promise<void>;
  unpin(token: string | Token): Promise<void>;
  /** This source's answers for the table's rows, oldest first. */
  history(): PastAnswer<Of>[];
  progress(): Progress;
  /** Call it before `result` when stopping early, to keep a certificate that has been earned so far. It may go on later. */
  finish(): Promise<void>;
  /** The outcome so far. While learning, it throws an InputError before the first label. */
  result(): Outcome;
}
