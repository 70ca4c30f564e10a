// How a cell becomes text, a category value or a score. Saved rules depend on all three.
import { InputError } from '../base/messages.ts';

export function cellText(cell: unknown): string {
  if (typeof cell === 'string') return cell;
  if (cell === undefined || cell === null || Number.isNaN(cell)) return '';
  if (cell instanceof Date) return cell.toJSON() ?? '';
  if (typeof cell !== 'object') return String(cell);
  return JSON.stringify(cell, (_, value) => (typeof value === 'bigint' ? String(value) : value));
}

/** A vector as the JSON that a file would hold. */
export const vectorText = (cell: unknown): string => (ArrayBuffer.isView(cell) ? `[${cell}]` : cellText(cell));

/** The characters that are trimmed from a category value: few enough to list in SQL. */
export const PADDING = ' \t\n\r\u00a0';

/** Empty for a blank cell. `1.0` and `TRUE` are how other tools write `1` and `true`, so they are the same value. */
export function categoryValue(cell: string): string {
  let start = 0;
  let end = cell.length;
  while (start < end && PADDING.includes(cell[start])) start++;
  while (end > start && PADDING.includes(cell[end - 1])) end--;
  const value = cell.slice(start, end);
  if (/^(?:True|TRUE|False|FALSE)$/.test(value)) return value.toLowerCase();
  return /^(-?[0-9]+)\.0+$/.exec(value)?.[1] ?? value;
}

const DECIMAL = /^[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?$/i;

/** How R, pandas, SQL dumps and spreadsheets write a missing number, in lower case. */
export const MISSING_SCORES: readonly string[] = [
  '',
  'na',
  'n/a',
  '<na>',
  'nan',
  'null',
  'none',
  '\\n',
  ...['n/a', 'div/0!', 'ref!', 'value!', 'num!', 'name?', 'null!', 'spill!', 'calc!'].map((error) => `#${error}`),
];

export const isNumber = (text: string): boolean => DECIMAL.test(text);
export const isMissingNumber = (text: string): boolean => MISSING_SCORES.includes(text.toLowerCase());

/** Up to so many digits, a decimal's digits and its power of ten are exact doubles, so their quotient is rounded rightly. */
const EXACT_DIGITS = 15;

/** The value of a short decimal with no exponent, or else NaN. Nearly every number is one, and this is far quicker than `Number`. */
function shortDecimal(cell: string): number {
  const start = cell[0] === '-' ? 1 : 0;
  let whole = 0;
  let scale = 0;
  let digits = 0;
  for (let at = start; at < cell.length; at++) {
    const digit = cell.charCodeAt(at) - 48;
    if (digit >= 0 && digit <= 9 && ++digits <= EXACT_DIGITS) {
      whole = 10 * whole + digit;
      scale *= 10;
    } else if (cell[at] === '.' && scale === 0) scale = 1;
    else return Number.NaN;
  }
  return digits === 0 ? Number.NaN : (start === 0 ? whole : -whole) / (scale || 1);
}

/** Undefined for a missing score. */
export function readScore(cell: string, column: string): number | undefined {
  const short = shortDecimal(cell);
  if (!Number.isNaN(short)) return short;
  const text = cell.trim();
  if (isNumber(text)) return Number(text);
  if (isMissingNumber(text)) return undefined;
  if (/^[+-]?inf(?:inity)?$/i.test(text)) return text.startsWith('-') ? -Infinity : Infinity;
  const shown = JSON.stringify(cell.length > 40 ? `${cell.slice(0, 40)}…` : cell);
  throw new InputError(
    `${shown} in the column ${JSON.stringify(column)} is not a number. ` +
      'Write it like 0.87, or leave the cell blank.',
  );
}

/** Reads the last of a row's input cells into `numbers`, with NaN for a missing one. Adding 0 turns −0 into 0. */
export function readNumbers(cells: readonly string[], columns: readonly string[], numbers: Float64Array): void {
  const first = cells.length - columns.length;
  for (let at = 0; at < columns.length; at++)
    numbers[at] = (readScore(cells[first + at], columns[at]) ?? Number.NaN) + 0;
}

/** The shortest decimal that stands for a float32, which is how databases print one. */
export function shortFloat(value: number): number {
  for (let digits = Math.abs(value) < 2 ** -126 ? 1 : 6; digits <= 9; digits++) {
    const short = Number(value.toPrecision(digits));
    if (Math.fround(short) === value) return short;
  }
  return value;
}
