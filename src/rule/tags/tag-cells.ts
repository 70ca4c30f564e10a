// How a set of tags is spelt, and which tags a cell holds in the ways that other tools write them.

import { itemsIn } from '../../base/list-cells.ts';
import { InputError, option } from '../../base/messages.ts';
import { structureIn } from '../../base/nested.ts';
import { quoted } from '../../base/wording.ts';
import { classKey, declaredClass } from '../class-spelling.ts';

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

export function checkTagNames(names: readonly string[]): void {
  const spellings = new Map<string, string>();
  for (const name of names) {
    if (name.includes(TAG_SEPARATOR) || name === NO_TAG)
      throw new InputError(
        `${quoted(name)} cannot be a tag, since ";" parts tags and "${NO_TAG}" stands for none. Rename it.`,
      );
    // A set holds each tag once however it is spelt, so no answer could have both of two spellings.
    const twin = spellings.get(classKey(name)) ?? name;
    if (twin.trim() !== name.trim())
      throw new InputError(
        `${quoted(twin)} and ${quoted(name)} are two spellings of one tag. Keep one, or rename one.`,
      );
    spellings.set(classKey(name), name);
  }
}

const NONE = /^(?:none|\(no tag\)|no tags?|\{\s*\}|\[\s*\]|\(\s*\)|set\(\)|character\(0\))$/i;
const OTHER_SEPARATORS = /[|,\n]|(?<=\p{L})#(?=\p{L})/u;
const INDICATORS = /^[[({]?\s*(?:[01](?:\.0?)?|true|false)(?:[\s,;|]+(?:[01](?:\.0?)?|true|false)){2,}\s*[\])}]?$/i;

export const ONE_COLUMN = 'Put the names of each row\'s tags in one column, with ";" between them.';

export const saysNoTag = (text: string): boolean => NONE.test(text);

/** The tags as a cell lists them, and which separators it used. A declared tag is never split. */
function splitTags(text: string, classes: readonly string[]): { tags: string[]; separators: string[] } {
  // As a class, 1,0 is a spelling of 1. Here it is two tags, unless a declared name holds such a mark too.
  const marked = classes.filter((name) => OTHER_SEPARATORS.test(name));
  const isDeclared = (name: string): boolean =>
    declaredClass(OTHER_SEPARATORS.test(name) ? marked : classes, name) !== undefined;
  if (isDeclared(text)) return { tags: [text], separators: [] };
  if (saysNoTag(text)) return { tags: [], separators: [] };
  if (INDICATORS.test(text))
    throw new InputError(`${quoted(text)} has a 0 or a 1 for each tag, and does not name them. ${ONE_COLUMN}`);
  // Sets and tuples differ from lists only in their brackets, and databases leave out the quotes around plain words.
  const inside = /^\[(.*)\]$|^\{(.*)\}$|^\((["'].*)\)$/s.exec(text)?.slice(1).join('');
  const items = itemsIn(text) ?? itemsIn(`[${inside ?? '?'}]`);
  if (items) return { tags: items, separators: [';'] };
  if (inside !== undefined && structureIn(text))
    throw new InputError(
      `${quoted(text)} is a whole structure, and no list of tags. Name the field that holds the list.`,
    );
  if (inside !== undefined) {
    const tags = Array.from(inside.matchAll(/\s*(?:"([^"]*)"|'([^']*)'|([^,]+))/g), (match) => match.slice(1).join(''));
    return { tags, separators: [';'] };
  }
  const parts = text.split(';').map((part) => part.trim());
  const others = parts.flatMap((part) => (isDeclared(part) ? [] : (OTHER_SEPARATORS.exec(part)?.[0] ?? [])));
  return {
    tags: parts.flatMap((part) => (isDeclared(part) ? part : part.split(OTHER_SEPARATORS))),
    separators: [...(parts.length > 1 ? [';'] : []), ...others],
  };
}

/** Hears which separators some text uses. */
export type SeparatorCheck = (separators: readonly string[], text: string) => void;

/** The set that some text names, in the declared spellings. */
export function tagsIn(text: string, classes: readonly string[] = [], check?: SeparatorCheck): string {
  const split = splitTags(text.trim(), classes);
  const tags = split.tags.map((tag) => tag.trim()).filter((tag) => tag !== '' && tag !== NO_TAG);
  const names = [...new Map(tags.map((tag) => [classKey(tag), declaredClass(classes, tag) ?? tag])).values()];
  checkTagNames(names);
  check?.(split.separators, text);
  return tagSetOf(names);
}

/** Where a column has two separators in use, one of them is likely to be part of a name. */
export function separatorCheck(column: string): SeparatorCheck {
  const examples = new Map<string, string>();
  return (separators, text) => {
    for (const separator of separators) examples.set(separator, examples.get(separator) ?? text);
    if (examples.size > 1)
      throw new InputError(
        `The column ${quoted(column)} parts its tags in two ways, as in ${[...new Set(examples.values())].map(quoted).join(' and ')}. Use ";" throughout. If a name holds such a mark, declare it with ${option('classesFile')}.`,
      );
  };
}
