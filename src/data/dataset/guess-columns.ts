import { IntList } from '../../base/math/int-list.ts';
import { countAtMost, firstAtLeast } from '../../base/math/order.ts';
import { InputError, option } from '../../base/messages.ts';
import { counted, quoted } from '../../base/wording.ts';
import { isMissingNumber, isNumber } from '../../rule/cells.ts';
import { type LabelReading, labelInCell, refuseStructure } from './label-cells.ts';

export interface GuessPlan {
  readonly guess?: readonly string[];
  readonly guessConfidence?: string;
}

/** The guesses that came with a table, as they are spelt. */
export interface GuessCells {
  readonly columns: readonly string[];
  readonly spellings: readonly string[];
  /** How many cells hold each spelling. */
  readonly counts: readonly number[];
  /** For each column and row: one more than the place of its spelling, or 0 if it has no guess. */
  readonly picks: readonly Int32Array[];
  /** For each row, the share of the confidences that are lower, counting ties as half. It is NaN if the row has none. */
  readonly ranks?: Float32Array;
  readonly warnings: readonly string[];
}

/** More different values than this are no classes, and an attempt could not freeze them. */
const MOST_SPELLINGS = 50_000;

/** Reads the columns of guesses, and that of their confidence, as a table streams past. */
export class GuessColumns {
  private readonly positions: readonly number[];
  private readonly confidencePosition: number;
  private readonly pickOfCell = new Map<string, number>();
  private readonly spellings: string[] = [];
  private readonly counts: number[] = [];
  private readonly picks: readonly IntList[];
  private readonly confidences: number[] = [];
  private readonly strange = { rows: 0, first: '' };

  constructor(
    columns: readonly string[],
    private readonly plan: GuessPlan & LabelReading & { readonly guess: readonly string[] },
  ) {
    this.positions = plan.guess.map((column) => columns.indexOf(column));
    this.confidencePosition = plan.guessConfidence === undefined ? -1 : columns.indexOf(plan.guessConfidence);
    this.picks = this.positions.map(() => new IntList());
  }

  add(cells: readonly string[]): void {
    this.positions.forEach((position, at) => {
      const pick = this.pickOfCell.get(cells[position]) ?? this.newPick(cells[position], this.plan.guess[at]);
      if (pick > 0) this.counts[pick - 1]++;
      this.picks[at].push(pick);
    });
    if (this.confidencePosition >= 0) this.confidences.push(this.confidenceIn(cells[this.confidencePosition].trim()));
  }

  build(): GuessCells {
    const { spellings, counts, confidences, strange } = this;
    const { guess: columns, guessConfidence = '' } = this.plan;
    const picks = this.picks.map((list) => list.view());
    const warnings = picks.flatMap((ofColumn, at) => {
      const blanks = ofColumn.filter((pick) => pick === 0).length;
      if (blanks === ofColumn.length)
        throw new InputError(`The column ${quoted(columns[at])} holds no guess. Name another with ${option('guess')}.`);
      return blanks > 0 ? `The column ${quoted(columns[at])} has no guess for ${counted(blanks, 'row')}.` : [];
    });
    if (this.confidencePosition < 0) return { columns, spellings, counts, picks, warnings };

    const sorted = Float64Array.from(confidences.filter((one) => !Number.isNaN(one))).sort();
    const [name, example] = [quoted(guessConfidence), `, such as ${quoted(strange.first)}`];
    if (sorted.length === 0)
      throw new InputError(
        `The column ${name} holds no number${strange.rows > 0 ? `, but text${example}` : ''}. Turn the confidences into numbers, on any scale, or leave out ${option('guessConfidence')}.`,
      );
    const missing = confidences.length - sorted.length - strange.rows;
    if (missing > 0) warnings.push(`The column ${name} has no confidence for ${counted(missing, 'row')}.`);
    if (strange.rows > 0)
      warnings.push(
        `The column ${name} holds no number in ${counted(strange.rows, 'row')}${example}. Those count as having no confidence.`,
      );
    const ranks = Float32Array.from(confidences, (one) =>
      Number.isNaN(one) ? one : (firstAtLeast(sorted, one) + countAtMost(sorted, one)) / (2 * sorted.length),
    );
    return { columns, spellings, counts, picks, ranks, warnings };
  }

  private newPick(cell: string, column: string): number {
    if (this.pickOfCell.size >= MOST_SPELLINGS)
      throw new InputError(
        `The column ${quoted(column)} holds too many different values to be classes. Name another with ${option('guess')}.`,
      );
    const label = labelInCell(cell, this.plan);
    refuseStructure(column, label, this.plan);
    const pick = label === undefined ? 0 : this.spellings.push(label);
    if (pick > 0) this.counts.push(0);
    this.pickOfCell.set(cell, pick);
    return pick;
  }

  private confidenceIn(cell: string): number {
    if (isNumber(cell)) return Number(cell);
    if (cell.endsWith('%') && isNumber(cell.slice(0, -1).trim())) return Number(cell.slice(0, -1)) / 100;
    if (!isMissingNumber(cell) && this.strange.rows++ === 0) this.strange.first = cell;
    return Number.NaN;
  }
}
