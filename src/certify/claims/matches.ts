// A claim about matched records: their frozen matches, corrected by the source's reviews. Each record has a precision and a
// recall of its own, which are the B-cubed measures. docs/how-it-works/guarantees.md gives the argument.

import { Hasher } from '../../base/math/hash.ts';
import { memoised } from '../../base/math/memoised.ts';
import { unpackIntegers } from '../../base/math/packed-integers.ts';
import { givenPredictions } from '../../data/dataset/pool-predictions.ts';
import type { Entry } from '../../data/journal/answer-log.ts';
import type { FrozenClaim } from '../../data/journal/record.ts';
import { rowsIn } from '../../data/records/match-answers.ts';
import type { RecordDataset } from '../../data/records/match-dataset.ts';
import { keptApart, type Matching, matchingOf, type Review } from '../../data/records/matching.ts';
import type { RecordSet } from '../../data/records/record-set.ts';
import type { Certificate, MatchScope, Metric, Target } from '../../rule/certificate.ts';
import type { Score } from '../audit/betting.ts';
import { damagedRows } from '../audit/frozen-rows.ts';
import type { Labels, Measure } from '../audit/metric-test.ts';
import type { ClaimVariant } from './claim.ts';
import { splitAmong, TableTest } from './table.ts';

export type FrozenMatches = Extract<FrozenClaim, { kind: 'matches' }>;

export const hashOfMatches = ({ apart, scope: { records, looked, oneToOne }, reviewScope }: FrozenMatches): string =>
  new Hasher().text(JSON.stringify([apart, records, looked, oneToOne, reviewScope])).hex;

/** `predicted` and `truth` each hold the record too. */
export function recordScore(metric: Metric, predicted: readonly number[], truth: ReadonlySet<number>): Score {
  const counted = (metric === 'precision' ? predicted.length : truth.size) - 1;
  return counted === 0 ? 'neutral' : (predicted.filter((row) => truth.has(row)).length - 1) / counted;
}

/** The records that each label lists. A large cluster's label is read for each of its records, so it is parsed once. */
const truthsOf = memoised((records: RecordSet) => {
  const known = new Map<string, Set<number>>();
  return (label: string): ReadonlySet<number> => {
    if (!known.has(label)) known.set(label, new Set(rowsIn(records, label)));
    return known.get(label) as Set<number>;
  };
});

/** A skip may hide any matches. */
function scorer(records: RecordSet, { metric }: Target, { setOf }: Matching): Measure['scoresOf'] {
  const scoresBySet = memoised((_: readonly number[]) => new Map<string, Score>());
  return (row, label) => {
    const set = setOf(row);
    if (label === undefined) return set.length > 1 ? [0, 1] : [metric === 'precision' ? 'neutral' : 0, 'neutral'];
    const score = scoresBySet(set).get(label) ?? recordScore(metric, set, truthsOf(records)(label));
    scoresBySet(set).set(label, score);
    return [score, score];
  };
}

/** The reviews among a source's answers. In one table a review answers for its whole cluster, and the first to do so counts. */
function withImpliedReviews(records: RecordSet, answers: ReadonlyMap<number, Entry>): Map<number, Entry> {
  const reviews = new Map<number, Entry>();
  for (const [index, entry] of answers) {
    const { label } = entry.record;
    const rows = label !== null && records.leftCount === undefined ? truthsOf(records)(label) : [index];
    if (index < records.rowCount) for (const row of rows) if (!reviews.has(row)) reviews.set(row, entry);
  }
  return reviews;
}

/** What a source's reviews say, for each record that they speak for. */
export const reviewLabels = (records: RecordSet, answers: ReadonlyMap<number, Entry>): Labels =>
  new Map(Array.from(withImpliedReviews(records, answers), ([row, { record }]) => [row, record.label ?? undefined]));

/** What a certificate of matches says of the records that it averages over. */
export function coveredRecords(
  records: RecordSet,
  reviewed: Labels,
  matching: MatchScope,
): Pick<Certificate, 'rows' | 'answered' | 'matching'> {
  const [start, end] = records.rangeOf(records.reviewedSide);
  return { rows: end - start, answered: [...reviewed.values()].filter(Boolean).length, matching };
}

/** The frozen matches as the labels correct them, which is what is written. */
export function correctedBy(
  records: RecordSet,
  frozen: Matching,
  labels: Labels,
  apart: FrozenMatches['apart'],
): Matching {
  const reviews = new Map<string, Review>();
  for (const [row, label] of labels) {
    if (label === undefined || reviews.has(label)) continue;
    reviews.set(label, { row, matches: [...truthsOf(records)(label)].filter((other) => other !== row) });
  }
  return frozen.corrected(keptApart([...reviews.values()], apart));
}

export const frozenMatching = memoised((claim: FrozenMatches) =>
  memoised((records: RecordSet): Matching => {
    const links = unpackIntegers(claim.links);
    if (links === undefined || links.some((row) => row < 0 || row >= records.rowCount)) throw damagedRows();
    return matchingOf(records, links, claim.scope.oneToOne);
  }),
);

export const matchesClaim: ClaimVariant<'matches'> = (claim, { dataset, targets }) => {
  const { records } = dataset as RecordDataset;
  const frozen = (): Matching => frozenMatching(claim)(records);
  const isReviewed = (row: number): boolean => records.sideOf(row) === records.reviewedSide;
  const hasMatch = (row: number): boolean => isReviewed(row) && frozen().setOf(row).length > 1;
  return {
    about: 'matches',
    classes: [],
    key: [new Hasher().text(claim.links).hex, null],
    holdsAnswers: true,
    answersIn: (answers) => withImpliedReviews(records, answers),
    candidates: [
      () => ({
        predictions: givenPredictions(() => undefined, records.rowCount),
        measures: targets.map((target) => ({
          target,
          isDrawn: target.metric === 'precision' ? hasMatch : isReviewed,
          scoresOf: scorer(records, target, frozen()),
        })),
      }),
    ],
    test: (setup, _, settled) =>
      new TableTest(splitAmong(targets, setup), settled, {
        after(labels) {
          const scoresOf = scorer(records, setup.target as Target, correctedBy(records, frozen(), labels, claim.apart));
          return (row, label) => scoresOf(row, label)[0];
        },
      }),
  };
};
