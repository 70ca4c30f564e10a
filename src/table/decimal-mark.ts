import { InputError, option } from '../common/messages.ts';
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

const cleaned = (cell: string): string => cell.trim().replace('\u2212', '-');
const marksThatFit = (text: string): DecimalMark[] =>
  (['.', ','] as const).filter((mark) => WRITTEN_WITH[mark].test(text));

/** Rewrites numbers with a decimal point and no grouping. Each column's own cells show which mark it uses. */
export class NumberColumns {
  private readonly marks: (DecimalMark | undefined)[];

  /** `positions` are those of the columns in a row of the table. */
  constructor(
    private readonly table: Pick<Table, 'columns' | 'delimiter'>,
    private readonly positions: readonly number[],
    private readonly named: DecimalMark | undefined,
  ) {
    this.marks = positions.map(() => named);
  }

  /** Looks ahead for a cell that can be read in one way only, such as 0,87. */
  study(rows: readonly (readonly string[])[]): void {
    this.positions.forEach((position, at) => {
      for (let row = 0; row < rows.length && this.marks[at] === undefined; row++) {
        if (PLAIN_WHOLE.test(rows[row][position])) continue;
        const fitting = marksThatFit(cleaned(rows[row][position]));
        if (fitting.length === 1) [this.marks[at]] = fitting;
      }
    });
  }

  /** The cell of number column `at`. One that is no number passes through, for the score's reader to judge. */
  plain(cells: readonly string[], at: number): string {
    const cell = cells[this.positions[at]];
    if ((this.marks[at] === '.' ? PLAIN_WITH_POINT : PLAIN_WHOLE).test(cell)) return cell;
    const text = cleaned(cell);
    const fitting = marksThatFit(text);
    if (fitting.length === 0 || !/\d/.test(text)) return cell;
    if (/[.,]/.test(text)) this.marks[at] ??= this.assumedMark(text, at);
    const mark = this.marks[at] ?? '.';
    if (fitting.includes(mark)) return text.replace(mark === '.' ? /[^\d.e+-]/gi : /[^\d,e+-]/gi, '').replace(',', '.');
    const why = this.named ? `${option('decimal')} names` : 'other rows use';
    throw new InputError(
      `${this.placeOf(at)}: ${quoted(cell)} does not have the decimal mark that ${why}, "${mark}". Use one mark throughout, or name it with ${option('decimal')}.`,
    );
  }

  private assumedMark(text: string, at: number): DecimalMark {
    if (!text.includes(',')) return '.';
    // Spreadsheets separate by semicolons where the comma is the decimal mark.
    if (this.table.delimiter === ';') return ',';
    throw new InputError(
      `${this.placeOf(at)}: The comma in ${quoted(text)} could mark decimals or thousands. Name the decimal mark with ${option('decimal')}, as "," or ".".`,
    );
  }

  private placeOf(at: number): string {
    return `In the column ${quoted(this.table.columns[this.positions[at]])}`;
  }
}
