// Which class each guess names.

import { option } from '../base/messages.ts';
import { counted, listed, quoted, wholeNumber } from '../base/wording.ts';
import type { GuessCells } from '../data/dataset/guess-columns.ts';
import type { AnswerLog, Entry } from '../data/journal/answer-log.ts';
import { ClassNames } from '../data/journal/class-names.ts';
import type { GivenReading } from '../learn/guesses/corrections.ts';
import type { Guesses } from '../learn/learner.ts';
import { classKey } from '../rule/class-spelling.ts';
import type { LabelScheme } from '../rule/label-scheme.ts';

/** The guesses of a table's columns and of a journal's other sources, as they are spelt. */
export type Spelt = Pick<GuessCells, 'spellings' | 'counts' | 'picks' | 'ranks'>;

export function speltGuesses(
  log: AnswerLog,
  cells: GuessCells | undefined,
  entries: readonly Entry[],
): Spelt | undefined {
  if (cells === undefined && entries.length === 0) return undefined;
  const spellings = (cells?.spellings ?? []).map((spelling) => log.renamed(spelling));
  const counts = [...(cells?.counts ?? [])];
  const rows = 1 + entries.reduce((most, { row }) => Math.max(most, row), 0);
  const [bySource, pickOf] = [new Map<string, Int32Array>(), new Map<string | undefined, number>([[undefined, 0]])];
  // The latest source comes first and so wins a tie, since it is likely to be a mended one.
  for (const { record } of entries.toReversed())
    if (!bySource.has(record.source)) bySource.set(record.source, new Int32Array(rows));
  for (const entry of entries) {
    const label = log.labelOf(entry);
    if (!pickOf.has(label)) pickOf.set(label, spellings.push(label as string));
    const pick = pickOf.get(label) as number;
    if (pick > 0) counts[pick - 1] = (counts[pick - 1] ?? 0) + 1;
    (bySource.get(entry.record.source) as Int32Array)[entry.row] = pick;
  }
  return { spellings, counts, picks: [...(cells?.picks ?? []), ...bySource.values()], ranks: cells?.ranks };
}

/** A value that hardly any guess has is a stray reply, unless there are so few values that it may be a rare class. */
const STRAY = { rows: 2, values: 10 };

/** The classes that are declared or that labels show. Unless they were declared, guesses may add more, up to `most` in all. */
export function classNamesWith(
  guesses: Spelt | undefined,
  most: number,
  declared: readonly string[],
  labels: readonly (string | undefined)[] = [],
  scheme?: LabelScheme,
): ClassNames {
  const known = new ClassNames(declared, labels, scheme);
  const guessed = guesses && declared.length < 2 ? guessedClasses(guesses, known, most) : [];
  return guessed.length > 0 ? new ClassNames(declared, [...labels, ...guessed], scheme) : known;
}

/** The classes that only guesses name, each in its commonest spelling and the commonest first. */
function guessedClasses({ spellings, counts }: Spelt, known: ClassNames, most: number): string[] {
  const keys = new Set(known.all.map(classKey));
  const byKey = new Map<string, { name: string; rows: number }>();
  for (const at of [...spellings.keys()].sort(
    (a, b) => counts[b] - counts[a] || (spellings[a] < spellings[b] ? -1 : 1),
  )) {
    const one = byKey.get(classKey(spellings[at])) ?? { name: spellings[at], rows: 0 };
    byKey.set(classKey(spellings[at]), { ...one, rows: one.rows + counts[at] });
  }
  return [...byKey]
    .filter(([key, { rows }]) => !keys.has(key) && (rows >= STRAY.rows || byKey.size <= STRAY.values))
    .sort(([, a], [, b]) => b.rows - a.rows)
    .slice(0, Math.max(0, most - keys.size))
    .map(([, { name }]) => name);
}

export function namedGuesses({ spellings, picks, ranks }: Spelt, classNames: ClassNames): Guesses {
  const classes = new Set(classNames.all);
  const names = spellings.map((spelling) => classNames.nameOf(spelling));
  return {
    names: names.map((name) => (classNames.scheme.partsOf(name).every((part) => classes.has(part)) ? name : undefined)),
    picks,
    ranks,
  };
}

/** After so many answers, a guessed class that none of them shows is worth a word. */
const ANSWERS_TO_DOUBT = 20;

/** `answered` holds the classes of the answers, one for each. */
export function guessWarnings(
  { spellings, counts }: Spelt,
  { names }: Guesses,
  answered: readonly string[] = [],
): string[] {
  const seen = new Set(answered);
  const describe = (
    holds: (name: string | undefined, at: number) => boolean,
    word: (at: number) => string,
  ): [string, string] | undefined => {
    const places = [...spellings.keys()].filter((at) => holds(names[at], at)).sort((a, b) => counts[b] - counts[a]);
    const total = places.reduce((sum, at) => sum + counts[at], 0);
    const items = places.map((at) => `${word(at)} (${wholeNumber(counts[at])})`);
    return places.length > 0 ? [counted(total, 'guess', 'guesses'), listed(items, 4)] : undefined;
  };
  const spelling = (at: number): string => quoted(spellings[at]);
  const respelt = describe(
    (name, at) => name !== undefined && name !== spellings[at],
    (at) => `${spelling(at)} as ${quoted(names[at] ?? '')}`,
  );
  const outside = describe((name) => name === undefined, spelling);
  // With more classes than a fifth of the answers, many are unseen by chance.
  const mayDoubt = answered.length >= Math.max(ANSWERS_TO_DOUBT, 5 * seen.size);
  const unseen = describe((name) => mayDoubt && name !== undefined && !seen.has(name), spelling);
  return [
    respelt && `Read ${respelt[0]} as other spellings of the classes: ${respelt[1]}.`,
    outside &&
      `Took ${outside[0]} for blank, since they name no class: ${outside[1]}. Respell them, or name every class in ${option('classes')}.`,
    unseen &&
      `No answer shows the class of ${unseen[0]}: ${unseen[1]}. If those are no classes, name the real ones in ${option('classes')}.`,
  ].filter((warning) => warning !== undefined);
}

/** Labels that mostly differ from the guesses can be read in two ways, and no table proves which is right. */
export function correctionWarnings(reading: GivenReading | undefined): string[] {
  if (reading === undefined) return [];
  const found = `The label column differs from the guess in ${wholeNumber(reading.differing)} of the ${counted(reading.rows, 'row')} with both.`;
  const taken = reading.areCorrections
    ? 'Those labels were taken for corrections, and not as a test of the other guesses. Poor guesses can look the same.'
    : 'Those rows were taken for typical, and so the guesses for poor. Corrections can look the same: if that is what they are, write them into the column of guesses instead.';
  const remedy = reading.isChecked ? '' : ' To settle it, let fewlabel ask about 20 more rows.';
  return [`${found} ${taken}${remedy}`];
}
