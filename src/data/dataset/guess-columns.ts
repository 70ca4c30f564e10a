import { IntList } from '../../base/math/int-list.ts';
import { countAtMost, firstAtLeast } from '../../base/math/order.ts';
import { InputError, option } from '../../base/messages.ts';
import { counted, quoted } from '../../base/wording.ts';
import { isMissingNumber, isNumber } from '../../rule/cells.ts';
import { classKey } from '../../rule/class-spelling.ts';
import { classInReply } from '../../rule/reply-class.ts';
import { filledCell, type LabelReading, labelInCell, MOST_CLASSES, refuseStructure } from './label-cells.ts';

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
    const { counts, confidences, strange } = this;
    const spellings = this.unwrapped();
    const { guess: columns, guessConfidence = '' } = this.plan;
    const picks = this.picks.map((list) => list.view());
    const warnings = picks.flatMap((ofColumn, at) => {
      const blanks = ofColumn.filter((pick) => pick === 0).length;
      if (blanks === ofColumn.length)
        throw new InputError(`The column ${quoted(columns[at])} holds no guess. Name another with ${option('guess')}.`);
      return blanks > 0 ? `The column ${quoted(columns[at])} has no guess for ${counted(blanks, 'row')}.` : [];
    });
    const wrapped = [...spellings.keys()].filter((at) => spellings[at] !== this.spellings[at]);
    if (wrapped.length > 0) {
      const total = wrapped.reduce((sum, at) => sum + counts[at], 0);
      warnings.push(
        `Read the class out of ${counted(total, 'guess', 'guesses')}, as ${quoted(spellings[wrapped[0]])} out of ${quoted(this.spellings[wrapped[0]])}. If that is a class of its own, name it in ${option('classes')}.`,
      );
    }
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

  /** A guess such as `**billing**` is the class in it, if that is declared or is a common guess itself. */
  private unwrapped(): string[] {
    const { classes = [], tags } = this.plan;
    const [{ counts }, spellings] = [this, [...this.spellings]];
    if (tags) return spellings;
    const byCount = [...spellings.keys()].sort(
      (a, b) => counts[b] - counts[a] || (spellings[a] < spellings[b] ? -1 : 1),
    );
    const common = new Set(classes.length < 2 ? byCount.slice(0, MOST_CLASSES) : []);
    const declared = new Set(classes.map(classKey));
    const known = classes.map((name) => ({ name, key: classKey(name) }));
    // The shortest come first, so a class is known before any guess that wraps it.
    for (const at of byCount.sort((a, b) => spellings[a].length - spellings[b].length)) {
      const [name, key, lower] = [spellings[at], classKey(spellings[at]), spellings[at].toLowerCase()];
      if (declared.has(key)) continue;
      const inside = known.filter((one) => one.key !== key && lower.includes(one.name.toLowerCase()));
      const found =
        inside.length > 0
          ? classInReply(
              inside.map((one) => one.name),
              name,
            )
          : undefined;
      if (found !== undefined) spellings[at] = found;
      else if (common.has(at)) known.push({ name, key });
    }
    return spellings;
  }

  private newPick(cell: string, column: string): number {
    if (this.pickOfCell.size >= MOST_SPELLINGS)
      throw new InputError(
        `The column ${quoted(column)} holds too many different values to be classes. Name another with ${option('guess')}.`,
      );
    const label = labelInCell(filledCell(cell, this.plan), this.plan);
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
