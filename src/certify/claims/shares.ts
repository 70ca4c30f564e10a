// The classes' shares of a table: what the predictions say, plus their error as the draws show it (prediction-powered inference).

import { sum } from '../../base/math/dense.ts';
import { ClassNames } from '../../data/journal/class-names.ts';
import { TAG_SETS } from '../../rule/label-scheme.ts';
import { NO_TAG } from '../../rule/tags/tag-cells.ts';
import type { Attempt } from '../audit/attempt.ts';
import type { ClassOf } from '../audit/frozen-rows.ts';
import type { MetricTest } from '../audit/metric-test.ts';
import { differenceScores, type Range, TOTAL_BETS, totalOf } from '../audit/total.ts';
import { type ClaimVariant, measureOf, packedClaim } from './claim.ts';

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

type Tally = Map<string | undefined, number>;

/** The lists follow `names`. A class has at `least` its answered rows, and at most all the `open` ones too. */
interface Census extends Record<'counted' | 'least' | 'sizes', readonly number[]> {
  readonly test: MetricTest;
  readonly names: readonly string[];
  readonly open: number;
  /** The rows that were skipped before the freeze. */
  readonly skipped: number;
  named(name: string | undefined): string | undefined;
}

/** What an attempt knows of the classes' sizes. It is undefined if its draws are not from the whole table. */
function census(
  { sequence, labels, settled, claim, log, dataset: { rowCount } }: Attempt,
  rename: (name: string) => string,
  others: readonly string[],
): Census | undefined {
  const { tests, predictions } = sequence.chosen;
  const test = tests.find(({ setup }) => setup.design.rows + settled.length === rowCount);
  if (test === undefined) return undefined;
  const spelt = new ClassNames(
    [...claim.classes, ...(sequence.record.declaredClasses ?? [])],
    labels.values(),
    log.scheme,
  );
  const named = (name: string | undefined): string | undefined => name && rename(spelt.nameOf(name));
  function tally(rows: Iterable<number>, classOf: ClassOf, amounts?: readonly number[]): Tally {
    const [raw, counts]: Tally[] = [new Map(), new Map()];
    let at = 0;
    for (const row of rows) raw.set(classOf(row), (raw.get(classOf(row)) ?? 0) + (amounts?.[at++] ?? 1));
    for (const [name, count] of raw) counts.set(named(name), (counts.get(named(name)) ?? 0) + count);
    return counts;
  }
  const [labelOf, drawnFor] = [(row: number): string | undefined => labels.get(row), test.drawnFor()];
  const [predicted, known, answered] = [
    tally(test.setup.frame.rows, predictions.classOf),
    tally(settled, labelOf),
    tally(labels.keys(), labelOf),
  ];
  const [found, foreseen] = [
    tally(test.drawn, (row) => labelOf(row) ?? predictions.classOf(row), drawnFor),
    tally(test.drawn, predictions.classOf, drawnFor),
  ];
  const names = [...new Set([...others, ...answered.keys(), ...predicted.keys()])].filter((name) => name !== undefined);
  const open = rowCount - labels.size + (answered.get(undefined) ?? 0);
  const least = names.map((name) => answered.get(name) ?? 0);
  const counted = names.map((name) => (known.get(name) ?? 0) + (predicted.get(name) ?? 0));
  // Each class has its answered rows, and the open ones are shared out by what the draws suggest. So the sizes add up.
  const beyond = names.map((name, at) =>
    Math.max(0, counted[at] + (found.get(name) ?? 0) - (foreseen.get(name) ?? 0) - least[at]),
  );
  const [parts, whole] = sum(beyond) > 0 ? [beyond, sum(beyond)] : [least, sum(least)];
  const sizes = least.map((rows, at) => rows + (open * parts[at]) / (whole || 1));
  return { test, named, names, counted, least, open, sizes, skipped: known.get(undefined) ?? 0 };
}

/** The share of the commonest class, as `sharesOf` has it. */
export function majorityShareOf(attempt: Attempt): number | undefined {
  const sizes =
    attempt.labels.size > 0 && attempt.claim.about !== 'matches'
      ? census(attempt, (name) => name, [])?.sizes
      : undefined;
  return (
    sizes &&
    Math.round((STEPS * sizes.reduce((most, size) => Math.max(most, size), 0)) / attempt.dataset.rowCount) / STEPS
  );
}

/** The largest first. `rename` gives the name that a class now has, and `others` are further classes to list. */
export function sharesOf(
  attempt: Attempt,
  rename: (name: string) => string = (name) => name,
  others: readonly string[] = [],
): Share[] | undefined {
  const shares = (attempt.log.scheme.isExclusive ? classShares : tagShares)(attempt, rename, others);
  return shares?.sort((left, right) => right.estimate - left.estimate || (left.class < right.class ? -1 : 1));
}

/** Each tag parts the rows into two classes of its own. */
function tagShares(attempt: Attempt, rename: (name: string) => string, others: readonly string[]): Share[] | undefined {
  const sets = census(attempt, rename, [...others, ...(attempt.state.record.classes ?? []).map(rename)])?.names;
  return (
    sets &&
    [...new Set(sets.flatMap(TAG_SETS.partsOf))].flatMap((tag) => {
      const seen = (label: string): string => (TAG_SETS.partsOf(rename(label)).includes(tag) ? tag : NO_TAG);
      return classShares(attempt, seen, [tag])?.find((share) => share.class === tag) ?? [];
    })
  );
}

function classShares(
  attempt: Attempt,
  rename: (name: string) => string,
  others: readonly string[],
): Share[] | undefined {
  const found = census(attempt, rename, others);
  if (found === undefined) return undefined;
  const [{ labels, dataset }, { record, chosen }] = [attempt, attempt.sequence];
  const { test, named, names, counted, least, open, sizes, skipped } = found;
  // Shares that are printed beside a certificate are only a finding, so they spend none of the attempts' allowance of δ.
  const design = record.claim.kind === 'shares' ? record : { delta: 1 - record.confidence, bets: TOTAL_BETS };
  const drawn = new Map(
    Array.from(test.drawn, (row) => [row, [named(labels.get(row)), named(chosen.predictions.classOf(row))]]),
  );
  // All the classes that no draw shows or predicts have the same scores, and so the same error.
  const shown = new Set([...drawn.values()].flat());
  let ofUnshown: Range | undefined;
  return names.map((name, at): Share => {
    const scoresOf = (row: number): [number, number] => {
      const [label, prediction] = drawn.get(row) as (string | undefined)[];
      return differenceScores(label === undefined ? undefined : label === name, prediction === name);
    };
    const error = (!shown.has(name) && ofUnshown) || totalOf(test, scoresOf, design);
    if (!shown.has(name)) ofUnshown = error;
    const [lower, upper] = [error.lower, error.upper + skipped].map((rows) =>
      Math.max(least[at], Math.min(least[at] + open, counted[at] + rows)),
    );
    // A range holds its own estimate. Widening it for that keeps it valid.
    const range = { estimate: sizes[at], lower: Math.min(lower, sizes[at]), upper: Math.max(upper, sizes[at]) };
    return { class: name, ...asShareOf(range, dataset.rowCount) };
  });
}
