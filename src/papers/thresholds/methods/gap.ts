import { InputError } from '../../../base/messages.ts';
import type { ScorePool } from '../../../data/dataset/score-pool.ts';
import { type Answer, type LabelledAnswer, labelled } from '../../../learn/learner.ts';
import { BrokenAssumption } from '../../paper-method.ts';

export type ScoredAnswer = LabelledAnswer & { readonly score: number };

/** The labelled rows that have a score, lowest first. */
export function byScore(pool: ScorePool, answers: readonly Answer[]): ScoredAnswer[] {
  return labelled(answers)
    .map((answer) => ({ ...answer, score: pool.scores[answer.row] }))
    .filter(({ score }) => !Number.isNaN(score))
    .sort((a, b) => a.score - b.score);
}

export function requireScored(points: readonly ScoredAnswer[]): void {
  if (points.length === 0) throw new InputError('No labelled row has a score. Label some rows that have one.');
}

/** The highest row of the lower class and the lowest of the upper one. Undefined while there is one class. */
export function findGap(points: readonly ScoredAnswer[]): [low: ScoredAnswer, high: ScoredAnswer] | undefined {
  const change = points.findIndex(({ label }) => label !== points[0].label);
  if (change < 0) return undefined;
  const [low, high] = [points[change - 1], points[change]];
  const changeBack = points.slice(change).find(({ label }) => label === low.label);
  if (changeBack === undefined && low.score < high.score) return [low, high];
  const proof = low.score === high.score ? [low, high] : [low, high, changeBack as ScoredAnswer];
  throw new BrokenAssumption(
    'one cut-off must separate the labels, but none separates these rows',
    proof.map(({ row }) => row),
  );
}

/** Halfway, as a finite cut-off that is over `low` and at most `high`. */
export function halfway(low: number, high: number): number {
  const middle = low / 2 + high / 2;
  if (middle > low && Number.isFinite(middle)) return middle;
  return Math.min(high, Number.MAX_VALUE);
}

/**
 * The cut-off with `position` rows of the pool below it, as near as ties allow: a saved rule cannot toss a coin, so
 * equal scores all go to the side that would get more of them. Undefined if every row would be on one side.
 */
export function cutoffAtRank(pool: ScorePool, position: number): number | undefined {
  const { sorted } = pool;
  const score = sorted[Math.max(0, Math.min(Math.floor(position), sorted.length - 1))];
  const [first, end] = [pool.countBelow(score), pool.countAtMost(score)];
  const rank = position - first <= end - position ? first : end;
  if (rank === 0 || rank === sorted.length) return undefined;
  return position - first === end - position && Number.isFinite(score)
    ? score
    : halfway(sorted[rank - 1], sorted[rank]);
}
