import { memoised } from '../../base/math/memoised.ts';
import type { Guesses } from '../learner.ts';

/** Each row's leading guess: the one that most guessers make, and of those the first guesser's. */
export interface Leads {
  /** The classes that lead on some row, sorted, and the rows on which each does. */
  readonly classes: readonly string[];
  readonly counts: readonly number[];
  /** One more than the place of the row's class, or 0 if it has no guess. */
  readonly ofRow: Int32Array;
  classOf(row: number): string | undefined;
  /** What one guesser says of a row. */
  guessOf(guesser: number, row: number): string | undefined;
}

export const leadsOf = memoised(({ names, picks }: Guesses): Leads => {
  const guessOf = (guesser: number, row: number): string | undefined => names[(picks[guesser][row] ?? 0) - 1];
  const leads = Array.from({ length: Math.max(...picks.map(({ length }) => length)) }, (_, row) => {
    if (picks.length === 1) return guessOf(0, row);
    const made = picks.flatMap((_, guesser) => guessOf(guesser, row) ?? []);
    const votes = made.map((name) => made.filter((other) => other === name).length);
    return made[votes.indexOf(Math.max(...votes))];
  });
  const classes = [...new Set(leads)].filter((name) => name !== undefined).sort();
  const places = new Map<string | undefined, number>(classes.map((name, at) => [name, at + 1]));
  const ofRow = Int32Array.from(leads, (name) => places.get(name) ?? 0);
  const counts = classes.map(() => 0);
  for (const place of ofRow) if (place > 0) counts[place - 1]++;
  return { classes, counts, ofRow, classOf: (row) => classes[ofRow[row] - 1], guessOf };
});
