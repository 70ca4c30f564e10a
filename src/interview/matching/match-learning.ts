import { memoised } from '../../base/math/memoised.ts';
import type { AnswerLog, Entry } from '../../data/journal/answer-log.ts';
import type { MatchDataset } from '../../data/records/match-dataset.ts';
import { type Matching, matchingOf } from '../../data/records/matching.ts';
import type { RecordPool } from '../../data/records/record-pool.ts';
import type { RowRequest } from '../../learn/learner.ts';
import type { LearnedMatches, MatchLearner } from '../../learn/matching/match-learner.ts';
import { evidenceIn, type JournalEvidence } from './evidence.ts';

export interface MatchSetup {
  readonly dataset: MatchDataset;
  readonly pool: RecordPool;
  readonly learner: MatchLearner;
  readonly oneToOne: boolean;
}

/** What the learner makes of some answers. */
export interface MatchFit {
  readonly evidence: JournalEvidence;
  readonly learned: LearnedMatches;
  readonly matching: Matching;
}

/** A fit of a large table takes much memory, and a run needs only the one that it plans by and the latest. */
const FITS_KEPT = 2;

/** The learner of matches, over a journal. */
export class MatchLearning {
  readonly evidenceOf = memoised((entries: readonly Entry[]) =>
    evidenceIn(this.setup.dataset.records, this.log, entries),
  );
  private fits: { readonly entries: readonly Entry[]; readonly fit: MatchFit }[] = [];

  constructor(
    readonly setup: MatchSetup,
    readonly log: AnswerLog,
  ) {}

  questions(count: number): RowRequest[] {
    return count > 0 ? this.setup.learner.next(this.evidenceOf(this.log.entries), count) : [];
  }

  fit(entries: readonly Entry[] = this.log.entries): MatchFit {
    const { dataset, learner, oneToOne } = this.setup;
    const kept = this.fits.find((one) => areSame(one.entries, entries));
    if (kept) return kept.fit;
    this.fits = this.fits.slice(0, FITS_KEPT - 1);
    const evidence = this.evidenceOf(entries);
    const learned = learner.rule(evidence);
    // The learner takes identical records as one, and a review may have told them apart.
    const matching = matchingOf(dataset.records, learned.links, oneToOne).corrected(evidence.reviews);
    this.fits.unshift({ entries, fit: { evidence, learned, matching } });
    return this.fits[0].fit;
  }
}

export const areSame = (some: readonly Entry[], others: readonly Entry[]): boolean =>
  some.length === others.length && some.every((entry, at) => entry === others[at]);
