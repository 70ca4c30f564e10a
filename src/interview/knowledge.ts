// What is known of the classes, as a pure function of the journal and of what the run was given.

import { randomStream, shuffle } from '../base/math/random.ts';
import { option } from '../base/messages.ts';
import { counted, listed, quoted, rowNumbers, wholeNumber } from '../base/wording.ts';
import type { Dataset } from '../data/dataset/dataset.ts';
import type { GuessCells } from '../data/dataset/guess-columns.ts';
import type { AnswerLog, Entry } from '../data/journal/answer-log.ts';
import { guessersIn, rankedAnswers } from '../data/journal/answer-policy.ts';
import type { ClassNames } from '../data/journal/class-names.ts';
import { readGivenLabels, type Table } from '../learn/guesses/corrections.ts';
import type { Answer, Evidence, Guesses } from '../learn/learner.ts';
import type { Rule } from '../rule/rule.ts';
import { nameInProse, sourceNamed } from '../rule/source.ts';
import type { Hint } from '../rule/tokens/edits.ts';
import {
  classNamesWith,
  correctionWarnings,
  guessWarnings,
  namedGuesses,
  type Spelt,
  speltGuesses,
} from './guess-knowledge.ts';
import { hintsAfter, pinsAfter } from './token-edits.ts';

/** What a run knows apart from its journal. */
export interface Given {
  /** The labels that came with the table. */
  readonly answers: readonly Answer[];
  /** The declared classes, as they should be spelt. */
  readonly classes: readonly string[];
  /** The place in the journal from which renamings apply to those. */
  readonly namedAt: number;
  /** What some of them mean, and rows that are typical of them. */
  readonly descriptions?: Readonly<Record<string, string>>;
  readonly examples?: Readonly<Record<string, readonly string[]>>;
  /** A class that the learner must go looking for. */
  readonly sought?: string;
  /** It is undefined if the method takes no hints or pins. */
  readonly hints?: readonly Hint[];
  /** It is undefined if the method takes no guesses, so that other sources' answers count as its own. */
  readonly guessing?: { readonly table: Table; readonly cells: GuessCells | undefined; readonly mostClasses: number };
  /** The rule whose pins are kept. */
  readonly keep?: Rule;
}

export interface Knowledge {
  /** It holds one answer for each row, with one spelling for each class. A correction keeps the place of the first answer. */
  readonly evidence: Evidence & Required<Omit<Evidence, 'guesses' | 'givenAreCorrections'>>;
  readonly classNames: ClassNames;
  readonly descriptions: ReadonlyMap<string, string>;
  readonly warnings: readonly string[];
  /** Those of the warnings that are about sources which disagree. */
  readonly disagreements: readonly string[];
  /** And those about guesses that are spelt otherwise than the classes, name none, or differ from most given labels. */
  readonly guessWarnings: readonly string[];
}

/** The table's own labels in seeded random order, which is the same however the file is sorted. */
export function givenAnswers({ given, pool }: Dataset, seed: number): Answer[] {
  const keyOf = (row: number): number =>
    pool.kind === 'tokens' ? pool.groupOfRow[row] : Number.isNaN(pool.scores[row]) ? Infinity : pool.scores[row];
  const answers = Array.from(given, ([row, label]) => ({ row, label, reason: 'given' }));
  answers.sort((a, b) => keyOf(a.row) - keyOf(b.row) || Number(a.label > b.label) - Number(a.label < b.label));
  return shuffle(answers, randomStream(seed, 'given'));
}

/** The journal's answers that are no guesses, in the order asked. */
export function ownEntries(
  log: AnswerLog,
  { guessing }: Given,
  entries: readonly Entry[] = log.entries,
): readonly Entry[] {
  const guessers = guessing ? guessersIn(log) : [];
  return guessers.length > 0 ? entries.filter(({ record }) => !guessers.includes(record.source)) : entries;
}

/** The guesses under some names for the classes. Learners keep much for one set of guesses, so it is made anew only when it changes. */
interface GuessReader {
  spelt(): Spelt | undefined;
  named(classNames: ClassNames): Guesses;
}

function guessReader(log: AnswerLog, { guessing }: Given): GuessReader {
  let read: { key: string; spelt: Spelt | undefined } | undefined;
  let named: Guesses | undefined;
  return {
    spelt() {
      const guessers = guessing ? guessersIn(log) : [];
      const key = JSON.stringify([guessers.map((name) => log.spentBy(name)), log.renamings]);
      if (read?.key === key) return read.spelt;
      named = undefined;
      const entries = log.entries.filter(({ record }) => guessers.includes(record.source));
      read = { key, spelt: speltGuesses(log, guessing?.cells, entries) };
      return read.spelt;
    },
    named(classNames) {
      const guesses = namedGuesses(read?.spelt as Spelt, classNames);
      if (!named || JSON.stringify(named.names) !== JSON.stringify(guesses.names)) named = guesses;
      return named;
    },
  };
}

/** Gives the knowledge after a list of answers, and works it out once for each list. The guesses are always all that there are. */
export function knowledgeReader(log: AnswerLog, given: Given): (entries?: readonly Entry[]) => Knowledge {
  const [known, guesses] = [new WeakMap<readonly Entry[], Knowledge>(), guessReader(log, given)];
  return (entries = log.entries) => {
    if (!known.has(entries)) known.set(entries, knowledgeOf(log, entries, given, guesses));
    return known.get(entries) as Knowledge;
  };
}

