// What every export of a token rule needs: one string for each token, and the part of the tokeniser that they use.

import { categoryValue } from '../cells.ts';
import { TAG_SETS } from '../label-scheme.ts';
import { comparisonOf, isNumberToken, numberColumns, type Token, type TokenRule } from '../rule.ts';
import { tagSetOf } from '../tags/tag-cells.ts';
import { isSolo, splitWords } from '../tokeniser.ts';
import {
  type CodeRange,
  type Composition,
  caseFolds,
  compositions,
  SOLO_RANGES,
  WORD_RANGES,
} from '../unicode-tables.ts';
import { type KeyedValue, keyedValues, otherSpellings } from '../value-keys.ts';

export interface PlannedClass {
  readonly name: string;
  readonly start: number;
  readonly tokens: readonly { readonly key: string; readonly points: number }[];
}

/** A number column that has tokens. Each is listed once, with its key. */
export interface PlannedNumber {
  readonly column: string;
  readonly tests: readonly { readonly key: string; readonly sign: '>=' | '<' | 'missing'; readonly cut?: number }[];
}

export interface TokenPlan {
  readonly combine: TokenRule['combine'];
  readonly text: readonly string[];
  /** The token of a category value is its column's prefix and then the value. */
  readonly categories: readonly {
    readonly column: string;
    readonly prefix: string;
    readonly keyed: readonly KeyedValue[];
  }[];
  readonly numbers: readonly PlannedNumber[];
  readonly classes: readonly PlannedClass[];
  /** The class of a row with no token; undefined when abstaining. */
  readonly fallback: string | undefined;
  /** The least lead in points that gets a prediction; 0 unless abstaining. */
  readonly leastLead: number;
  readonly hasPhrases: boolean;
  readonly hasDigits: boolean;
  /** Each character of `foldFrom` becomes the one at its place in `foldTo`. */
  readonly foldFrom: readonly string[];
  readonly foldTo: readonly string[];
  /** Three characters each: a letter, a mark and what they become. To be replaced in this order. */
  readonly accents: readonly string[];
}

export const TOKEN_LEGEND =
  'A token is a word, two words, #5 for any number of five digits, column=value, or a test of a number.';

export const EACH_TAG =
  'Each tag adds the points of its tokens to its start. A row gets those over 0, joined by semicolons.';

export function planTokens(rule: TokenRule, abstain: boolean): TokenPlan {
  const tokens = rule.classes.flatMap((owner) => owner.tokens);
  const phrases = tokens.flatMap((token) => ('text' in token ? [splitWords(token.text)] : []));
  const hasDigits = tokens.some((token) => 'digits' in token);
  const spelling = phrases.flat().join('') + (hasDigits ? '0123456789' : '');
  const used = new Set(Array.from(spelling, (character) => character.codePointAt(0) as number));
  const accents = compositionsFor(used);
  for (const { letter } of accents) used.add(letter);
  const folds = caseFolds().filter(([, to]) => used.has(to));
  const bestStart = rule.classes.reduce((best, next) => (next.start > best.start ? next : best));
  // Tags are listed in the order in which a prediction names them.
  const order = TAG_SETS.partsOf(tagSetOf(rule.classes.map(({ name }) => name)));
  const classes =
    rule.combine === 'each'
      ? rule.classes.toSorted((a, b) => order.indexOf(a.name) - order.indexOf(b.name))
      : rule.classes;
  const fallback =
    rule.combine === 'each' ? classes.flatMap(({ name, start }) => (start > 0 ? name : [])).join(';') : bestStart.name;
  const categories = rule.categories.map((column) => ({
    column,
    prefix: prefixOf(column),
    keyed: keyedValues(rule).filter((one) => one.column === column),
  }));
  // A row has one value in a column, so listing a value under each of its spellings never counts it twice.
  const otherKeys = new Map(
    categories.flatMap(({ prefix, keyed }) =>
      Array.from(
        otherSpellings(keyed),
        ([value, others]) => [prefix + value, others.map((other) => prefix + other)] as const,
      ),
    ),
  );
  const keysOf = (token: Token): string[] => [keyOf(token), ...(otherKeys.get(keyOf(token)) ?? [])];
  return {
    combine: rule.combine,
    text: rule.text,
    categories,
    numbers: planNumbers(rule),
    classes: classes.map(({ name, start, tokens }) => ({
      name,
      start,
      tokens: tokens.flatMap((token) => keysOf(token).map((key) => ({ key, points: token.points }))),
    })),
    fallback: abstain ? undefined : fallback,
    leastLead: abstain ? Math.min(Math.ceil(rule.abstainBelow ?? 0), Number.MAX_SAFE_INTEGER) : 0,
    hasPhrases: phrases.some((words) => words.length > 1),
    hasDigits,
    foldFrom: folds.map(([from]) => String.fromCodePoint(from)),
    foldTo: folds.map(([, to]) => String.fromCodePoint(to)),
    accents: accents.map(({ letter, mark, composed }) => String.fromCodePoint(letter, mark, composed)),
  };
}

