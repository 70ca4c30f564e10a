import type { Course } from '../agenda.ts';
import { resultOfAnswers } from '../learned-result.ts';
import type { Learning } from '../learning.ts';
import type { Result } from '../result.ts';

/** Asks what the learner wants to know, until the budget or the pool runs out. */
export function learningCourse(learning: Learning): Course<Result> {
  return {
    get spent() {
      return learning.spent;
    },
    step: (count) => ({ ask: count > 0 ? learning.questions(count) : [], ifNone: 'pool-exhausted' }),
    outcome: ({ stopReason }) => resultOfAnswers(learning, stopReason),
  };
}
