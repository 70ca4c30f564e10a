// Noise-free bisection: the two ends give the direction, and each further label halves the rows in doubt.

import { randomIndex, randomStream } from '../../../base/math/random.ts';
import type { ScorePool } from '../../../data/dataset/score-pool.ts';
import type { Answer, Learner, LearnerOptions, RowRequest } from '../../../learn/learner.ts';
import { STOPPING_RULE } from '../../paper-method.ts';
import { byScore, findGap } from './gap.ts';
import { rankMidpoint, ruleInGap } from './midpoints.ts';

export function createScoreBisectLearner(pool: ScorePool, { seed }: LearnerOptions): Learner {
  const { sorted } = pool;

  /** The row nearest to `rank`, from `start` up to `end`, that was not skipped. Among equal scores, a random one. */
  function unaskedNear(rank: number, start: number, end: number, answers: readonly Answer[]): number | undefined {
    const asked = new Set(answers.map(({ row }) => row));
    for (let step = 0; step <= 2 * (end - start); step++) {
      const near = rank + (step % 2 === 0 ? step / 2 : -(step + 1) / 2);
      if (near < start || near >= end || asked.has(pool.rowAt(near))) continue;
      const first = pool.countBelow(sorted[near]);
      const tied = pool.rowAt(
        first + randomIndex(randomStream(seed, 'tie', answers.length), pool.countAtMost(sorted[near]) - first),
      );
      return asked.has(tied) ? pool.rowAt(near) : tied;
    }
    return undefined;
  }

  function next(answers: readonly Answer[]): RowRequest[] {
    const points = byScore(pool, answers);
    const gap = findGap(points);
    if (gap) {
      const [start, end] = [pool.countAtMost(gap[0].score), pool.countBelow(gap[1].score)];
      const row = unaskedNear((start + end) >>> 1, start, end, answers);
      return row === undefined ? [] : [{ row, reason: 'bisect' }];
    }
    const lowEnd = points.length > 0 ? pool.countBelow(points[0].score) : sorted.length;
    const highStart = points.length > 0 ? pool.countAtMost(points[points.length - 1].score) : 0;
    const row = unaskedNear(0, 0, lowEnd, answers) ?? unaskedNear(sorted.length - 1, highStart, sorted.length, answers);
    return row === undefined ? [] : [{ row, reason: 'end' }];
  }

  return {
    next: ({ answers }) => next(answers),
    rule: ({ answers }) => ({
      ...ruleInGap(pool, byScore(pool, answers), rankMidpoint),
      stopReason: next(answers).length === 0 ? STOPPING_RULE : undefined,
    }),
  };
}