function planNumbers(rule: TokenRule): PlannedNumber[] {
  const tokens: Token[] = rule.classes.flatMap((owner) => owner.tokens);
  const distinct = [...new Map(tokens.filter(isNumberToken).map((token) => [keyOf(token), token]))];
  return numberColumns(rule)
    .map((column) => ({
      column,
      tests: distinct
        .filter(([, token]) => token.column === column)
        .map(([key, token]) => ({ key, sign: comparisonOf(token)[0], cut: comparisonOf(token)[1] })),
    }))
    .filter(({ tests }) => tests.length > 0);
}

/** A class's tokens, grouped by their points, the most first. */
export function keysByPoints({ tokens }: PlannedClass): [points: number, keys: string[]][] {
  const groups = new Map(tokens.map(({ points }): [number, string[]] => [points, []]));
  for (const { key, points } of tokens) groups.get(points)?.push(key);
  return [...groups].sort(([a], [b]) => b - a);
}

/** No word holds `=`, `#` or `:`, only a category's key has a bare `=`, and a column's own `=` is escaped, so two different tokens never share a key. */
function keyOf(token: Token): string {
  if (isNumberToken(token)) {
    const [sign, cut] = comparisonOf(token);
    return `${prefixOf(token.column).slice(0, -1)}: ${sign === 'missing' ? sign : `${sign === '<' ? 'below' : 'at least'} ${cut}`}`;
  }
  if ('digits' in token) return `#${token.digits}`;
  return 'text' in token ? splitWords(token.text).join(' ') : prefixOf(token.column) + categoryValue(token.value);
}

function prefixOf(column: string): string {
  return `${column.replace(/[\\=]/g, '\\$&')}=`;
}

/** The compositions that can make or unmake one of these characters, each after those that make its letter. */
function compositionsFor(characters: ReadonlySet<number>): Composition[] {
  const all = compositions();
  const ordered = new Set<Composition>();
  const addMakersOf = (character: number): void => {
    for (const composition of all.filter(({ composed }) => composed === character)) {
      // i with a dot above is i again.
      if (composition.letter !== character) addMakersOf(composition.letter);
      ordered.add(composition);
    }
  };
  for (const character of new Set(all.map(({ composed }) => composed))) {
    if (characters.has(character)) addMakersOf(character);
  }
  // Left apart, a kana and its mark would each be a word.
  for (const composition of all) {
    const { letter, mark } = composition;
    if (isSolo(String.fromCodePoint(mark)) && (characters.has(letter) || characters.has(mark)))
      ordered.add(composition);
  }
  return [...ordered];
}

/** The pieces of a regular expression for one word, given how the engine escapes a character. */
export function wordPattern(escaped: (code: number) => string): string[] {
  const spelt = (code: number): string => (code < 0x7f ? String.fromCharCode(code) : escaped(code));
  const range = ([first, last]: CodeRange): string =>
    first === last ? spelt(first) : `${spelt(first)}-${spelt(last)}`;
  return ['[', ...WORD_RANGES.map(range), ']+|[', ...SOLO_RANGES.map(range), ']'];
}
