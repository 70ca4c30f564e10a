import { itemsIn } from '../../base/list-cells.ts';
import { InputError, option } from '../../base/messages.ts';
import { counted, listed, quoted } from '../../base/wording.ts';
import { isNumber } from '../../rule/cells.ts';
import { classKey } from '../../rule/class-spelling.ts';
import { countsByClass, schemeFor } from '../../rule/label-scheme.ts';
import { NO_TAG, ONE_COLUMN, type SeparatorCheck, separatorCheck } from '../../rule/tags/tag-cells.ts';
import { checkClassCount, type LabelReading, labelInCell, MOST_CLASSES, refuseStructure } from './label-cells.ts';

/** Tallies the cells of a column of labels, and says what a person should hear of the whole. */
export class LabelColumn {
  private readonly cells = new Map<string, { readonly label: string | undefined; rows: number }>();
  private blanks = 0;
  private readonly checkSeparators: SeparatorCheck;

  constructor(
    private readonly column: string,
    private readonly reading: LabelReading,
  ) {
    this.checkSeparators = separatorCheck(column);
  }

  /** Reads a cell of a whole column that is to be learned from, and so must hold classes. */
  readChecked(cell: string): string | undefined {
    const [known, label] = [this.cells.size, this.read(cell)];
    // Several spellings may be one class, so the count is taken only now and then.
    if (this.cells.size > known && this.cells.size % (2 * MOST_CLASSES) === 0) this.refuseNonClasses();
    return label;
  }

  read(cell: string): string | undefined {
    this.blanks += Number(cell === '');
    if (cell === '') return undefined;
    const known = this.cells.get(cell) ?? { label: labelInCell(cell, this.reading, this.checkSeparators), rows: 0 };
    if (known.rows === 0) refuseStructure(this.column, known.label, this.reading);
    if (known.rows++ === 0) this.cells.set(cell, known);
    return known.label;
  }

  /** Throws if the labels cannot be classes. */
  warnings(): string[] {
    this.refuseNonClasses();
    const { classes = [] } = this.reading;
    if (this.reading.tags) return [...this.gapWarnings(), ...this.blankWarnings()];
    const warnings: string[] = [];
    const lists = [...this.cells].filter(([cell, { label }]) => label !== undefined && label !== cell.trim());
    if (lists.length > 0)
      warnings.push(
        `Read a list that names one class, such as ${quoted(lists[0][0])}, as that class. If the list itself is a class, name it in ${option('classes')}.`,
      );
    warnings.push(...this.gapWarnings());
    const counts = this.counts();
    warnings.push(...this.severalWarnings());
    const minusOne = counts.get('-1') ?? 0;
    if (
      minusOne > 0 &&
      !classes.includes('-1') &&
      counts.size > 2 &&
      [...counts.values()].every((rows) => rows <= minusOne)
    )
      warnings.push(
        `The commonest label is -1, which often means "unlabelled". If so, add ${option('unlabelled', '-1')}. If it is a class, name it in ${option('classes')}.`,
      );
    return warnings;
  }

  /** What to say of a column that was read only where it was asked. */
  answerWarnings(): string[] {
    return [...this.gapWarnings(), ...(this.reading.tags ? [] : this.severalWarnings())];
  }

  /** Other tools, and a column of predictions, leave a row with no tag blank. */
  private blankWarnings(): string[] {
    if (this.blanks === 0 || [...this.cells.values()].some(({ label }) => label === NO_TAG)) return [];
    return [
      `A blank in ${quoted(this.column)} was read as an unlabeled row, in ${counted(this.blanks, 'row')}. Where a row has no tag, write none.`,
    ];
  }

  private severalWarnings(): string[] {
    const [{ classes = [] }, counts] = [this.reading, this.counts()];
    const undeclared = [...counts.keys()].filter((key) => !classes.some((name) => classKey(name) === key));
    const several = undeclared.filter((key) => {
      const parts = itemsIn(key) ?? key.split(/[,;|#+/\n]/).map(classKey);
      return (
        parts.length > 1 && (itemsIn(key) !== undefined || key.includes(';') || parts.every((part) => counts.has(part)))
      );
    });
    return several.length === 0
      ? []
      : [
          `Each of ${listed(several.map(quoted), 3)} seems to hold several labels, and was read as one more class. If a row can have several, add ${option('tags')}. If it is one class, name it in ${option('classes')}.`,
        ];
  }

  /** Names each cell, such as NA, that was read as no label and could have been a class. */
  private gapWarnings(): string[] {
    const { unlabelled } = this.reading;
    return [...this.cells]
      .filter(
        ([cell, { label }]) => label === undefined && labelInCell(cell, { classes: [cell], unlabelled }) !== undefined,
      )
      .map(
        ([cell, { rows }]) =>
          `${quoted(cell)} was read as no label, in ${counted(rows, 'row')}. If it is a class, name it in ${option('classes')}.`,
      );
  }

  private counts(): Map<string, number> {
    const scheme = schemeFor(this.reading.tags);
    const labels = [...this.cells.values()].flatMap(({ label, rows }) =>
      label === undefined ? [] : [[scheme.mapped(label, classKey), rows] as const],
    );
    return countsByClass(scheme, labels);
  }

  private refuseNonClasses(): void {
    const counts = this.counts();
    const values = [...counts.keys()].map((key) => key.replace(',', '.'));
    const rows = [...counts.values()].reduce((total, count) => total + count, 0);
    // Stars come in halves, and a class is used more than once or twice.
    const fractions = values.filter((value) => !Number.isInteger(2 * Number(value)));
    if (
      !this.reading.classes?.length &&
      values.every(isNumber) &&
      fractions.length >= 4 &&
      (2 * counts.size > rows || counts.size > 50)
    ) {
      throw new InputError(
        `The labels in ${quoted(this.column)} look like scores: ${listed(fractions, 3)}. Learn from that column with ${option('score')}, or turn them into classes. If they are classes, name them in ${option('classes')}.`,
      );
    }
    if (
      this.reading.tags &&
      !this.reading.classes?.length &&
      values.length > 0 &&
      values.every((key) => key === '0' || key === '1')
    )
      throw new InputError(
        `The column ${quoted(this.column)} holds only 0 and 1, so it is about one tag. ${ONE_COLUMN}`,
      );
    checkClassCount(counts.size);
  }
}
