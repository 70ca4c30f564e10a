import type { Interview, Label, Question } from './interview.ts';

/** Answers one question: a class, or undefined to skip. */
export type Answerer<Of> = (row: Of, question: Question<Of>) => Label | Promise<Label>;

/** Puts each question to `answerer` until the interview ends or `signal` aborts. An answer under way is still saved. */
export async function conduct<Of>(
  interview: Interview<Of>,
  answerer: Answerer<Of>,
  signal?: AbortSignal,
): Promise<void> {
  while (!signal?.aborted) {
    const question = await interview.next();
    if (question === undefined) return;
    await interview.answer(question, await answerer(question.row, question));
  }
}
