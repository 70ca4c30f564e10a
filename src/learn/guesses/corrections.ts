// Given labels that mostly differ from the guesses are either corrections of good guesses, or a fair test of bad ones.
// The labels cannot say which. But corrections lie on rows whose guesses look wrong, and a fair test lies anywhere.

import { sum } from '../../base/math/dense.ts';
import { memoised } from '../../base/math/memoised.ts';
import type { Dataset } from '../../data/dataset/dataset.ts';
import { evenRows } from '../../data/dataset/even-rows.ts';
import { type Answer, type Guesses, type LabelledAnswer, labelled } from '../learner.ts';
import { leadsOf } from './leads.ts';
import { CORRECTIONS } from './settings.ts';
import { suspicionOf } from './suspicion.ts';
import { fitTrust } from './trust.ts';

export type Table = Pick<Dataset, 'pool' | 'rowCount'>;

export interface GivenReading {
  /** The rows with a given label and a guess, and those where the two differ. */
  readonly rows: number;
  readonly differing: number;
  readonly areCorrections: boolean;
  /** Whether enough rows were asked about to show how good the guesses are. */
  readonly isChecked: boolean;
}

/** It is undefined if the given labels mostly bear the guesses out, or leave none over. */
export function readGivenLabels(table: Table, guesses: Guesses, answers: readonly Answer[]): GivenReading | undefined {
  const { classOf, counts } = leadsOf(guesses);
  const checked = labelled(answers).filter(({ row }) => classOf(row) !== undefined);
  const given = checked.filter(({ reason }) => reason === 'given');
  const differing = given.filter(({ row, label }) => label !== classOf(row)).length;
  if (2 * differing <= given.length || given.length === sum(counts)) return undefined;

  const asked = checked.filter(({ reason }) => reason !== 'given').slice(0, CORRECTIONS.mostAnswers);
  const evidenceOf = (some: readonly LabelledAnswer[]): number => fitTrust(guesses, some).logEvidence;
  const byAnswers = asked.length > 0 ? evidenceOf(asked) + evidenceOf(given) - evidenceOf([...given, ...asked]) : 0;
  const rows = given.map(({ row }) => row).sort((a, b) => a - b);
  const [known, key] = [oddsByRows(guesses), rows.join()];
  if (!known.has(key)) known.set(key, logOddsOfPicked(table, guesses, rows, differing / given.length));
  const prior = differing === given.length ? CORRECTIONS.allDiffer : CORRECTIONS.mostDiffer;
  return {
    rows: given.length,
    differing,
    areCorrections: prior + (known.get(key) as number) + byAnswers > 0,
    isChecked: asked.length >= CORRECTIONS.enoughAnswers,
  };
}

const oddsByRows = memoised((_: Guesses) => new Map<string, number>());

/** The log of how much likelier these rows are if the `share` of them were picked for a wrong guess, than if all are random. */
function logOddsOfPicked(table: Table, guesses: Guesses, given: readonly number[], share: number): number {
  const { ofRow, counts } = leadsOf(guesses);
  const rows = [...new Set([...given, ...evenRows(table).filter((row) => ofRow[row] > 0)])];
  const suspicion = suspicionOf(table.pool, guesses, rows);
  // A random sample that holds much of the table varies less.
  const count = given.length / (1 - given.length / (rows.length + 1));
  const mean = suspicion ? sum(suspicion.slice(0, given.length)) / given.length : 0;
  const byShift = CORRECTIONS.shifts.map((shift) =>
    suspicion ? count * share * shift * (mean - (share * shift) / 2) : 0,
  );

  // Wrong guesses often crowd into some classes. The shares of the picked rows' guesses follow a Dirichlet law about the table's.
  const [total, seen] = [sum(counts), counts.map(() => 0)];
  let byClasses = 0;
  given.forEach((row, before) => {
    const [place, weight] = [ofRow[row] - 1, CORRECTIONS.evenness * counts.length];
    const expected = counts[place] / total;
    byClasses += Math.log((seen[place]++ + weight * expected) / (before + weight) / expected);
  });
  return logMeanExp(byShift) + logMeanExp([0, byClasses]);
}

function logMeanExp(logs: readonly number[]): number {
  const most = Math.max(...logs);
  return most + Math.log(sum(logs.map((log) => Math.exp(log - most))) / logs.length);
}
