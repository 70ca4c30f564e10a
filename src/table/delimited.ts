import Papa from 'papaparse';
import { InputError } from '../rule/input-error.ts';

/** Some consecutive records of a file. */
export interface Batch {
  readonly rows: string[][];
  /** Where a record starts, such as "line 12". Worked out on demand, since only messages need it. */
  placeOf(index: number): string;
}

function countLineEnds(text: string, end: number = text.length): number {
  let count = 0;
  for (let at = text.indexOf('\n'); at >= 0 && at < end; at = text.indexOf('\n', at + 1)) count++;
  return count;
}

export async function* delimitedRecords(
  name: string,
  chunks: AsyncIterable<string>,
  delimiter: string,
): AsyncGenerator<Batch> {
  const parser = new Papa.Parser({ delimiter, newline: '\n' });
  let unparsed = '';
  let line = 1;
  const parse = (isLast: boolean): Batch => {
    const { data: rows, errors, meta }: Papa.ParseResult<string[]> = parser.parse(unparsed, 0, !isLast);
    const firstLine = line;
    const placeOf = (index: number): string =>
      `line ${rows.slice(0, index).reduce((sum, cells) => sum + 1 + countLineEnds(cells.join('')), firstLine)}`;
    const fault = errors.find(({ row = 0 }) => isLast || row < rows.length);
    if (fault) {
      throw new InputError(
        `${name}, ${placeOf(fault.row ?? 0)}: a quoted cell is not closed properly. Close it, and double each quote inside.`,
      );
    }
    for (const cells of rows)
      if (cells[cells.length - 1].endsWith('\r')) cells[cells.length - 1] = cells[cells.length - 1].slice(0, -1);
    line += countLineEnds(unparsed, meta.cursor);
    unparsed = unparsed.slice(meta.cursor);
    return { rows, placeOf };
  };
  for await (const chunk of chunks) {
    unparsed += chunk;
    yield parse(false);
  }
  if (unparsed !== '') yield parse(true);
}
