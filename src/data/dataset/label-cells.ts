// What a cell of a label column says, in the ways that spreadsheets, data frames and labelling tools write it.

import { DECISIONS, itemsIn } from '../../base/list-cells.ts';
import { InputError, option } from '../../base/messages.ts';
import { pathsIn, structureIn, valueAt } from '../../base/nested.ts';
import { counted, listed, quoted, wholeNumber } from '../../base/wording.ts';
import { isNumber, MISSING_SCORES } from '../../rule/cells.ts';
import { classKey } from '../../rule/class-spelling.ts';
import { countsByClass, schemeFor } from '../../rule/label-scheme.ts';
import {
  NO_TAG,
  ONE_COLUMN,
  type SeparatorCheck,
  saysNoTag,
  separatorCheck,
  tagsIn,
} from '../../rule/tags/tag-cells.ts';

export interface LabelReading {
  /** A declared class is always read as it stands. */
  readonly classes?: readonly string[];
  /** Values that mean no label. */
  readonly unlabelled?: readonly string[];
  /** Set if a cell holds any number of classes. */
  readonly tags?: boolean;
}

/** More is no rule that a person could read, and would take minutes to learn. */
export const MOST_CLASSES = 500;

const NAMES_CLASS = /\.(?:choices?|labels?|class|category|value|answer)$/i;

/** Undefined if the cell is blank, an empty list, or says `NA` or the like. A list of several is left as it is. */
export function labelInCell(
  cell: string,
  { classes = [], unlabelled = [], tags }: LabelReading,
  check?: SeparatorCheck,
): string | undefined {
  const text = cell.trim();
  const isAmong = (names: readonly string[], label: string): boolean =>
    names.some((name) => classKey(name) === classKey(label));
  if (text === '' || isAmong(unlabelled, text)) return undefined;
  if (tags)
    return saysNoTag(text) || itemsIn(text) || labelInCell(text, { classes }) !== undefined
      ? tagsIn(text, classes, check)
      : undefined;
  if (text === '{}') return undefined;
  // A record that nobody has decided on may still have other notes.
  if (text.startsWith('RAYYAN-') && !DECISIONS.test(text) && !isAmong(classes, text)) return undefined;
  const items = itemsIn(text);
  const label = items && items.length < 2 && !isAmong(classes, text) ? (items[0] ?? '') : text;
  // "none" is more often a class than a gap.
  const isGap = label.toLowerCase() !== 'none' && MISSING_SCORES.includes(label.toLowerCase());
  return isGap && !isAmong(classes, label) ? undefined : label;
}

/** A column of answers or of guesses has a say on every row, so among tags a blank there is none. */
export const filledCell = (cell: string, { tags }: LabelReading): string =>
  tags && cell.trim() === '' ? NO_TAG : cell;

/** A whole record of a labelling tool is no class, since it also holds who labelled the row and when. */
export function refuseStructure(column: string, label: string | undefined, { classes = [] }: LabelReading): void {
  const structure = label === undefined || classes.includes(label) || itemsIn(label) ? undefined : structureIn(label);
  if (structure === undefined) return;
  const fields = pathsIn(structure, '')
    .map((path) => ({ path: column + path, value: [valueAt(structure, path.slice(1))].flat()[0] }))
    .filter(({ value }) => typeof value === 'string')
    .sort((left, right) => Number(NAMES_CLASS.test(right.path)) - Number(NAMES_CLASS.test(left.path)));
  const choices = fields.map(({ path, value }) => `${quoted(path)} (${quoted(String(value))})`);
  throw new InputError(
    `The column ${quoted(column)} holds whole structures, and not classes. ${choices.length > 0 ? `In its place, name the field that holds the class: ${listed(choices, 8)}.` : 'Put one class in each cell.'}`,
  );
}

/** Reads a column of labels, and notes whatever a person should hear of. */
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

export function checkClassCount(count: number): void {
  if (count > MOST_CLASSES)
    throw new InputError(
      `The labels have more than the limit of ${wholeNumber(MOST_CLASSES)} classes. Check that they are the right column, or merge classes. If a cell holds several, add ${option('tags')}.`,
    );
}

export function checkDeclaredCount(count: number): void {
  if (count > MOST_CLASSES)
    throw new InputError(
      `${wholeNumber(count)} classes are named, which is more than the limit of ${wholeNumber(MOST_CLASSES)} classes. Merge some, or split the job.`,
    );
}
