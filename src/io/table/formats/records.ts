import Papa from 'papaparse';
import { MOST_CELL_CHARACTERS, MOST_ROW_CHARACTERS } from '../../../base/limits.ts';
import { InputError, option } from '../../../base/messages.ts';
import { wholeNumber } from '../../../base/wording.ts';
import type { Batch, Reading } from '../table.ts';
import { countLineEnds } from '../text.ts';

/**
 * The parser knows one line end. So a lone carriage return gets this after it, which the parser takes for white space
 * and a line end, and which is removed again where it turns out to be inside a cell.
 */
const ADDED_LINE_END = '\ufeff\n';
const LONE_RETURN = /\r(?![\r\n])|\r(?=\r+[^\r\n])/g;

const QUOTE_REMEDY = `Close the quote and double each quote inside the cell. Add ${option('backslash')} if one is written with a backslash before it, or ${option('quotes', false)} if quotes are ordinary characters.`;

/** The records of CSV or the like, with any mixture of line ends. */
export async function* delimitedRecords(
  chunks: AsyncIterable<string>,
  delimiter: string,
  { name, notes, options }: Reading,
): AsyncGenerator<Batch> {
  const parser = new Papa.Parser({ delimiter, newline: '\n', fastMode: options.quotes === false });
  let [unparsed, heldBack] = ['', ''];
  let line = 1;
  let hasLoneReturns = false;

  function parse(isLast: boolean): Batch {
    const text = isLast && unparsed !== '' && !unparsed.endsWith('\n') ? `${unparsed}\n` : unparsed;
    const { data: rows, errors, meta }: Papa.ParseResult<string[]> = parser.parse(text, 0, true);
    const firstLine = line;
    const lineCount = countLineEnds(text, meta.cursor);
    const spans = lineCount > rows.length ? rows.map((cells) => 1 + countLineEnds(cells.join(''))) : undefined;
    const placeOf = (index: number): string =>
      `line ${spans?.slice(0, index).reduce((sum, span) => sum + span, firstLine) ?? firstLine + index}`;
    const faultAt =
      errors.find(({ row = 0 }) => row < rows.length)?.row ??
      (isLast && meta.cursor < text.length ? rows.length : undefined);
    if (faultAt !== undefined)
      throw new InputError(`${name}, ${placeOf(faultAt)}: a quoted cell is not closed properly. ${QUOTE_REMEDY}`);
    if (text.length > MOST_CELL_CHARACTERS) checkCellSizes({ rows, placeOf }, name);
    if (text.includes('\r')) for (const cells of rows) tidyReturns(cells, hasLoneReturns);
    const swallowing = spans?.findIndex((span, index) => span > 1 && looksLikeRows(rows[index], delimiter)) ?? -1;
    if (swallowing >= 0)
      notes.say(
        `A quoted cell at ${placeOf(swallowing)} spans lines that look like rows. If they are, add ${option('quotes', false)}.`,
      );
    line += lineCount;
    unparsed = text.slice(meta.cursor);
    return { rows, placeOf };
  }

  // A record that spans many chunks is tried again only when it has doubled, which keeps the time linear.
  let retryAt = 0;
  for await (const chunk of options.backslash ? withDoubledQuotes(chunks) : chunks) {
    const whole = heldBack + chunk;
    // A line feed may follow in the next chunk.
    heldBack = /\r+$/.exec(whole.slice(-4))?.[0] ?? '';
    const text = whole.slice(0, whole.length - heldBack.length);
    const marked = text.includes('\r') ? text.replace(LONE_RETURN, `\r${ADDED_LINE_END}`) : text;
    hasLoneReturns ||= marked.length > text.length;
    unparsed += marked;
    if (unparsed.length < retryAt) continue;
    const batch = parse(false);
    if (unparsed.length > MOST_ROW_CHARACTERS)
      throw new InputError(
        `${name}, line ${line}: the row runs on for more than the limit of ${wholeNumber(MOST_ROW_CHARACTERS)} characters, so a quote is probably not closed. ${QUOTE_REMEDY}`,
      );
    retryAt = Math.min(2 * unparsed.length, MOST_ROW_CHARACTERS + 1);
    yield batch;
  }
  yield parse(true);
}

/** Rewrites the backslash escapes inside quoted cells as standard CSV has them. */
async function* withDoubledQuotes(chunks: AsyncIterable<string>): AsyncGenerator<string> {
  let [isQuoted, heldBack] = [false, ''];
  for await (const chunk of chunks) {
    const text = heldBack + chunk;
    heldBack = '';
    yield text.replace(/\\["\\]|\\$|"/g, (found) => {
      if (found === '"') isQuoted = !isQuoted;
      else if (found === '\\') heldBack = found;
      else if (isQuoted) return found[1] === '"' ? '""' : '\\';
      return found === '\\' ? '' : found;
    });
  }
  yield heldBack;
}

function tidyReturns(cells: string[], hasLoneReturns: boolean): void {
  const last = cells.length - 1;
  if (/[\r\ufeff]/.test(cells[last].slice(-1))) cells[last] = cells[last].replace(/\r+\ufeff?$/, '');
  if (!hasLoneReturns) return;
  for (let position = 0; position <= last; position++)
    cells[position] = cells[position].replaceAll(`\r${ADDED_LINE_END}`, '\r');
}

/** Two stray quotes make one valid cell of the rows between them. Commas are common in prose, so they need more lines. */
function looksLikeRows(cells: readonly string[], delimiter: string): boolean {
  const lines = cells.join(delimiter).split('\n');
  return (
    cells.length > 1 &&
    lines.length > (delimiter === ',' ? 2 : 1) &&
    lines.every((line) => line.split(delimiter).length === cells.length)
  );
}

export function checkCellSizes({ rows, placeOf }: Batch, name: string): void {
  const index = rows.findIndex((cells) => cells.some(({ length }) => length > MOST_CELL_CHARACTERS));
  if (index < 0) return;
  throw new InputError(
    `${name}, ${placeOf(index)}: a cell is over the limit of ${wholeNumber(MOST_CELL_CHARACTERS)} characters. Shorten it, or look for a stray quote.`,
  );
}
