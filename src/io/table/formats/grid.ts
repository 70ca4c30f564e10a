// From records of cells, as a text file or a sheet holds them, to a table: find the header, and check each row against it.

import { InputError, option } from '../../../base/messages.ts';
import { counted, quoted } from '../../../base/wording.ts';
import { headerKey } from '../../../data/dataset/find-column.ts';
import { type Batch, checkWidth, type Reading, startingWith, type Table } from '../table.ts';
import { furtherHeaders, isBlank, isEmpty, isTotalRow, isUnitsRow, withoutFooter } from './odd-rows.ts';

/** How many records are looked at to find the header. */
export const OPENING_RECORDS = 100;
const FEWEST_NUMBERED_ROWS = 5;

interface Header {
  readonly index: number;
  /** How many of the named columns it has. */
  readonly found: number;
  /** The commonest number of cells in the records below it. */
  readonly width: number;
}

function commonestWidth(records: readonly string[][]): number {
  const counts = new Map<number, number>();
  for (const { length } of records) counts.set(length, (counts.get(length) ?? 0) + 1);
  return [...counts].sort((a, b) => b[1] - a[1] || b[0] - a[0])[0]?.[0] ?? 0;
}

/** A cell of a data row may happen to equal a column's name. Such a row has a line as full as itself above it. */
function continuesTable(opening: readonly string[][], index: number): boolean {
  const fullness = (cells: readonly string[]): number => cells.filter((cell) => !isBlank(cell)).length;
  const above = opening.slice(0, index);
  return above.slice(above.findLastIndex(isEmpty) + 1).some((cells) => fullness(cells) >= fullness(opening[index]));
}

/** The first record with the most of the named columns. Among equals, one that is as wide as the table beats a title. */
export function findHeader(opening: readonly string[][], { wanted, options }: Reading): Header | undefined {
  const filled = opening
    .slice(0, OPENING_RECORDS)
    .flatMap((cells, index) => (isEmpty(cells) ? [] : [{ cells, index }]));
  if (filled.length === 0) return undefined;
  const widthFrom = (start: number): number =>
    commonestWidth(filled.filter(({ index }) => index >= start).map(({ cells }) => cells));
  if (options.header === false) return { index: filled[0].index - 1, found: 0, width: widthFrom(0) };
  const fullWidth = widthFrom(0);
  const usual = commonestWidth(filled.map(({ cells }) => cells.filter((cell) => !isBlank(cell))));
  const [{ index, found }] = filled
    .map(({ cells, index }) => {
      const keys = cells.map(headerKey);
      // A preamble has fewer cells than the table, and a blank line somewhere between it and the table.
      const table = opening.findIndex((other, at) => at > index && other.length === fullWidth);
      const isPreamble = cells.length < fullWidth && opening.slice(index, Math.max(0, table)).some(isEmpty);
      const isTitle = isPreamble || (usual > 1 && keys.filter(Boolean).length === 1);
      const named = wanted.filter((name) => keys.includes(headerKey(name)));
      const isSure = named.filter((name) => !/^\d+$/.test(name)).length > 1;
      return { index, isTitle, found: isSure || !continuesTable(opening, index) ? named.length : 0 };
    })
    .sort((a, b) => b.found - a.found || Number(a.isTitle) - Number(b.isTitle));
  return { index, found, width: widthFrom(index + 1) || opening[index].length };
}

/** R writes a row's name, usually its number, without a header cell for it. */
function hasNumberedRows(rows: readonly string[][], headerWidth: number): boolean {
  const isNumbered = ([name, ...cells]: string[], at: number): boolean =>
    cells.length === headerWidth && /^\d+$/.test(name) && (at === 0 || Number(name) > Number(rows[at - 1][0]));
  return (
    rows.length >= FEWEST_NUMBERED_ROWS && rows.every(isNumbered) && rows.some((cells) => !isBlank(cells[headerWidth]))
  );
}

