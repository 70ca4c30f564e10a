import { readFile, stat } from 'node:fs/promises';
import { unzipSync } from 'fflate';
import readXlsxFile from 'read-excel-file/node';
import { cellText } from '../../rule/cells.ts';
import { InputError } from '../../rule/input-error.ts';
import { listed, quoted, wholeNumber } from '../../rule/wording.ts';
import { MOST_UNPACKED_WORKBOOK_BYTES } from '../limits.ts';
import type { Batch, Reading, Table } from '../table.ts';
import { findHeader, gridTable } from './grid.ts';

const ROWS_PER_BATCH = 2000;

interface Sheet {
  readonly title: string;
  readonly rows: string[][];
}

export async function readWorkbook(path: string, reading: Reading): Promise<Table> {
  const sheets = await readSheets(path, reading.name);
  const { title, rows } = chooseSheet(sheets, reading);
  if (sheets.length > 1 && reading.options.sheet === undefined) reading.notes.say(`Read the sheet ${quoted(title)}.`);
  async function* batches(): AsyncGenerator<Batch> {
    for (let start = 0; start < rows.length; start += ROWS_PER_BATCH) {
      yield {
        rows: rows.slice(start, start + ROWS_PER_BATCH),
        placeOf: (index) => `sheet ${quoted(title)}, row ${start + index + 1}`,
      };
    }
  }
  return gridTable(batches(), reading);
}

async function readSheets(path: string, name: string): Promise<Sheet[]> {
  const tooLarge = new InputError(
    `${name} unpacks to more than the limit of ${wholeNumber(MOST_UNPACKED_WORKBOOK_BYTES / 1e6)} MB. Save the sheet as CSV.`,
  );
  if ((await stat(path)).size > MOST_UNPACKED_WORKBOOK_BYTES) throw tooLarge;
  const bytes = await readFile(path);
  try {
    if (unpackedSize(bytes) > MOST_UNPACKED_WORKBOOK_BYTES) throw tooLarge;
    const sheets = await readXlsxFile(bytes, { trim: false });
    const textOf = (cell: unknown): string =>
      cell instanceof Date ? cellText(cell).replace(/T00:00:00\.000Z$|(?:\.000)?Z$/, '') : cellText(cell);
    return sheets.map(({ sheet, data }) => ({ title: sheet, rows: data.map((cells) => cells.map(textOf)) }));
  } catch (error) {
    if (error instanceof InputError) throw error;
    throw new InputError(
      `${name} cannot be read as a workbook (${(error as Error).message}). If it is a zip archive, unpack it; otherwise open it and save as xlsx.`,
    );
  }
}

/** From the archive's directory, without unpacking anything. */
function unpackedSize(bytes: Uint8Array): number {
  let size = 0;
  unzipSync(bytes, {
    filter({ originalSize }) {
      size += originalSize;
      return false;
    },
  });
  return size;
}

function chooseSheet(sheets: readonly Sheet[], reading: Reading): Sheet {
  const { name, options } = reading;
  const titles = (among: readonly Sheet[]): string => listed(among.map(({ title }) => quoted(title)));
  if (options.sheet !== undefined) {
    const named =
      sheets.find(({ title }) => title.toLowerCase() === options.sheet?.toLowerCase()) ??
      sheets[Number(options.sheet) - 1];
    if (named) return named;
    throw new InputError(`${name} has no sheet ${quoted(options.sheet)}. Give \`sheet\` one of: ${titles(sheets)}.`);
  }
  const scores = sheets.map(({ rows }) => findHeader(rows, reading)?.found ?? -1);
  const best = sheets.filter((_, at) => scores[at] === Math.max(...scores));
  if (best.length === 1 || Math.max(...scores) < reading.wanted.length * Number(options.header !== false))
    return best[0];
  throw new InputError(`${name} has several sheets that fit: ${titles(best)}. Choose one with \`sheet\`.`);
}
