// Generated records of people, with known duplicates.

import { firstAtLeast } from '../../src/base/math/order.ts';
import { type Random, randomIndex, randomStream, shuffle } from '../../src/base/math/random.ts';
import { pairQuestion } from '../../src/data/records/records.ts';
import { recordsOf, type Task } from './tasks.ts';

export const PEOPLE_COLUMNS = ['given', 'surname', 'address', 'city', 'born', 'phone'];

/** A record, and the number of the person that it describes. */
export interface Entry {
  readonly person: number;
  readonly cells: string[];
}

const pick = (random: Random, items: ArrayLike<string>): string => items[randomIndex(random, items.length)];

/** Draws from so many made-up names, the k-th with a chance in proportion to 1 / (k + 2). */
function zipfNames(kind: string, count: number): (random: Random) => string {
  const random = randomStream(kind);
  const syllable = () =>
    pick(random, 'bcddfghjkllmmnnprrssttvwz') + pick(random, 'aaeeiiouy') + pick(random, ['', '', '', ...'nrlst']);
  const names = Array.from({ length: count }, () => syllable() + syllable() + (random() < 0.4 ? syllable() : ''));
  let total = 0;
  const totals = names.map((_, rank) => {
    total += 1 / (rank + 3);
    return total;
  });
  return (draw) => names[firstAtLeast(totals, draw() * total)];
}

const [given, surname, street, city] = Object.entries({ given: 3000, surname: 50_000, street: 20_000, city: 2000 }).map(
  ([kind, count]) => zipfNames(kind, count),
);

function newPerson(random: Random): string[] {
  const number = (from: number, count: number, digits = 1) =>
    `${from + randomIndex(random, count)}`.padStart(digits, '0');
  return [
    given(random),
    surname(random),
    `${number(1, 200)} ${street(random)} ${pick(random, ['street', 'street', 'road', 'road', 'avenue', 'lane'])}`,
    city(random),
    `${number(1930, 80)}-${number(1, 12, 2)}-${number(1, 28, 2)}`,
    random() < 0.3 ? '' : `${number(200, 800)} ${number(0, 1e7, 7)}`,
  ];
}

function mistyped(text: string, random: Random): string {
  const at = randomIndex(random, text.length);
  const letter = pick(random, /\d/.test(text[at]) ? '0123456789' : 'abcdefghijklmnopqrstuvwxyz');
  const [here, next = ''] = text.slice(at, at + 2);
  return (
    text.slice(0, at) + pick(random, [letter + next, next, letter + here + next, next + here]) + text.slice(at + 2)
  );
}

/** Another record of the same person: with typos, blanks, and at times swapped names, a new address or a new phone. */
function rewritten(person: readonly string[], random: Random): string[] {
  const cells = [...person];
  if (random() < 0.08) cells.splice(2, 2, ...newPerson(random).slice(2, 4));
  if (random() < 0.1) cells[5] = newPerson(random)[5];
  if (random() < 0.05) cells[0] = cells[0][0];
  if (random() < 0.05) cells.splice(0, 2, cells[1], cells[0]);
  return cells.map((cell) => (cell === '' || random() < 0.07 ? '' : random() < 0.15 ? mistyped(cell, random) : cell));
}

/** So many records in a random order. After each one, the same person has another with chance `repeat`. */
export function people(count: number, seed: number, repeat = 0.4): Entry[] {
  const random = randomStream('people', seed);
  const entries: Entry[] = [];
  while (entries.length < count) {
    const [person, cells] = [entries.length, newPerson(random)];
    entries.push({ person, cells });
    while (entries.length < count && random() < repeat) entries.push({ person, cells: rewritten(cells, random) });
  }
  return shuffle(entries, random);
}

/** The task of finding the records of each person, within one table or across two. */
export function taskOf(left: readonly Entry[], right?: readonly Entry[]): Task {
  const entries = [...left, ...(right ?? [])];
  const [rowsOf, truth] = [new Map<number, number[]>(), new Set<number>()];
  entries.forEach(({ person }, row) => {
    const earlier = rowsOf.get(person) ?? [];
    for (const other of earlier) {
      if (right === undefined || other < left.length !== row < left.length)
        truth.add(pairQuestion(entries.length, row, other));
    }
    rowsOf.set(person, [...earlier, row]);
  });
  const cellsOf = (table: readonly Entry[]) => table.map(({ cells }) => cells);
  return { records: recordsOf(cellsOf(left), right && cellsOf(right)), truth };
}
