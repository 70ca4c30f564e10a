import type { Interview, Label, Question } from '../interview/interview.ts';
import type { ConductOptions } from './options.ts';

/** Answers one question: a class, or undefined to skip. */
export type Answerer<Of> = (row: Of, question: Question<Of>) => Label | Promise<Label>;

/** Puts each question to `answerer` until the interview ends. If one fails, the rest of its batch is saved first. */
export async function conduct<Of>(
  interview: Interview<Of, unknown>,
  answerer: Answerer<Of>,
  { signal, concurrency = 1 }: ConductOptions = {},
): Promise<void> {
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
