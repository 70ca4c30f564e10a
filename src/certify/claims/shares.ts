// The classes' shares of a table: what the predictions say, plus their error as the draws show it (prediction-powered inference).

import type { Attempt } from '../audit/attempt.ts';
import type { TestDesign } from '../audit/betting.ts';
import { differenceScores, type Range, TOTAL_BETS, totalOf } from '../audit/total.ts';
import type { ClaimVariant } from './claim.ts';
import { measureOf, packedClaim } from './claim.ts';

/** A class's share of the rows. Each range holds by itself at the stated confidence. */
export interface Share extends Range {
  readonly class: string;
}

/** Its one measure only keeps the draws. `sharesOf` scores them for each class, since the classes are not known at the freeze. */
export const sharesClaim: ClaimVariant<'shares'> = ({ predictions: packed }, { dataset }) => ({
  about: 'shares',
  holdsAnswers: true,
  ...packedClaim(packed, dataset, (predictions) => ({
    predictions,
    measures: [measureOf({ metric: 'accuracy' }, predictions, false)],
  })),
});

const STEPS = 10_000;

/** Bounds are rounded outward. */
export function asShareOf({ estimate, lower, upper }: Range, rows: number): Range {
  const scaled = (count: number): number => (STEPS * count) / rows;
  return {
    estimate: Math.round(scaled(estimate)) / STEPS + 0,
    lower: Math.floor(scaled(lower) + 1e-9) / STEPS + 0,
    upper: Math.ceil(scaled(upper) - 1e-9) / STEPS + 0,
  };
}

/**
 * The largest first. `nameOf` gives the name that a class now has, and `others` are further classes to list. It is undefined if the
 * attempt's draws are not from the whole table.
 */
export function sharesOf(
  { sequence, labels, settled, dataset: { rowCount } }: Attempt,
  nameOf: (name: string) => string = (name) => name,
  others: readonly string[] = [],
): Share[] | undefined {
  const { record, chosen } = sequence;
  const test = chosen.tests.find(({ setup }) => setup.design.rows + settled.length === rowCount);
  if (test === undefined) return undefined;
  // Shares that are printed beside a certificate are only a finding, so they spend none of the attempts' allowance of
  // δ.
  const design: Pick<TestDesign, 'delta' | 'bets'> =
    record.claim.kind === 'shares' ? record : { delta: 1 - record.confidence, bets: TOTAL_BETS };
  const named = (name: string | undefined): string | undefined => name && nameOf(name);
  const tally = (
    rows: Iterable<number>,
    classOf: (row: number) => string | undefined,
  ): Map<string | undefined, number> => {
    const [raw, counts] = [new Map<string | undefined, number>(), new Map<string | undefined, number>()];
    for (const row of rows) raw.set(classOf(row), (raw.get(classOf(row)) ?? 0) + 1);
    for (const [name, count] of raw) counts.set(named(name), (counts.get(named(name)) ?? 0) + count);
    return counts;
  };
  const { classOf } = chosen.predictions;
  const [predicted, known, answered] = [
    tally(test.setup.frame.rows, classOf),
    tally(settled, (row) => labels.get(row)),
    tally(labels.keys(), (row) => labels.get(row)),
  ];
  const drawn = new Map(Array.from(test.drawn, (row) => [row, [named(labels.get(row)), named(classOf(row))]]));
  const labelled = labels.size - (answered.get(undefined) ?? 0);
  const names = [...new Set([...others, ...answered.keys(), ...predicted.keys()])].filter((name) => name !== undefined);
  const counts = names.map((name): Range => {
    const error = totalOf(
      test,
      (row) => {
        const [label, prediction] = drawn.get(row) as (string | undefined)[];
        return differenceScores(label === undefined ? undefined : label === name, prediction === name);
      },
      design,
    );
    const [counted, least] = [(known.get(name) ?? 0) + (predicted.get(name) ?? 0), answered.get(name) ?? 0];
    const possible = (rows: number): number => Math.max(least, Math.min(rowCount - labelled + least, rows));
    const [estimate, lower, upper] = [error.estimate, error.lower, error.upper + (known.get(undefined) ?? 0)].map(
      (rows) => possible(counted + rows),
    );
    return { estimate, lower, upper };
  });
  // Rows with no prediction or no answer leave the estimates short of the whole table, or over it.
  const scale = rowCount / (counts.reduce((sum, { estimate }) => sum + estimate, 0) || rowCount);
  const shares = counts.map(({ estimate, lower, upper }, at): Share => {
    const scaled = Math.max(lower, Math.min(upper, scale * estimate));
    return { class: names[at], ...asShareOf({ estimate: scaled, lower, upper }, rowCount) };
  });
  return shares.sort((left, right) => right.estimate - left.estimate || (left.class < right.class ? -1 : 1));
}
