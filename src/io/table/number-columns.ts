import { InputError, option } from '../../base/messages.ts';
import { quoted } from '../../base/wording.ts';
import { isNumeric } from './cell-types.ts';
import type { Batch, Table } from './table.ts';

export type DecimalMark = '.' | ',';

const pattern = (mark: string, grouping: string): RegExp =>
  new RegExp(
    `^[+-]?(?:\\d*|[1-9]\\d{0,2}(?:[${grouping} \\u00a0\\u202f'’]\\d{3})+)(?:[${mark}]\\d*)?(?:e[+-]?\\d+)?$`,
    'i',
  );

const WRITTEN_WITH = { '.': pattern('.', ','), ',': pattern(',', '.') };
const PLAIN_WITH_POINT = /^-?\d+(?:\.\d+)?$/;
const PLAIN_WHOLE = /^-?\d+$/;

/** A sheet shows a number with a currency's sign or a percent sign, and a negative one in brackets. */
const FORMATTED =
  /^(\()?\s*([+-]?)\s*(?:[A-Z]{0,2}\p{Sc}\s*)?(\()?([+-]?[\d.,][\d.,'’\s]*?)\s*(\p{Sc}|%)?\s*(\))?\s*$/u;

/** A cell without such formatting, and whether it was a percentage. */
function unformatted(cell: string): { text: string; isPercent: boolean } {
  const text = cell.trim().replace('\u2212', '-');
  const [, opened, sign, openedLater, digits, unit, closed] = FORMATTED.exec(text) ?? [];
  if (digits === undefined || Boolean(opened || openedLater) !== Boolean(closed)) return { text, isPercent: false };
  return { text: `${closed ? '-' : ''}${sign}${digits}`, isPercent: unit === '%' };
}

/** Whether a cell is a number under some decimal mark. */
export function looksLikeNumber(cell: string): boolean {
  const { text } = unformatted(cell);
  return /\d/.test(text) && marksThatFit(text).length > 0;
}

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
  study({ rows, typeOf }: Pick<Batch, 'rows' | 'typeOf'>): void {
    this.positions.forEach((position, at) => {
      for (let row = 0; row < rows.length && this.marks[at] === undefined; row++) {
        if (PLAIN_WHOLE.test(rows[row][position]) || isNumeric(typeOf?.(row, position))) continue;
        const fitting = marksThatFit(unformatted(rows[row][position]).text);
        if (fitting.length === 1) [this.marks[at]] = fitting;
      }
    });
  }

  /** A row's cell in number column `at`. One that is no number passes through, for the score's reader to judge. */
  plain({ rows, typeOf }: Pick<Batch, 'rows' | 'typeOf'>, row: number, at: number): string {
    const cell = rows[row][this.positions[at]];
    if ((this.marks[at] === '.' ? PLAIN_WITH_POINT : PLAIN_WHOLE).test(cell)) return cell;
    // A cell that its file stores as a number has no mark to guess.
    if (isNumeric(typeOf?.(row, this.positions[at])) || !looksLikeNumber(cell)) return cell;
    const { text, isPercent } = unformatted(cell);
    if (/[.,]/.test(text)) this.marks[at] ??= this.assumedMark(text, at);
    const mark = this.marks[at] ?? '.';
    if (marksThatFit(text).includes(mark)) {
      const digits = text.replace(mark === '.' ? /[^\d.e+-]/gi : /[^\d,e+-]/gi, '').replace(',', '.');
      return isPercent ? String(Number(`${digits}e-2`)) : digits;
    }
    const why = this.named ? `${option('decimal')} names` : 'other rows use';
    throw new InputError(
      `${this.placeOf(at)}: ${quoted(cell)} does not have the decimal mark that ${why}, "${mark}". Use one mark throughout, or name it with ${option('decimal')}.`,
    );
  }

  private assumedMark(text: string, at: number): DecimalMark {
    const fitting = marksThatFit(text);
    if (fitting.length === 1) return fitting[0];
    const mark = text.includes(',') ? ',' : '.';
    // Spreadsheets separate by semicolons where the comma is the decimal mark, and there a point may group thousands.
    if (mark === (this.table.delimiter === ';' ? ',' : '.')) return mark;
    throw new InputError(
      `${this.placeOf(at)}: The ${mark === ',' ? 'comma' : 'point'} in ${quoted(text)} could mark decimals or thousands. Name the decimal mark with ${option('decimal')}, as "," or ".".`,
    );
  }

  private placeOf(at: number): string {
    return `In the column ${quoted(this.table.columns[this.positions[at]])}`;
  }
}
