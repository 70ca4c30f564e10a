import { InputError, option } from '../../base/messages.ts';
import { quoted } from '../../base/wording.ts';
import type { DatasetPlan } from './dataset.ts';
import { headerKey } from './find-column.ts';
import type { GuessPlan } from './guess-columns.ts';

/** The columns that fewlabel adds to a table. The last two count as its own only beside `labelled_by`. */
export const LABELLED_BY = 'labelled_by';
export const BESIDE_LABELS = ['probability', 'suggestion'];

/** What a source may see of a row, unless the user names the columns. Labels, guesses and predictions would sway it. */
export function usuallyShown(plan: Omit<DatasetPlan, 'classes' | 'journal'>): string[] {
  const { columns, labelColumn, answerColumn, vectorColumn, guess = [], guessConfidence, ignoredColumns = [] } = plan;
  const apart = [labelColumn, answerColumn, vectorColumn, ...guess, guessConfidence, ...ignoredColumns];
  const ours = [
    '',
    'prediction',
    'prediction_reason',
    LABELLED_BY,
    ...(columns.includes(LABELLED_BY) ? BESIDE_LABELS : []),
  ];
  // A nested field is hidden with the column that holds it.
  const isApart = (column: string): boolean => apart.some((name) => name === column || name?.startsWith(`${column}.`));
  return columns.filter((column) => !isApart(column) && !ours.includes(headerKey(column)));
}

export function refuseShownGuess(shown: readonly string[], { guess = [], guessConfidence }: GuessPlan): void {
  const swaying = shown.find((column) => guess.includes(column) || column === guessConfidence);
  if (swaying !== undefined)
    throw new InputError(
      `A guess would sway the answers that it is judged by. Leave ${quoted(swaying)} out of ${option('show')}.`,
    );
}
