// The classes' shares and the comparison of two rules, for a person.

import { sum } from '../base/math/dense.ts';
import { textTable } from '../base/text-table.ts';
import { counted, printable, wholeNumber } from '../base/wording.ts';
import type { Share } from '../certify/claims/shares.ts';
import type { Comparison } from '../interview/courses/comparison.ts';
import type { CountResult } from '../interview/courses/count.ts';
import { assumptions, describeLabeller, describeRange, exactPercent } from '../rule/describe-certificate.ts';
import { describeSource, sourceNamed } from '../rule/source.ts';

/** The shares as percentages that keep their total, by largest remainders. They have a decimal if any range is narrow. */
function roundedShares(shares: readonly Share[]): string[] {
  const scale = shares.some(({ lower, upper }) => upper - lower < 0.03) ? 1000 : 100;
  // The shares of tags need not add up.
  const total = Math.round(scale * sum(shares.map(({ estimate }) => estimate)));
  const units = shares.map(({ estimate }) => Math.floor(scale * estimate + 1e-7));
  const byRemainder = [...shares.keys()].sort(
    (a, b) => scale * (shares[b].estimate - shares[a].estimate) - units[b] + units[a],
  );
  for (const at of byRemainder.slice(0, Math.max(0, total - sum(units)))) units[at]++;
  return units.map((count) => `${((100 * count) / scale).toFixed(scale > 100 ? 1 : 0)}%`);
}

/** The first row is the header. */
export function shareRows(shares: readonly Share[], rows: number): string[][] {
  const percents = roundedShares(shares);
  const lines = shares.map((share, at) => {
    // A count of rows is whole, so its bounds are rounded inward.
    const [least, most] = [Math.ceil(share.lower * rows - 1e-7), Math.floor(share.upper * rows + 1e-7)].map(
      wholeNumber,
    );
    return least === most
      ? [printable(share.class), percents[at], 'exact', least]
      : [printable(share.class), percents[at], describeRange(share), `${least} to ${most}`];
  });
  return [['class', 'share', 'range', 'rows'], ...lines];
}

/** A table of the first few classes, since a long one would bury the result. The first row is the header. */
export function classTable(rows: readonly string[][], most: number): string {
  const more = rows.length > most + 2 ? `\n  and ${wholeNumber(rows.length - 1 - most)} more classes` : '';
  return textTable(more ? rows.slice(0, most + 1) : rows, [1, 2, 3, 4]) + more;
}

export function describeShares(shares: readonly Share[], rows: number): string {
  return `Each class's true share, from the same draws:\n${classTable(shareRows(shares, rows), 7)}`;
}

export function countSentence({
  rows,
  source,
  team,
  confidence,
  labelsUsed,
  draws,
  askOnce,
  question,
}: CountResult): string {
  return printable(
    `The shares of the ${counted(rows, 'row')}, as labelled by ${describeLabeller({ source, team })}. Each range holds with ${exactPercent(confidence)} confidence ` +
      `(${counted(labelsUsed, 'answer')}; ${counted(draws, 'row')} drawn at random).${assumptions({ question, askOnce })}`,
  );
}

export function countTable({ shares, rows }: CountResult): string {
  return shares.length > 0
    ? classTable(shareRows(shares, rows), 28)
    : '  No row has been drawn at random yet, so the shares are not known.';
}

/** The bounds are rounded outward. They have a second decimal if one of them would otherwise read as a tie. */
export function signedPoints({ lower, upper }: Comparison['gain']): string {
  const digits = (lower > 0 && lower < 0.001) || (upper < 0 && upper > -0.001) ? 2 : 1;
  const signed = (share: number, round: (value: number) => number): string =>
    `${share > 0 ? '+' : ''}${(round(Number((10 ** (2 + digits) * share).toFixed(6))) / 10 ** digits + 0).toFixed(digits)}`;
  return `${signed(lower, Math.floor)} to ${signed(upper, Math.ceil)} points`;
}

export function describeComparison({
  better,
  gain,
  confidence,
  source,
  rows,
  differingRows,
  draws,
  right,
  askOnce,
  question,
}: Comparison): string {
  if (differingRows === 0) return 'The rules give every row the same class, so neither is better here.';
  const isTie = gain.lower === 0 && gain.upper === 0;
  const verdict = better
    ? `The ${better} rule is better.`
    : isTie
      ? 'The rules are right equally often.'
      : 'These answers cannot tell which rule is better.';
  return printable(
    `${verdict} On the ${counted(rows, 'row')} of this file, as labelled by ${describeSource(sourceNamed(source))}, the new rule's accuracy differs from the old one's by ` +
      `${signedPoints(gain)}, with ${exactPercent(confidence)} confidence. ` +
      `Of ${wholeNumber(draws)} drawn among the ${counted(differingRows, 'row')} on which they differ, the new rule was right on ${wholeNumber(right.new)} and the old one on ${wholeNumber(right.old)}.${assumptions({ question, askOnce })}`,
  );
}
