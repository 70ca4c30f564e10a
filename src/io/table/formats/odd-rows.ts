// Rows that people put round a table, and that are no data.

import { InputError, option } from '../../../base/messages.ts';
import { structureIn } from '../../../base/nested.ts';
import { isMissingNumber } from '../../../rule/cells.ts';
import type { Batch, Reading } from '../table.ts';

const isPrintableAscii = (code: number): boolean => code > 0x20 && code < 0x7f;
export const isBlank = (cell: string): boolean =>
  cell === '' || (!isPrintableAscii(cell.charCodeAt(0)) && cell.trim() === '');
export const isEmpty = (cells: readonly string[]): boolean => cells.every(isBlank);

/** With any decimal mark. */
const looksNumeric = (cell: string): boolean => /^\s*[-+−]?[\d.,]*\d[\d.,' ]*(?:e[-+]?\d+)?\s*$/i.test(cell);
const isBracketed = (cell: string): boolean => /^\s*(?:\(.*\)|\[[^'"]+\]|-)\s*$/.test(cell);

const FEWEST_ROWS_BELOW = 3;

/** Whether the first of some rows has words where all the others have numbers, and nothing that reads as data. */
export function isUnitsRow([first, ...rest]: readonly string[][]): boolean {
  if (rest.length < FEWEST_ROWS_BELOW) return false;
  const isFilled = (cell: string = ''): boolean => !isMissingNumber(cell.trim());
  const isNumeric = first.map(
    (_, at) =>
      rest.some((cells) => isFilled(cells[at])) &&
      rest.every((cells) => !isFilled(cells[at]) || looksNumeric(cells[at])),
  );
  const units = first.filter((cell, at) => isNumeric[at] && isFilled(cell));
  if (units.length === 0 || units.some((cell) => /^\s*[-+−$€£<>]?\s*[.,]?\d|^\s*[-+]?inf/i.test(cell))) return false;
  return units.length > 1 || first.every((cell, at) => isNumeric[at] || isBlank(cell) || isBracketed(cell));
}

const TOTAL = /^\s*(?:(?:grand )?totals?|sum|summe|gesamt|totale?|totaal|итого|合计|合計)\s*:?\s*$/i;

export function isTotalRow(cells: readonly string[]): boolean {
  const filled = cells.filter((cell) => !isBlank(cell));
  return filled.length > 1 && TOTAL.test(filled[0]) && filled.slice(1).every(looksNumeric);
}

/** Holds records back until it is known that they are not among the last `footer` that hold anything. */
export async function* withoutFooter(
  records: AsyncGenerator<Batch>,
  { options: { footer = 0 }, notes }: Reading,
): AsyncGenerator<Batch> {
  if (!(Number.isSafeInteger(footer) && footer >= 0))
    throw new InputError(`${option('footer')} is a count of rows, such as 1.`);
  if (footer === 0) return yield* records;
  const waiting: Batch[] = [];
  const filledIn = (batches: readonly Batch[]): number =>
    batches.reduce((count, { rows }) => count + rows.filter((cells) => !isEmpty(cells)).length, 0);
  for await (const batch of records) {
    waiting.push(batch);
    while (filledIn(waiting.slice(1)) >= footer) yield waiting.shift() as Batch;
  }
  let toDrop = footer;
  for (const { rows } of waiting.toReversed())
    while (toDrop > 0 && rows.length > 0) toDrop -= Number(!isEmpty(rows.pop() as string[]));
  notes.leaveOut('footer row', footer - toDrop);
  yield* waiting;
}

/** Survey tools describe the columns in up to two more lines under the header, the last of them with an object in every cell. */
export function furtherHeaders(rows: readonly string[][]): number {
  const isDescription = (cells: readonly string[] = []): boolean =>
    cells.length > 1 && cells.every((cell) => cell.startsWith('{') && structureIn(cell) !== undefined);
  const last = rows.slice(0, 2).findIndex(isDescription);
  return last >= 0 && !rows.slice(last + 1).some(isDescription) ? last + 1 : 0;
}
