// The number keys, in the order of a list of classes in which null stands for a key that has none.

const KEYS = [...'1234567890'];

type Keyed = readonly (string | null)[];

/** It is −1 for any other key. */
export const placeOfKey = (key: string): number => KEYS.indexOf(key);
export const classOfKey = (classes: Keyed, key: string): string | undefined => classes[placeOfKey(key)] ?? undefined;
export const keyOfClass = (classes: Keyed, name: string): string | undefined => KEYS[classes.indexOf(name)];

/** The classes that have a key, in the order to show them. A class that is called 0 comes first. */
export function keyedClasses(classes: Keyed): { key: string; name: string }[] {
  const keyed = KEYS.flatMap((key, place) => (classes[place] ? { key, name: classes[place] as string } : []));
  return keyed.sort((left, right) => Number(right.name === '0') - Number(left.name === '0'));
}

/** With so many classes, some have no key, and typing searches them all. */
export const areMany = (classes: Keyed): boolean =>
  classes.length > KEYS.length || classes.filter(Boolean).length >= KEYS.length;
