// The classes' shares and the comparison of two rules, for a person.

import { textTable } from '../base/text-table.ts';
import { counted, percent, printable, wholeNumber } from '../base/wording.ts';
import type { Share } from '../certify/claims/shares.ts';
import type { Comparison } from '../interview/courses/comparison.ts';
import type { CountResult } from '../interview/courses/count.ts';
import { assumptions, exactPercent } from '../rule/describe-certificate.ts';
import { describeSource, sourceNamed } from '../rule/source.ts';

/** A share in tenths of a percent. Bounds are rounded outward, so the direction is given. */
const tenths = (share: number, round: (value: number) => number): string =>
  (round(Number((1000 * share).toFixed(6))) / 10 + 0).toFixed(1);

/** The first row is the header. */
export function shareRows(shares: readonly Share[], rows: number): string[][] {
  const lines = shares.map(({ class: name, estimate, lower, upper }) => [
    printable(name),
    percent(estimate),
    `${tenths(lower, Math.floor)}% to ${tenths(upper, Math.ceil)}%`,
    `${wholeNumber(Math.floor(lower * rows))} to ${wholeNumber(Math.ceil(upper * rows))}`,
  ]);
  return [['class', 'share', 'range', 'rows'], ...lines];
}

/** Beside another result, a long list of classes would bury it. */
const MOST_BESIDE = 20;

export function describeShares(shares: readonly Share[], rows: number): string {
  const more = shares.length > MOST_BESIDE ? `\n  and ${wholeNumber(shares.length - MOST_BESIDE)} more` : '';
  return `Each class's true share, from the same draws:\n${textTable(shareRows(shares.slice(0, MOST_BESIDE), rows), [1, 2, 3])}${more}`;
}

export function countSentence({ rows, source, confidence, labelsUsed, draws, askOnce, question }: CountResult): string {
  return printable(
    `The shares of the ${counted(rows, 'row')}, as labelled by ${describeSource(sourceNamed(source))}. Each range holds with ${exactPercent(confidence)} confidence ` +
      `(${counted(labelsUsed, 'answer')}; ${counted(draws, 'row')} drawn at random).${assumptions({ question, askOnce })}`,
  );
}

export function countTable({ shares, rows }: CountResult): string {
  return shares.length > 0
    ? textTable(shareRows(shares, rows), [1, 2, 3])
    : '  No row has been drawn at random yet, so the shares are not known.';
}

export function signedPoints({ lower, upper }: Comparison['gain']): string {
  const signed = (share: number, round: (value: number) => number): string =>
    `${share > 0 ? '+' : ''}${tenths(share, round)}`;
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
