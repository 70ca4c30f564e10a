// Cells are compared by their spelling, so one date or number that two tables write differently counts against a match.

import { option } from '../../base/messages.ts';
import { quoted } from '../../base/wording.ts';
import { isMissingNumber } from '../../rule/cells.ts';
import { describeColumns } from './compared-columns.ts';
import { comparedCells, type MatchDataset } from './match-dataset.ts';

/** The rows are in the order of their hashes, so the first of them are a fair sample. */
const ROWS_INSPECTED = 500;
/** A column is in a notation if this share of its filled cells fit that. */
const LEAST_SHARE = 0.9;

/** A cell may fit several, as 02/01/2024 and 12 do. */
const NOTATIONS = Object.values({
  yearFirst: /^\d{4}[-/]\d\d?[-/]\d\d?(?:$|[T ])/,
  dayFirst: /^\d\d?[-/](?:0?\d|1[0-2])[-/](?:\d\d){1,2}(?:$| )/,
  monthFirst: /^(?:0?\d|1[0-2])[-/]\d\d?[-/](?:\d\d){1,2}(?:$| )/,
  dayFirstWithPoints: /^\d\d?\.\d\d?\.(?:\d\d){1,2}(?:$| )/,
  monthByName:
    /^(?:\d\d?[ -])?(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?[ -](?:\d\d?,? )?(?:\d\d){1,2}$/i,
  plain: /^-?\d+(?:\.\d+)?$/,
  groupedByCommas: /^-?\d{1,3}(?:,\d{3})*(?:\.\d+)?$/,
  decimalComma: /^-?\d+(?:,\d+)?$/,
  groupedByPoints: /^-?\d{1,3}(?:\.\d{3})*(?:,\d+)?$/,
  groupedBySpaces: /^-?\d{1,3}(?:\s\d{3})*(?:[.,]\d+)?$/,
  exponent: /^-?\d(?:[.,]\d+)?e[+-]?\d+$/i,
});

const notationsOf = (cells: readonly string[]): RegExp[] =>
  NOTATIONS.filter(
    (one) => cells.length > 0 && cells.filter((cell) => one.test(cell)).length >= LEAST_SHARE * cells.length,
  );

/** A warning for each compared column that holds dates or numbers in both tables, with no notation that fits both. */
export function notationWarnings(dataset: MatchDataset): string[] {
  const [{ records, compared }, { cellsOf }] = [dataset, comparedCells(dataset)];
  if (records.leftCount === undefined) return [];
  const samples = [0, 1].map((side) => {
    const [start, end] = records.rangeOf(side);
    return Array.from({ length: Math.min(ROWS_INSPECTED, end - start) }, (_, at) => cellsOf(start + at));
  });
  return compared.flatMap((pair, at) => {
    const sides = samples.map((rows) => rows.map((cells) => cells[at].trim()).filter((cell) => !isMissingNumber(cell)));
    const [lefts, rights] = sides.map(notationsOf);
    if (lefts.length === 0 || rights.length === 0 || lefts.some((one) => rights.includes(one))) return [];
    const [left, right] = [rights, lefts].map(([other], side) =>
      quoted(sides[side].find((cell) => !other.test(cell)) as string),
    );
    return `The tables write ${describeColumns([pair])} in different ways, as ${left} and ${right}, so equal values look different. Write them alike, or leave the column out with ${option('on')}.`;
  });
}
