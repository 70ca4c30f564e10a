import { inputOf, type Row } from '../data/task.ts';

export const truthOf = ({ label }: Row): string => label;

/** Rows with equal cells would count as one question, so each gets an id. */
export const numbered = (rows: readonly Row[]): Row[] => rows.map((row, id) => ({ id: String(id), ...row }));

/** The options that name a task's inputs and guesses. */
export function optionsFor(rows: readonly Row[]): object {
  const input = Object.entries(inputOf(rows)).filter(([, columns]) => columns.length > 0);
  return { ...Object.fromEntries(input), ...('guess' in rows[0] && { guess: 'guess', guessConfidence: 'confidence' }) };
}