function knowledgeOf(log: AnswerLog, all: readonly Entry[], given: Given, guessReader: GuessReader): Knowledge {
  const renamed = (name: string): string => log.renamed(name, given.namedAt);
  const entries = ownEntries(log, given, all);
  const ranked = rankedAnswers(entries, log.terms.source);
  const reasons = new Map(entries.toReversed().map(({ row, record }) => [row, record.reason]));
  const asked = Array.from(ranked, ([row, [best]]) => ({
    row,
    label: log.labelOf(best),
    reason: reasons.get(row) as string,
  }));
  const fromTable = given.answers.map((answer) => ({ ...answer, label: answer.label && renamed(answer.label) }));
  const [hints, pins] = given.hints ? [hintsAfter(log, given.hints), pinsAfter(log, given.keep)] : [[], []];
  const declared = [...new Set(given.classes.map(renamed))];
  const labels = [...fromTable, ...asked, ...hints].map(({ label }) => label);
  const asSpelt = guessReader.spelt();
  const classNames = classNamesWith(asSpelt, given.guessing?.mostClasses ?? 0, declared, labels, log.scheme);
  const guesses = asSpelt && guessReader.named(classNames);
  const spelt = <Item extends { readonly label: string | undefined }>(item: Item): Item =>
    item.label === undefined || classNames.nameOf(item.label) === item.label
      ? item
      : { ...item, label: classNames.nameOf(item.label) };

  const open = new Map(asked.map((answer) => [answer.row, spelt(answer)]));
  const answers = fromTable.map(spelt);
  const overruled = answers.filter(({ row, label }) => (open.get(row)?.label ?? label) !== label).map(({ row }) => row);
  for (const { row } of answers) open.delete(row);
  const sought = given.sought === undefined ? [] : [classNames.nameOf(renamed(given.sought))];
  const disagreements = disagreementWarnings(entries === all ? ranked : rankedAnswers(all, log.terms.source), (entry) =>
    classNames.nameOf(log.labelOf(entry) ?? ''),
  );
  const nameNow = (name: string): string => classNames.nameOf(renamed(name.trim()));
  // The examples of a merged class are still examples, but its description does not describe the survivor.
  const descriptions = new Map(
    Object.entries(given.descriptions ?? {})
      .filter(([name]) => !log.isAbsorbed(name.trim(), given.namedAt))
      .map(([name, text]) => [nameNow(name), text]),
  );
  const examples = new Map<string, readonly string[]>();
  for (const [name, texts] of Object.entries(given.examples ?? {}))
    examples.set(nameNow(name), [...(examples.get(nameNow(name)) ?? []), ...texts]);
  const known = answers.concat([...open.values()]);
  const reading = guesses && given.guessing && readGivenLabels(given.guessing.table, guesses, known);
  const aboutGuesses = guesses
    ? [
        ...guessWarnings(
          asSpelt,
          guesses,
          known.flatMap(({ label }) => label ?? []),
        ),
        ...correctionWarnings(reading),
      ]
    : [];
  return {
    disagreements,
    guessWarnings: aboutGuesses,
    descriptions,
    evidence: {
      answers: known,
      classes: [...new Set([...declared, ...sought])],
      descriptions: new Map(
        declared.map((name) => [name, [descriptions.get(name) ?? [], examples.get(name) ?? []].flat()]),
      ),
      hints: hints.map(spelt),
      pins: pins.map(spelt),
      ...(guesses && { guesses }),
      ...(reading?.areCorrections && { givenAreCorrections: true }),
    },
    classNames,
    warnings: [
      ...spellingWarnings(classNames, declared),
      ...disagreements,
      ...aboutGuesses,
      ...(given.sought === undefined || renamed(given.sought) === given.sought
        ? []
        : [`The journal renames ${quoted(given.sought)}, so ${option('positive')} is read as ${quoted(sought[0])}.`]),
      ...(overruled.length > 0
        ? [`For learning, the label column overrules the journal in ${rowNumbers(overruled)}.`]
        : []),
    ],
  };
}

function spellingWarnings({ merged, all }: ClassNames, declared: readonly string[]): string[] {
  const merges = merged.map(([spelling, name]) => `${quoted(spelling)} as ${quoted(name)}`);
  const named = new Set(declared);
  const undeclared = named.size > 1 ? all.filter((name) => !named.has(name)) : [];
  return [
    merges.length > 0 && `Read ${listed(merges, 4)}. If they are different classes, name each in ${option('classes')}.`,
    undeclared.length > 0 &&
      `The labels hold ${listed(undeclared.map(quoted), 4)}, which ${option('classes')} does not name.`,
  ].filter((warning) => warning !== false);
}

function disagreementWarnings(ranked: ReadonlyMap<number, Entry[]>, classOf: (entry: Entry) => string): string[] {
  const pairs = new Map<string, { sources: string[]; shared: number; differing: number }>();
  for (const [best, ...others] of ranked.values()) {
    for (const other of others.filter(({ record }) => record.label !== null)) {
      const sources = [best.record.source, other.record.source];
      const pair = pairs.get(String(sources)) ?? { sources, shared: 0, differing: 0 };
      pairs.set(String(sources), pair);
      pair.shared++;
      if (classOf(best) !== classOf(other)) pair.differing++;
    }
  }
  return [...pairs.values()].flatMap(({ sources, shared, differing }) => {
    const [taken, other] = sources.map((name) => nameInProse(sourceNamed(name)));
    if (differing === 0) return [];
    return `Two sources disagree on ${wholeNumber(differing)} of the ${counted(shared, 'row')} that both answered. The answers of ${taken} are taken over those of ${taken === other ? 'an earlier one' : other}.`;
  });
}
