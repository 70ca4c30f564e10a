import type { AgendaInterview, Label, Question } from '../interview/interview.ts';
import type { Skip } from '../interview/skip.ts';
import { checkWholeNumber } from './options.ts';

/** Answers one question: a class, or undefined to skip. */
export type Answerer<Of> = (row: Of, question: Question<Of>) => Label | Promise<Label>;

export interface ConductOptions {
  /** Ends the interview early, with the outcome so far. Answers that are under way are still saved. */
  readonly signal?: AbortSignal;
  /** How many rows to put to the answerer at once. Default: 1. */
  readonly concurrency?: number;
}

/** Puts each question to `answerer` until the interview ends. If one fails, the rest of its batch is saved first. */
export async function conduct<Of>(
  interview: AgendaInterview<Of, unknown>,
  answerer: (row: Of, question: Question<Of>) => Label | Skip | Promise<Label | Skip>,
  { signal, concurrency = 1 }: ConductOptions = {},
): Promise<void> {
  checkWholeNumber('concurrency', concurrency, 1);
  while (!signal?.aborted) {
    const questions = await interview.nextBatch(concurrency);
    if (questions.length === 0) return;
    const outcomes = await Promise.allSettled(
      questions.map(async (question) => interview.answer(question, await answerer(question.row, question))),
    );
    for (const outcome of outcomes) if (outcome.status === 'rejected') throw outcome.reason;
  }
  await interview.finish();
}
