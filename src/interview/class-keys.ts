// Which number key each class has. A key belongs to a place in a list, so a class keeps it under a new name.

import { placeOfKey } from '../base/number-keys.ts';
import type { AnswerLog } from '../data/journal/answer-log.ts';
import type { ClassNames } from '../data/journal/class-names.ts';
import type { JournalRecord, RenameRecord } from '../data/journal/record.ts';
import { classKey } from '../rule/class-spelling.ts';
import { classNamesWith } from './guess-knowledge.ts';
import type { Given } from './knowledge.ts';

/** A place is undefined while no class has had it, and null once its class is gone. */
type Place = string | null | undefined;

/** A class that is called by a digit takes that digit's key, if it is free. */
function addClasses(places: Place[], names: readonly string[]): void {
  const isOwnFree = (name: string): boolean => placeOfKey(name) >= 0 && places[placeOfKey(name)] === undefined;
  for (const name of names.filter(isOwnFree)) places[placeOfKey(name)] = name;
  const placed = new Set(places);
  let free = 0;
  for (const name of names) {
    if (placed.size === placed.add(name).size) continue;
    while (places[free] !== undefined) free++;
    places[free] = name;
  }
}

function rename(places: readonly Place[], { from, to, isMerge = places.includes(to) }: RenameRecord): Place[] {
  // A class whose answers were all taken back may still hold a place under the new name.
  const own = isMerge ? -1 : places.findIndex((place) => from.includes(place ?? ''));
  return Array.from(places, (place, at) =>
    at === own ? to : from.includes(place ?? '') || (own >= 0 && place === to) ? null : place,
  );
}

/** An audit of guesses to which no classes were declared offered those of the guesses, in alphabetical order. */
function offeredByAudit(record: JournalRecord, { scheme }: AnswerLog): string[] {
  if (record.type !== 'attempt' || record.classes || record.claim.kind !== 'guesses') return [];
  return record.claim.predictions.classes.flatMap(scheme.partsOf).sort();
}

/** The declared classes, each in the place that it had in the earlier runs. Only a list that changes nothing but the order moves any. */
function declaredInOrder(log: AnswerLog, declared: readonly string[]): readonly string[] {
  if (declared.length === 0) return declared;
  const lists = log.records.flatMap(({ record }) =>
    record.type === 'columns' && record.classes ? [record.classes] : [],
  );
  let [order, before] = [
    new Set(log.records.flatMap(({ record }) => offeredByAudit(record, log))),
    [] as readonly string[],
  ];
  for (const list of [...lists, declared]) {
    if (String(list) !== String(before) && String(list.toSorted()) === String(before.toSorted())) order = new Set();
    for (const name of list) order.add(name);
    before = list;
  }
  return [...order];
}

/** The classes in the order of their keys. One that is gone leaves a gap, so that no key changes its meaning. */
export function classKeys(log: AnswerLog, given: Given, classNames: ClassNames): (string | null)[] {
  const { cells, mostClasses = 0 } = given.guessing ?? {};
  const named = [...given.answers, ...(given.hints ?? [])].map(({ label }) => label);
  let places: Place[] = [];
  addClasses(places, classNamesWith(cells, mostClasses, declaredInOrder(log, given.classes), named, log.scheme).all);

  const before: Place[][] = [];
  const keysOf = (): Set<string> => new Set(places.flatMap((place) => (place ? classKey(place) : [])));
  const met = new Set<string>();
  let keys = keysOf();
  log.records.forEach(({ record }, at) => {
    const labels =
      record.type === 'edit'
        ? record.after.map(({ hint }) => hint?.label)
        : record.type === 'answer'
          ? log.scheme.partsOf(record.label ?? '')
          : [];
    for (const label of labels) {
      if (!label || met.size === met.add(label).size) continue;
      if (keys.size < keys.add(classKey(label)).size) addClasses(places, [label]);
    }
    if (at <= given.namedAt || (record.type !== 'rename' && record.type !== 'undo-rename')) return;
    met.clear();
    if (record.type === 'rename') before.push(places);
    const earlier = record.type === 'rename' ? [] : (before.pop() ?? []);
    // A place that was first taken after the renaming stays taken.
    places =
      record.type === 'rename'
        ? rename(places, record)
        : Array.from(places, (place, index) => (earlier[index] === undefined ? place : earlier[index]));
    keys = keysOf();
  });

  const unplaced = new Set(classNames.all);
  const standing = Array.from(
    places,
    (place) => place && (unplaced.delete(classNames.nameOf(place)) ? classNames.nameOf(place) : null),
  );
  addClasses(standing, [...unplaced]);
  return Array.from(standing.slice(0, 1 + standing.findLastIndex(Boolean)), (place) => place ?? null);
}
