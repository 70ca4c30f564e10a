import type { VectorRequest, Vectors } from '../data/dataset/vectors.ts';
import type { ClaimKind } from '../rule/certificate.ts';
import type { Rule } from '../rule/rule.ts';
import type { Hint, Pin } from '../rule/tokens/edits.ts';
import type { Beliefs } from './beliefs.ts';
import type { Audited, Estimated } from './estimate.ts';

/** What the source said about one row of the pool. */
export interface Answer {
  readonly row: number;
  /** Undefined if the row was skipped. */
  readonly label: string | undefined;
  /** Why the row was asked, as the learner put it; `given` for a label that came with the table. */
  readonly reason: string;
}

/** Labels from something other than the source. They teach as far as the answers bear them out. */
export interface Guesses {
  /** The class of each spelling. It is undefined for one that is no class. */
  readonly names: readonly (string | undefined)[];
  /** For each guesser and row: one more than the place of its spelling, or 0 if it made no guess. */
  readonly picks: readonly Int32Array[];
  /** For each row, the share of the confidences that are lower. It is NaN if the row has none. */
  readonly ranks?: Float32Array;
}

/** All that is known about the classes. */
export interface Evidence {
  /** In order, at most one for each row. */
  readonly answers: readonly Answer[];
  /** Classes that are known to exist, though no answer may show them yet. */
  readonly classes: readonly string[];
  /** Texts that describe some of those classes, or are examples of them. */
  readonly descriptions?: ReadonlyMap<string, readonly string[]>;
  /** At most one for each token. */
  readonly hints?: readonly Hint[];
  readonly pins?: readonly Pin[];
  readonly guesses?: Guesses;
  /** Set if the given labels were put where the guesses are wrong, so that they say nothing of how often that is. */
  readonly givenAreCorrections?: boolean;
}

/** A row that a learner wants labelled. */
export interface RowRequest {
  readonly row: number;
  /** One word for the journal, such as `explore` or `boundary`. */
  readonly reason: string;
  /** The attempt that drew the row, if one did. */
  readonly attempt?: number;
}

/** A label that may be a slip. */
export interface DoubtedLabel {
  readonly row: number;
  /** The class that the row has if it is one. */
  readonly likelier: string;
}

export interface Learned {
  readonly rule: Rule;
  /** Whole sentences for the person who will use the rule. */
  readonly warnings: readonly string[];
  /** The most doubtful first. They are worked out on demand, since that may take a further fit. */
  doubted?(): readonly DoubtedLabel[];
  /** It is worked out on demand, since that takes further fits. */
  estimate?(audited?: Audited): Estimated;
  /** The share of the rows with no label that the learner is believed to get right. `drawn` are the rows that an audit drew from all. */
  accuracyOnRest?(drawn: ReadonlySet<number>): number | undefined;
  /** Set by a method that has a stopping rule of its own. */
  readonly stopReason?: string;
  /** Set by a method that stopped before it had read every label. */
  readonly labelsRead?: number;
  /** How many more labels, at least, the method needs before its stopping rule can pass. */
  readonly labelsLacking?: number;
}

/**
 * Turns a pool and evidence into questions and a rule. Both are functions of the pool, the seed and the evidence alone,
 * so resuming, undoing and correcting need no support. A learner may cache, but no cache may change a result.
 */
export interface Learner<Known = Evidence, Outcome = Learned> {
  /** Set if a few dozen labels settle its rule, and its own questions then say little about that rule's error. */
  readonly convergesEarly?: boolean;
  /** Up to `count` different rows, none of them answered or skipped before. None when there is nothing left to ask. */
  next(evidence: Known, count: number): RowRequest[];
  /** Needs at least one label, a hint that names a class, or declared classes that it can start from. */
  rule(evidence: Known): Outcome;
  /** Gives a function that lists the classes which it knows, the likeliest for a row first. */
  ranking?(evidence: Evidence): (row: number) => string[];
  /** Whether the texts of the declared classes are enough for a first rule. */
  canStartFrom?(evidence: Evidence): boolean;
  /** Whether guesses teach its rule. The default is that they do unless the answers show them to say nothing. */
  readsGuesses?(evidence: Evidence): boolean;
  /** The vectors that it reads for this evidence, if it was given any to read. */
  vectorsWanted?(evidence: Evidence): VectorRequest;
  /** Needs two classes, `positive` among them. A learner with no beliefs is audited when it has nothing left to ask. */
  beliefs?(evidence: Evidence, positive: string | undefined): Beliefs | undefined;
}

export interface LearnerOptions {
  readonly seed: number;
  /** The most tokens that a token rule may list, over all classes. */
  readonly maxTokens?: number;
  readonly form?: 'rule' | 'model';
  readonly vectors?: Vectors;
  /** The table's own rows, which come first in the pool. */
  readonly rowCount?: number;
  /** The kind of claim that the rules of its beliefs are for, if there is a target. Its audit then draws the random rows, and the learner draws none. */
  readonly beliefsFor?: ClaimKind;
  /** Hears of each long stage of learning a rule as it begins, in words for a person. */
  readonly onStage?: (stage: string) => void;
}

export type LabelledAnswer = Answer & { readonly label: string };

export function labelled(answers: readonly Answer[]): LabelledAnswer[] {
  return answers.filter((answer): answer is LabelledAnswer => answer.label !== undefined);
}

export const isCorrection = ({ givenAreCorrections }: Evidence, { reason }: Answer): boolean =>
  givenAreCorrections === true && reason === 'given';

/** The classes that the answers show, in an order that does not depend on theirs. */
export function classesSeen(answers: readonly Answer[]): string[] {
  return [...new Set(labelled(answers).map(({ label }) => label))].sort();
}
