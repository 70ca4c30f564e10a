import { memoised } from '../../../base/math/memoised.ts';
import type { TokenPool } from '../../../data/dataset/token-pool.ts';
import type { GuessModel } from '../../guesses/guess-model.ts';
import { leadsOf } from '../../guesses/leads.ts';
import type { Guesses } from '../../learner.ts';
import { TEACHER } from '../settings.ts';

const samples = memoised((_: TokenPool) => new WeakMap<Guesses, number[]>());

/**
 * Some groups each give one row that has a guess. Groups are ordered by a hash, so the first are a random
 * sample.
 */
export function guessedRows(pool: TokenPool, guesses: Guesses | undefined): number[] {
  if (guesses === undefined) return [];
  if (!samples(pool).has(guesses)) {
    const { ofRow } = leadsOf(guesses);
    const rankOf = (row: number): number => guesses.ranks?.[row] || 0;
    const rows: number[] = [];
    for (let group = 0; group < pool.groupCount && rows.length < TEACHER.guesses; group++) {
      // The median does not depend on the order of the file.
      const sorted = pool
        .rowsOf(group)
        .filter((row) => ofRow[row] > 0)
        .sort((a, b) => ofRow[a] - ofRow[b] || rankOf(a) - rankOf(b));
      if (sorted.length > 0) rows.push(sorted[sorted.length >> 1]);
    }
    samples(pool).set(guesses, rows);
  }
  return samples(pool).get(guesses) as number[];
}

/** For each row and class, the likelihood of the row's guesses. They are scaled by the rows' own mean, so a constant guess favours no class. */
export function likelihoodsOf(model: GuessModel, rows: readonly number[], classes: readonly string[]): Float64Array {
  const chances = new Float64Array(rows.length * classes.length).map(
    (_, at) => model.chanceOf(rows[Math.floor(at / classes.length)], classes[at % classes.length]) + 1e-9,
  );
  const totals = new Float64Array(classes.length);
  for (let at = 0; at < chances.length; at++) totals[at % classes.length] += chances[at];
  return chances.map((chance, at) => (chance * rows.length) / totals[at % classes.length]);
}
