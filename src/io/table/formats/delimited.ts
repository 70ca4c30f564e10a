import Papa from 'papaparse';
import { InputError, option } from '../../../base/messages.ts';
import { quoted } from '../../../base/wording.ts';
import { type Reading, startingWith, type Table } from '../table.ts';
import { countLineEnds } from '../text.ts';
import { findHeader, gridTable, OPENING_RECORDS } from './grid.ts';
import { delimitedRecords } from './records.ts';

const DELIMITERS = [',', ';', '\t', '|'];
const MOST_OPENING_CHARACTERS = 1_000_000;

export async function readDelimited(chunks: AsyncGenerator<string>, reading: Reading): Promise<Table> {
  let opening = '';
  while (countLineEnds(opening) <= OPENING_RECORDS && opening.length < MOST_OPENING_CHARACTERS) {
    const next = await chunks.next();
    if (next.done) break;
    opening += next.value;
  }
  if (opening.slice(0, 40).split('\0').length > 3) {
    throw new InputError(
      `${reading.name} is not plain text. If it is UTF-16 without a byte-order mark, add ${option('encoding', 'utf-16le')}.`,
    );
  }
  const delimiter = namedDelimiter(reading.options.delimiter) ?? likeliestDelimiter(opening, reading);
  return gridTable(delimitedRecords(startingWith([opening], chunks), delimiter, reading), reading, delimiter);
}

function namedDelimiter(named: string | undefined): string | undefined {
  const delimiter = named === 'tab' || named === '\\t' ? '\t' : named;
  if (delimiter === undefined || /^[^"\r\n]+$/.test(delimiter)) return delimiter;
  throw new InputError(
    `${option('delimiter')} ${quoted(delimiter)} cannot separate cells. Give a character such as ";", or "tab".`,
  );
}

/** The one that finds the named columns, and then the one that splits the most records alike. */
function likeliestDelimiter(opening: string, reading: Reading): string {
  const candidates = /\.(?:tsv|tab)(?:\.gz)?$/i.test(reading.name) ? ['\t', ...DELIMITERS] : DELIMITERS;
  const text = opening.replace(/\r+\n?/g, '\n');
  const fits = candidates.map((delimiter) => {
    const { data } = Papa.parse<string[]>(text, {
      delimiter,
      newline: '\n',
      preview: OPENING_RECORDS,
      fastMode: reading.options.quotes === false,
    });
    const { index = 0, found = 0, width = 0 } = findHeader(data, reading) ?? {};
    const headerWidth = reading.options.header === false ? width : (data[index]?.length ?? 0);
    const alike = headerWidth > 1 && width > 1 ? data.filter(({ length }) => length === width).length : 0;
    return { delimiter, found, alike, headerWidth };
  });
  const [best] = fits.sort((a, b) => b.found - a.found || b.alike - a.alike);
  // Without a header, a comma may be a decimal mark or part of a text, so any other separator that fits as well wins.
  const rival = fits.find(({ delimiter, alike }) => delimiter !== ',' && alike > 0 && alike === best.alike);
  if (reading.options.header === false && rival) return rival.delimiter;
  // A header of one name has no separator, so nothing in its rows is one.
  return best.headerWidth === 1 && reading.options.header !== false && !reading.options.rowNames
    ? '\x1f'
    : best.delimiter;
}