export async function gridTable(all: AsyncGenerator<Batch>, reading: Reading, delimiter?: string): Promise<Table> {
  const { name, options, notes } = reading;
  const records = withoutFooter(all, reading);
  const opened: Batch[] = [];
  let opening: string[][] = [];
  while (opening.length < OPENING_RECORDS) {
    const next = await records.next();
    if (next.done) break;
    opened.push(next.value);
    opening = opening.concat(next.value.rows.slice(0, OPENING_RECORDS));
  }
  checkWidth(name, opening[0]?.length ?? 0);
  const header = findHeader(opening, reading);
  if (header === undefined)
    throw new InputError(`${name} is empty. It needs a header line, and then a line for each row.`);
  let columns =
    options.header === false
      ? Array.from({ length: header.width }, (_, position) => String(position + 1))
      : opening[header.index];
  notes.leaveOut('title line', opening.slice(0, Math.max(0, header.index)).filter((cells) => !isEmpty(cells)).length);
  const below = opening.slice(header.index + 1).filter((cells) => !isEmpty(cells));
  if (options.header !== false && (options.rowNames || hasNumberedRows(below, columns.length))) {
    columns = ['', ...columns];
    notes.say('Each row starts with a name that the header lacks, so that column has no name.');
  }
  const further = options.skip ?? (options.header === false ? 0 : furtherHeaders(opening.slice(header.index + 1)));
  notes.leaveOut('further header line', further);
  const hasUnits =
    options.header !== false &&
    options.skip === undefined &&
    further === 0 &&
    below[0] === opening[header.index + 1] &&
    isUnitsRow(below);
  if (hasUnits)
    notes.say(`Left out the row under the header, which gives units: ${quoted(below[0].join(' ').trim())}.`);
  const batches = shaped(
    startingWith(opened, records),
    columns,
    header.index + 1 + further + Number(hasUnits),
    header.width,
    reading,
  );
  const hints = [
    columns.length === 1 && delimiter !== undefined && `name its separator with ${option('delimiter')}`,
    options.header !== false && `add ${option('header', false)} if it has none, and name columns by number`,
  ];
  const advice = hints.some(Boolean)
    ? `If that is not the file's header, ${hints.filter(Boolean).join(', or ')}.`
    : undefined;
  return { name, columns, batches, notes, delimiter, advice };
}

/** Gives every row after the first `skipped` the header's width, where that loses and invents nothing. */
async function* shaped(
  records: AsyncIterable<Batch>,
  columns: readonly string[],
  skipped: number,
  usualWidth: number,
  { name, notes, options }: Reading,
): AsyncGenerator<Batch> {
  /** The header's width without any unnamed columns at its end. */
  const namedWidth = 1 + columns.findLastIndex((column) => !isBlank(column));

  /** As when files are joined end to end. */
  function repeatsHeader(cells: readonly string[]): boolean {
    const last = namedWidth - 1;
    if (last < 1 || cells[last] !== columns[last] || options.header === false) return false;
    return columns.every((column, position) => column.trim() === cells[position]?.trim());
  }

  function fitted(cells: string[], placeOf: Batch['placeOf'], index: number): string[] {
    if (cells.length >= namedWidth && isEmpty(cells.slice(columns.length)))
      return columns.map((_, position) => cells[position] ?? '');
    const isSystematic = cells.length === usualWidth && usualWidth === columns.length + 1;
    const remedy =
      cells.length < columns.length
        ? 'Give every row all its separators, put quotes round a cell that spans lines, and delete any note below the table.'
        : `Put quotes round any cell that holds the separator${isSystematic ? `, or add ${option('rowNames')} if each row starts with its name` : `, or name another with ${option('delimiter')}`}.`;
    const standard = options.header === false ? 'the others have' : 'the header has';
    throw new InputError(
      `${name}, ${placeOf(index)}: the row has ${counted(cells.length, 'cell')}, but ${standard} ${columns.length}. ${remedy}`,
    );
  }

  let toSkip = skipped;
  // In a table of one column a blank line is a blank cell, unless only blank lines follow.
  let blanksWaiting = 0;
  let lastRows: string[][] = [];
  for await (const batch of records) {
    const rows: string[][] = [];
    const origins: number[] = [];
    batch.rows.forEach((cells, index) => {
      if (toSkip > 0) toSkip--;
      else if (isEmpty(cells)) {
        if (columns.length === 1) blanksWaiting++;
        else notes.leaveOut('empty row');
      } else if (repeatsHeader(cells)) notes.leaveOut('repeated header line');
      else {
        for (; blanksWaiting > 0; blanksWaiting--) origins[rows.push(['']) - 1] = index;
        rows.push(cells.length === columns.length ? cells : fitted(cells, batch.placeOf, index));
        origins.push(index);
      }
    });
    lastRows = [...lastRows, ...rows.slice(-2)].slice(-2);
    const { placeOf, typeOf } = batch;
    yield {
      rows,
      placeOf: (index) => placeOf(origins[index]),
      typeOf:
        typeOf && ((index, position) => (rows[index][position] === '' ? undefined : typeOf(origins[index], position))),
    };
  }
  notes.leaveOut('empty row', blanksWaiting);
  const [before, last] = lastRows;
  if (last && isTotalRow(last) && !isTotalRow(before))
    notes.say(
      `Warning: The last row looks like a total, and was read as data. To leave it out, add ${option('footer', 1)}.`,
    );
}
