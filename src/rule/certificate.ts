import { Hasher } from '../math/hash.ts';
import type { Rule } from './rule.ts';

export const METRICS = ['accuracy', 'precision', 'recall', 'false-positive-rate'] as const;
export type Metric = (typeof METRICS)[number];

/** What an audit is to find out. */
export interface Aim {
  readonly metric: Metric;
  /** The positive class; none for accuracy. */
  readonly class?: string;
  /** The least value that will do, or for the false-positive rate the most. */
  readonly target?: number;
}

/** `lower` and `upper` are one-sided bounds, each at the certificate's confidence. */
export interface Claim extends Aim {
  readonly lower: number;
  readonly upper: number;
}

export type Verdict = 'met' | 'missed' | 'undecided';

/** `file`: the audited rows only. `population`: the whole that they were sampled from. */
export type Scope = 'file' | 'population';

/** The outcome of an audit. */
export interface Certificate {
  /** None if there was no target. */
  readonly verdict?: Verdict;
  readonly confidence: number;
  readonly scope: Scope;
  readonly claims: readonly Claim[];
  /** Its number among the journal's attempts at these metrics on this table. */
  readonly attempt?: number;
  /** How many drawn rows it rests on, of how many in the table. */
  readonly draws: number;
  readonly rows: number;
  /** Who or what gave the labels. */
  readonly source: string;
  /** Set if the claims are about covered rows only: their share of the table. */
  readonly coverage?: number;
  /** Beside accuracy: the share of the drawn rows that the commonest class has. */
  readonly majorityShare?: number;
  readonly ruleHash: string;
  readonly tableHash: string;
}

/** Covers all that decides a prediction, and neither layout nor notes. Certificates store it, so it must never change. */
export function hashOfRule(rule: Rule): string {
  const decisive =
    rule.kind === 'cutoff'
      ? [rule.column, rule.cutoff, rule.above, rule.below]
      : [
          rule.tokeniser,
          rule.text,
          rule.categories,
          rule.combine,
          rule.classes.map(({ name, start, tokens }) => [
            name,
            start,
            tokens.map((token) => JSON.stringify(Object.entries(token).sort())).sort(),
          ]),
        ];
  return new Hasher().text(JSON.stringify(decisive)).hex;
}

export function withoutCertificate(rule: Rule): Rule {
  const { certificate: _, ...bare } = rule;
  return bare;
}
