// What a cell of a label column says, in the ways that spreadsheets, data frames and labelling tools write it.

import { DECISIONS, itemsIn } from '../../base/list-cells.ts';
import { InputError, option } from '../../base/messages.ts';
import { pathsIn, structureIn, valueAt } from '../../base/nested.ts';
import { listed, quoted, wholeNumber } from '../../base/wording.ts';
import { MISSING_SCORES } from '../../rule/cells.ts';
import { classKey } from '../../rule/class-spelling.ts';
import { NO_TAG, type SeparatorCheck, saysNoTag, tagsIn } from '../../rule/tags/tag-cells.ts';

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
