import type { Entry } from '../../data/journal/answer-log.ts';
import { resultOfAnswers } from '../learned-result.ts';
import type { Learning } from '../learning.ts';
import type { Result } from '../result.ts';
import type { Agenda } from './agenda.ts';

/** Asks what the learner wants to know, until the budget or the pool runs out. */
export function learnAgenda(learning: Learning, budget: number | undefined): Agenda<Result> {
  const { log } = learning;
  const budgetLeft = (): number => Math.max(0, (budget ?? Infinity) - learning.spent);
  let exhaustedAt: readonly Entry[] | undefined;
  return {
    async next(count) {
      const requests = budgetLeft() > 0 ? learning.questions(Math.min(count, budgetLeft())) : [];
      if (requests.length === 0) exhaustedAt = log.entries;
      return requests;
    },
    progress: () => ({ asked: learning.spent, budget, isAuditing: false }),
    outcome: () =>
      resultOfAnswers(
        learning,
        budgetLeft() === 0 ? 'budget' : exhaustedAt === log.entries ? 'pool-exhausted' : 'stopped',
      ),
  };
}
