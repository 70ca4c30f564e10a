// What a label is: one class, or a set of tags. A set is spelt as one string, so that equal sets are equal labels, and code
// that only stores or compares labels need not know of sets.

import { checkTagNames, NO_TAG, TAG_SEPARATOR, tagSetOf, tagsIn } from './tags/tag-cells.ts';

export interface LabelScheme {
  /** What people are told that a class is called, and that a row has. */
  readonly words: { readonly one: string; readonly many: string; readonly ofRow: string };
  /** Whether a row that has one class can have no other, so that the classes' chances and shares add up to 1. */
  readonly isExclusive: boolean;
  /** What options, records and progress hold to name this scheme. */
  readonly mark: { readonly tags?: true };
  /** The earliest format of journal that can hold its labels. */
  readonly journalFormat: 4 | 5;
  /** The label that an answer's text stands for, given the known classes. */
  read(text: string, classes?: readonly string[]): string;
  /** Throws an InputError for names that its classes may not have. */
  checkNames(names: readonly string[]): void;
  /** The classes that a label names. */
  partsOf(label: string): string[];
  /** The label with each of its classes under another name. */
  mapped(label: string, nameOf: (name: string) => string): string;
  /** What a table's cell holds for a predicted label. */
  written(label: string): string;
}

export const ONE_CLASS: LabelScheme = {
  words: { one: 'class', many: 'classes', ofRow: 'class' },
  isExclusive: true,
  mark: {},
  journalFormat: 4,
  read: (text) => text,
  checkNames: () => {},
  partsOf: (label) => [label],
  mapped: (label, nameOf) => nameOf(label),
  written: (label) => label,
};

export const TAG_SETS: LabelScheme = {
  words: { one: 'tag', many: 'tags', ofRow: 'tags' },
  isExclusive: false,
  mark: { tags: true },
  journalFormat: 5,
  read: tagsIn,
  checkNames: checkTagNames,
  partsOf: (label) => (label === NO_TAG || label === '' ? [] : label.split(TAG_SEPARATOR)),
  mapped: (label, nameOf) => tagSetOf(TAG_SETS.partsOf(label).map(nameOf)),
  written: (label) => (label === NO_TAG ? '' : label),
};

export const schemeFor = (tags: boolean | undefined): LabelScheme => (tags ? TAG_SETS : ONE_CLASS);

/** How many rows each class has, given how many each label has. */
export function countsByClass(scheme: LabelScheme, labels: Iterable<readonly [string, number]>): Map<string, number> {
  const counts = new Map<string, number>();
  for (const [label, rows] of labels)
    for (const name of scheme.partsOf(label)) counts.set(name, (counts.get(name) ?? 0) + rows);
  return counts;
}
