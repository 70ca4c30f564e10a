import type { IntList } from '../base/math/int-list.ts';
import type { Coverage } from './coverage.ts';
import type { LabelScheme } from './label-scheme.ts';
import type { Input, Rule, ScoredToken } from './rule.ts';
import type { Vocabulary, WordReader } from './vocabulary.ts';

export interface DescribeOptions {
  /** Adds the rows that each part of the rule covers. */
  readonly coverage?: Coverage;
  /** Lists only each class's first tokens. Default: all. */
  readonly tokensPerClass?: number;
  /** The file that the rule is saved in, for a message that names it. */
  readonly path?: string;
  /** Where to wrap lists of tokens. Default: 100. */
  readonly width?: number;
}

/** A rule made ready to run on rows that a vocabulary has encoded. Its other methods describe the row that was scored last. */
export interface Scorer {
  /** The labels that it has given so far, if those are not just the rule's classes. */
  readonly labels?: readonly string[];
  /** The place of the row's label among those, or among the rule's classes. It is undefined if the rule gives the row none. */
  score(terms: Int32Array, numbers: Float64Array, termCount?: number, vector?: Float32Array): number | undefined;
  /** It is set if the rule reads the spelling of words that the vocabulary lacks. It takes them before their row is scored. */
  readonly readUnknownWord?: WordReader;
  /** The row's points for each class, if the rule gives points. */
  readonly totals?: Float64Array;
  /** The chance that the row's class is right, if the rule can tell. */
  probability?(): number;
  /** Whether the rule had anything to go on: a score, or one of its tokens. */
  isCovered(): boolean;
  isInBand(): boolean;
  /** The lead of the row's class in points, or its score's distance from the cut-off. */
  margin(): number | undefined;
  /** The places of the rule's tokens that the row holds, counted class by class. */
  readonly matched: IntList;
  /** The tokens that spoke for the row's class, or for the one at `place` by itself, strongest first. */
  reasons(place?: number): ScoredToken[];
  /** Why a covered row got its class, in a few words. */
  explanation(): string;
}

/** Everything that differs between the kinds of rule. Each kind has a folder, and `kinds.ts` lists them. */
export interface RuleKind<Of extends Rule> {
  /** What a message calls it. */
  readonly noun: string;
  /** What its labels are. The default is one class. */
  readonly scheme?: LabelScheme;
  input(rule: Of): Input;
  classes(rule: Of): string[];
  /** The values that decide a prediction. Certificates store their hash, so they must never change. */
  decisiveValues(rule: Of): unknown[];
  /** Throws an InputError for a fault that the schema cannot see. */
  check(rule: Of): void;
  scorer(rule: Of, vocabulary: Vocabulary): Scorer;
  withClassNames(rule: Of, nameOf: (name: string) => string): Of;
  /** The rule with each row of one class given to its runner-up. The rule must have another class. */
  withoutClass(rule: Of, name: string): Of;
  /** The rule with another cut-off, or with another head start for the positive class. */
  withOperatingPoint(rule: Of, positive: string | undefined, point: number): Of;
  describe(rule: Of, options: DescribeOptions): string[];
  /** The rule in at most `room` lines, for a screen that has more on it. */
  summarise(rule: Of, coverage: Coverage, room: number): string[];
  /** Completes the sentence "When abstaining, … gets no prediction". */
  describeBand(rule: Of): string;
  /** What a row lacks if it is not covered, and the verb for having it. */
  readonly evidence: { readonly noun: string; readonly verb: string };
  /** The named values that a comparison of two rules lists, apart from their tokens. */
  settings(rule: Of): [name: string, value: unknown][];
}
