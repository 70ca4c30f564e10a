import { readFile, stat } from 'node:fs/promises';
import { MOST_SHEET_CELLS, MOST_UNPACKED_WORKBOOK_BYTES } from '../../../../base/limits.ts';
import { InputError, optionAmong } from '../../../../base/messages.ts';
import { counted, listed, quoted, wholeNumber } from '../../../../base/wording.ts';
import { headerKey } from '../../../../data/dataset/find-column.ts';
import { type Batch, type Reading, ROWS_PER_BATCH, type Table } from '../../table.ts';
import { findHeader, gridTable, OPENING_RECORDS } from '../grid.ts';
import { checkCellSizes } from '../records.ts';
import { Archive, tooLarge } from './archive.ts';
import { SheetGrid } from './sheet-grid.ts';
import { readSheets, type Sheet } from './workbook.ts';

export async function readWorkbook(path: string, reading: Reading): Promise<Table> {
  const { name, notes, options } = reading;
  const sheets = await sheetsIn(path, name);
  const sheet = chooseSheet(sheets, reading);
  const title = quoted(sheet.title);
  if (sheets.length > 1 && options.sheet === undefined) notes.say(`Read the sheet ${title}.`);
  const grid = new SheetGrid(sheet);
  if (sheet.rows.size * grid.columns.length > MOST_SHEET_CELLS)
    throw new InputError(
      `${name}: the sheet ${title} spans more than the limit of ${wholeNumber(MOST_SHEET_CELLS)} cells. Delete the columns that you do not need.`,
    );
  notes.leaveOut('empty column', grid.columnsLeftOut);
  if (sheet.merges.length > 0) notes.say('A cell that is merged down several rows counts for each of them.');

  async function* batches(): AsyncGenerator<Batch> {
    for (let start = 0; start < grid.height; start += ROWS_PER_BATCH) {
      const types = grid.types(start, start + ROWS_PER_BATCH);
      const batch: Batch = {
        rows: grid.rows(start, start + ROWS_PER_BATCH),
        placeOf: (index) => `sheet ${title}, row ${grid.top + start + index + 1}`,
        typeOf: (index, position) => types[index][position] || undefined,
      };
      checkCellSizes(batch, name);
      yield batch;
    }
  }
  const table = await gridTable(batches(), reading);
  reportFaultyCells(sheet, (column) => table.columns[grid.columns.indexOf(column)] ?? '', reading);
  return { ...table, isSheet: true };
}

function reportFaultyCells(
  { errors, uncomputed }: Sheet,
  nameOf: (column: number) => string,
  { name, wanted, notes }: Reading,
): void {
  for (const [column, count] of uncomputed) {
    const fault = `The column ${quoted(nameOf(column))} has ${counted(count, 'formula')} with no stored value. Open the workbook in a spreadsheet and save it.`;
    if (wanted.some((one) => headerKey(one) === headerKey(nameOf(column)))) throw new InputError(`${name}: ${fault}`);
    notes.say(`Warning: ${fault} Until then they are blank.`);
  }
  for (const [column, count] of errors)
    notes.say(
      `Warning: The column ${quoted(nameOf(column))} has an error, such as #N/A, in ${counted(count, 'cell')}. That counts as no number and no label.`,
    );
}

async function sheetsIn(path: string, name: string): Promise<Sheet[]> {
  if ((await stat(path)).size > MOST_UNPACKED_WORKBOOK_BYTES) throw tooLarge(name);
  const bytes = await readFile(path);
  try {
    return readSheets(new Archive(bytes, name));
  } catch (error) {
    if (error instanceof InputError) throw error;
    throw new InputError(
      `${name} cannot be read as a workbook (${(error as Error).message}). If it is a zip archive, unpack it; otherwise open it and save as xlsx.`,
    );
  }
}

function chooseSheet(sheets: readonly Sheet[], reading: Reading): Sheet {
  const { name, options } = reading;
  const titles = (some: readonly Sheet[]): string => listed(some.map(({ title }) => quoted(title)));
  const among = (some: readonly Sheet[]): string =>
    optionAmong(
      'sheet',
      some.map(({ title }) => title),
    );
  if (options.sheet !== undefined) {
    const named =
      sheets.find(({ title }) => title.toLowerCase() === options.sheet?.toLowerCase()) ??
      sheets[Number(options.sheet) - 1];
    if (named) return named;
    throw new InputError(
      `${name} has no sheet ${quoted(options.sheet)}. Give ${among(sheets)} one of: ${titles(sheets)}.`,
    );
  }
  const visible = sheets.every(({ isHidden }) => isHidden) ? sheets : sheets.filter(({ isHidden }) => !isHidden);
  const scores = visible.map(
    (sheet) => findHeader(new SheetGrid(sheet).rows(0, OPENING_RECORDS), reading)?.found ?? -1,
  );
  const best = visible.filter((_, at) => scores[at] === Math.max(...scores));
  if (best.length === 1 || Math.max(...scores) < reading.wanted.length * Number(options.header !== false))
    return best[0];
  throw new InputError(`${name} has several sheets that fit: ${titles(best)}. Choose one with ${among(best)}.`);
}
