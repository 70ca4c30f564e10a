import { InputError, templateOf } from '../common/input-error.ts';
import { option } from '../common/option-names.ts';
import { quoted } from '../common/wording.ts';
import type { Table } from './table.ts';

export type DecimalMark = '.' | ',';

const pattern = (mark: string, grouping: string): RegExp =>
  new RegExp(
    `^[+-]?(?:\\d*|[1-9]\\d{0,2}(?:[${grouping} \\u00a0\\u202f'’]\\d{3})+)(?:[${mark}]\\d*)?(?:e[+-]?\\d+)?$`,
    'i',
  );

const WRITTEN_WITH = { '.': pattern('.', ','), ',': pattern(',', '.') };
const PLAIN_WITH_POINT = /^-?\d+(?:\.\d+)?$/;
const PLAIN_WHOLE = /^-?\d+$/;

/** Rewrites one column's numbers with a decimal point and no grouping. The column's own cells show which mark it uses. */
class NumberReader {
  private mark: DecimalMark | undefined;

  constructor(
    private readonly named: DecimalMark | undefined,
    /** Spreadsheets separate by semicolons where the comma is the decimal mark. */
    private readonly delimiter: string | undefined,
  ) {
    this.mark = named;
  }

  /** Looks ahead for a cell that can be read in one way only, such as 0,87. */
  study(rows: readonly (readonly string[])[], position: number): void {
    for (let row = 0; row < rows.length && this.mark === undefined; row++) {
      if (PLAIN_WHOLE.test(rows[row][position])) continue;
      const marks = marksThatFit(cleaned(rows[row][position]));
      if (marks.length === 1) [this.mark] = marks;
    }
  }

  /** A cell that is no number passes through, for the score's reader to judge. */
  plain(cell: string): string {
    if ((this.mark === '.' ? PLAIN_WITH_POINT : PLAIN_WHOLE).test(cell)) return cell;
    const text = cleaned(cell);
    const marks = marksThatFit(text);
    if (marks.length === 0 || !/\d/.test(text)) return cell;
    if (/[.,]/.test(text)) this.mark ??= this.assumedMark(text);
    const mark = this.mark ?? '.';
    if (marks.includes(mark)) return text.replace(mark === '.' ? /[^\d.e+-]/gi : /[^\d,e+-]/gi, '').replace(',', '.');
    const why = this.named ? `${option('decimal')} names` : 'other rows use';
    throw new InputError(
      `${quoted(cell)} does not have the decimal mark that ${why}, "${mark}". Use one mark throughout, or name it with ${option('decimal')}.`,
    );
  }

  private assumedMark(text: string): DecimalMark {
    if (!text.includes(',')) return '.';
    if (this.delimiter === ';') return ',';
    throw new InputError(
      `The comma in ${quoted(text)} could mark decimals or thousands. Name the decimal mark with ${option('decimal')}, as "," or ".".`,
    );
  }
}

const cleaned = (cell: string): string => cell.trim().replace('\u2212', '-');
const marksThatFit = (text: string): DecimalMark[] =>
  (['.', ','] as const).filter((mark) => WRITTEN_WITH[mark].test(text));

/** Makes the cells of a table's number columns plain. Each column has its own reader, and an error names the column. */
export class NumberColumns {
  private readonly readers: readonly NumberReader[];

  /** `positions` are those of the columns in a row of the table. */
  constructor(
    private readonly table: Pick<Table, 'columns' | 'delimiter'>,
    private readonly positions: readonly number[],
    mark: DecimalMark | undefined,
  ) {
    this.readers = positions.map(() => new NumberReader(mark, table.delimiter));
  }

  study(rows: readonly (readonly string[])[]): void {
    for (const [at, reader] of this.readers.entries()) reader.study(rows, this.positions[at]);
  }

  /** The cell of number column `at`. */
  plain(cells: readonly string[], at: number): string {
    const position = this.positions[at];
    try {
      return this.readers[at].plain(cells[position]);
    } catch (error) {
      throw new InputError(`In the column ${quoted(this.table.columns[position])}: ${templateOf(error)}`);
    }
  }
}
