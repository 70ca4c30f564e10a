// What the audit needs to know of a claim, whatever its kind: which rows are drawn, and what each one's answer scores.

import { Hasher } from '../../base/math/hash.ts';
import type { Dataset } from '../../data/dataset/dataset.ts';
import { givenPredictions, type PoolPredictions } from '../../data/dataset/pool-predictions.ts';
import type { Entry } from '../../data/journal/answer-log.ts';
import type { AttemptRecord, FrozenClaim, PackedClasses } from '../../data/journal/record.ts';
import type { Certificate, ClaimKind, Target } from '../../rule/certificate.ts';
import type { Rule } from '../../rule/rule.ts';
import { unpackClasses } from '../audit/frozen-rows.ts';
import type { Measure, MetricTest, TestSetup } from '../audit/metric-test.ts';
import { isInFrame, scoreRange } from '../audit/metrics.ts';

/** What a claim speaks of. A run resumes only an attempt that is about the same. */
export type About = 'rule' | 'guesses' | 'table' | 'shares' | 'gain' | 'matches';

/** A certificate says what it is about, unless that is a rule or it only measures. */
export const aboutOf = (about: About): Pick<Certificate, 'about'> =>
  about === 'table' || about === 'guesses' || about === 'matches' ? { about } : {};

/** One of the things that an attempt tests in turn. */
export interface Candidate {
  readonly rule?: Rule;
  readonly predictions: PoolPredictions;
  readonly measures: readonly Measure[];
}

/** A frozen claim, made ready for a table. Nothing is predicted until a candidate is called for. */
export interface ReadyClaim {
  readonly about: About;
  /** The rule that the candidates are made from, if there is one. */
  readonly rule?: Rule;
  readonly classes: readonly string[];
  /** The values that key the draw, of which the first is a hash of the predictions. They are part of the journal's format. */
  readonly key: readonly [hash: string, rest: unknown];
  readonly candidates: readonly (() => Candidate)[];
  /** It is set if the source's answers are part of what is claimed, so that the rows which it has answered are not drawn. */
  readonly holdsAnswers?: true;
  /** The rows that a source's answers speak for, if those are not just the rows that it was asked. */
  answersIn?(answers: ReadonlyMap<number, Entry>): Map<number, Entry>;
  /** It replaces the plain test of a measure. `settled` are the rows that were answered before the freeze. */
  test?(setup: TestSetup, candidate: Candidate, settled: readonly number[]): MetricTest;
}

export interface ClaimSetting extends Pick<AttemptRecord, 'targets' | 'abstain'> {
  readonly dataset: Dataset;
}

/** Each kind of claim is one function of this type. */
export type ClaimVariant<Kind extends ClaimKind> = (
  claim: Extract<FrozenClaim, { kind: Kind }>,
  setting: ClaimSetting,
) => ReadyClaim;

/** How well some predictions of one class a row meet a target. */
export function measureOf(target: Target, { classOf, keeps }: PoolPredictions, abstain: boolean): Measure {
  const isDrawn = (row: number): boolean => (!abstain || keeps(row)) && isInFrame(target, classOf(row));
  return {
    target,
    ...((abstain || target.metric === 'precision') && { isDrawn }),
    scoresOf: (row, label) => scoreRange(target, classOf(row), label),
  };
}

export function candidateOf(predictions: PoolPredictions, { targets, abstain }: ClaimSetting): Candidate {
  return { predictions, measures: targets.map((target) => measureOf(target, predictions, abstain)) };
}

/** The parts of a claim about predictions that were frozen row by row. */
export function packedClaim(
  packed: PackedClasses,
  { identities, rowCount }: Dataset,
  candidate: (predictions: PoolPredictions) => Candidate,
  rivals?: PackedClasses,
): Pick<ReadyClaim, 'classes' | 'key' | 'candidates'> {
  return {
    classes: packed.classes,
    key: [new Hasher().text(JSON.stringify([packed.classes, packed.rows])).hex, rivals ?? null],
    candidates: [() => candidate(givenPredictions(unpackClasses(identities, packed), rowCount))],
  };
}
