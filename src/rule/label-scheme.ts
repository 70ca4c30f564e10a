// What a label is: one class, or a set of tags. A set is spelt as one string, so that equal sets are equal labels, and code
// that only stores or compares labels need not know of sets.

export interface LabelScheme {
  /** The classes that a label names. */
  partsOf(label: string): string[];
  /** The label with each of its classes under another name. */
  mapped(label: string, nameOf: (name: string) => string): string;
  /** What a table's cell holds for a predicted label. */
  written(label: string): string;
}

export const ONE_CLASS: LabelScheme = {
  partsOf: (label) => [label],
  mapped: (label, nameOf) => nameOf(label),
  written: (label) => label,
};

/** The empty set is not blank, since a blank answer is a skip. */
export const NO_TAG = '(no tag)';
export const TAG_SEPARATOR = ';';

/** The order does not depend on case, so spellings that are one class give one set. */
export function tagSetOf(tags: Iterable<string>): string {
  const order = (left: string, right: string): number => Number(left > right) - Number(left < right);
  const sorted = [...new Set(tags)].sort(
    (left, right) => order(left.toLowerCase(), right.toLowerCase()) || order(left, right),
  );
  return sorted.join(TAG_SEPARATOR) || NO_TAG;
}

export const TAG_SETS: LabelScheme = {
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
