export const METRICS = ['accuracy', 'precision', 'recall', 'false-positive-rate', 'f1'] as const;
export type Metric = (typeof METRICS)[number];

/** A metric that an audit measures, with the level that it should reach if there is one. */
export interface Target {
  readonly metric: Metric;
  /** The positive class; none for accuracy. */
  readonly class?: string;
  /** The least value that will do, or for the false-positive rate the most. */
  readonly target?: number;
  /** Set if a row has a set of tags. Without a class, the metric is then about each row's whole set. */
  readonly tags?: true;
}

/** `lower` and `upper` are one-sided bounds, each at the certificate's confidence. */
export interface Claim extends Target {
  /** What the drawn rows point to, unless the rule was picked from several or the table was mended. */
  readonly estimate?: number;
  /** It is `count` out of `of`, where all rows were as likely to be drawn. */
  readonly count?: number;
  readonly of?: number;
  readonly lower: number;
  readonly upper: number;
}

export type Verdict = 'met' | 'missed' | 'undecided';

/**
 * What is certified: one given rule, the best of a sequence of operating points, the narrowest of a sequence of bands
 * in which to abstain, a column of guesses, a labelled table, or matched records. The classes' shares and one rule's gain over another are only measured.
 */
export type ClaimKind = 'rule' | 'operating-point' | 'band' | 'guesses' | 'table' | 'shares' | 'gain' | 'matches';

/** `file`: the audited rows only. `population`: the whole that they were sampled from. */
export type Scope = 'file' | 'population';

/** What a claim is about. An attempt freezes it, and its certificate repeats it. */
export interface Subject {
  readonly scope: Scope;
  /** Who or what gave the labels. */
  readonly source: string;
  /** What the source was asked, if the user said. */
  readonly question?: string;
  /** Of the rows' identities, whatever their order. */
  readonly tableHash: string;
  /** Of their inputs alone. */
  readonly inputsHash?: string;
  /** The classes as they were declared, if some would otherwise pass for spellings of one. */
  readonly declaredClasses?: readonly string[];
  /** For a population: set if the sample was held against the rule's sketch of the rows that taught it. */
  readonly isFresh?: true;
  /** For a population: set if the draws were from a part of the table that was set aside before any learning. */
  readonly isSetAside?: true;
  /** Set if the claim is about the guesses in these columns, and not about a rule. */
  readonly guess?: readonly string[];
  /** Set if it assumes that the source always answers equal inputs alike. */
  readonly askOnce?: true;
}

/** What a claim about matches covers and assumes. */
export interface MatchScope {
  /** The records whose precision and recall are averaged: those of the one table, or of one of two. */
  readonly records: 'all' | 'left' | 'right';
  /** Where the source looked for a record's matches: at every record, at a list of the nearest, or at a list and a search. */
  readonly looked: 'everywhere' | 'lists' | 'search';
  readonly oneToOne?: true;
}

/** So many attempts at one metric on one table. */
export interface SpentAttempts extends Pick<Target, 'metric' | 'class'> {
  readonly inputsHash: string;
  readonly attempts: number;
}

/** Who answered, and how well they agreed. */
export interface TeamSummary {
  readonly people: readonly string[];
  /** The rows that more than one of them labelled, and those of them on which all agreed. */
  readonly overlaps: number;
  readonly agreed: number;
  /** The disagreements that nobody had decided. Each counts as a skip. */
  readonly undecided: number;
  /** Krippendorff's alpha, with a range of 95%. There is none until those rows show two classes. */
  readonly alpha?: { readonly estimate: number; readonly lower: number; readonly upper: number };
  /** The people whose answers were set aside. */
  readonly setAside?: readonly string[];
}

/** The outcome of an audit. */
export interface Certificate extends Subject {
  /** It is absent for a rule. A labelled table holds the source's answers where there are any, and predictions elsewhere. */
  readonly about?: 'table' | 'guesses' | 'matches';
  /** It is set for matches. */
  readonly matching?: MatchScope;
  /** None if there was no target. */
  readonly verdict?: Verdict;
  readonly confidence: number;
  readonly claims: readonly Claim[];
  /** Its number among the journal's attempts at these metrics on this table. */
  readonly attempt?: number;
  /** The attempts that the rule's earlier audits spent, so that a copy of its file gets no fresh allowance of δ. */
  readonly spent?: readonly SpentAttempts[];
  /** How many drawn rows it rests on, of how many in the table. */
  readonly draws: number;
  readonly rows: number;
  /** Set if rows in doubt were likelier to be drawn, and counted that much less. */
  readonly isWeighted?: true;
  /** For a labelled table: the rows that hold the source's own answer. */
  readonly answered?: number;
  /** How many of the drawn rows were skipped, if any. */
  readonly skips?: number;
  /** The spellings among the drawn labels that were read as one of the rule's classes, if any. */
  readonly respelt?: readonly string[];
  /** Set if the claims are about covered rows only: their share of the table. */
  readonly coverage?: number;
  /** Beside accuracy: the commonest class's share, estimated from the drawn rows. */
  readonly majorityShare?: number;
  /** Beside `coverage`: how many of the covered rows had labels that taught the rule. */
  readonly taught?: number;
  /** How many answered rows were put to the source again, and for how many it gave the same answer. */
  readonly consistency?: { readonly rows: number; readonly agreed: number };
  /** Set if the source was a team. */
  readonly team?: TeamSummary;
  readonly ruleHash: string;
}
