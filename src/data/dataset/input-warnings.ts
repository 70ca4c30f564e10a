// Input columns that hold something other than their role suggests.

import { option } from '../../base/messages.ts';
import { pathsIn, structureIn } from '../../base/nested.ts';
import { listed, quoted } from '../../base/wording.ts';
import { isMissingNumber, isNumber } from '../../rule/cells.ts';
import type { TokenInput } from '../../rule/rule.ts';
import type { TokenPool } from './token-pool.ts';

/** The first rows of a table, which show what its cells are like. */
export const ROWS_INSPECTED = 1000;

const MARKUP =
  /<\/?(a|b|br|div|em|font|h[1-6]|i|img|li|p|span|strong|table|td|tr|ul)(?:\s[^<>]{0,200})?\/?>|&([a-z]{2,8}|#\d{2,5});/gi;

/** Below this share of the rows, markup is an oddity that does no harm. */
const LEAST_MARKED_UP = 0.1;

/** `rows` are input cells. */
export function markupWarnings({ text, categories }: TokenInput, rows: readonly (readonly string[])[]): string[] {
  return [...text, ...categories].flatMap((column, at) => {
    const cells = rows.map((row) => row[at]).filter((cell) => cell !== '');
    const objects = cells.map(structureIn).filter((value) => value !== undefined && !Array.isArray(value));
    const paths = [...new Set(objects.flatMap((object) => pathsIn(object, column)))];
    // Empty objects have no field to name.
    if (2 * objects.length > cells.length && paths.length > 0)
      return `The column ${quoted(column)} holds objects, so their keys and all their fields are learned from. Name the fields that you mean: ${listed(paths.map(quoted), 8)}.`;
    const found =
      at < text.length ? cells.map((cell) => [...cell.matchAll(MARKUP)]).filter((marks) => marks.length > 0) : [];
    if (found.length <= LEAST_MARKED_UP * cells.length) return [];
    const words = [
      ...new Set(found.flat().map(([, tag, entity]) => (tag ?? entity).replace('#', '').toLowerCase())),
    ].slice(0, 8);
    return `The column ${quoted(column)} holds HTML, such as ${quoted(found[0][0][0])}, whose tags and entities count as words. Turn it into plain text, or add ${option('ignore', words)}.`;
  });
}

/** A rule that lists more amounts than this, one by one, will miss the next. */
const MOST_LISTED_NUMBERS = 30;

export function numbersAsCategories({ vocabulary, input }: TokenPool): string[] {
  const tallies = input.categories.map(() => ({ values: 0, numbers: 0 }));
  for (let term = 0; tallies.length > 0 && term < vocabulary.size; term++) {
    const column = vocabulary.categoryOf(term);
    if (column === undefined) continue;
    const { value } = vocabulary.token(term) as { value: string };
    tallies[column].values += Number(!isMissingNumber(value));
    tallies[column].numbers += Number(isNumber(value));
  }
  return input.categories
    .filter((_, at) => tallies[at].numbers === tallies[at].values && tallies[at].values > MOST_LISTED_NUMBERS)
    .map(
      (name) =>
        `The column ${quoted(name)} holds many different numbers. Unless they are codes, name it in ${option('numbers')}.`,
    );
}
