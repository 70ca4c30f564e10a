// What a person adds to a rule by hand, and how it is carried into the next one.

import { categoryValue } from '../cells.ts';
import { hashOfRule } from '../kinds.ts';
import {
  isNumberToken,
  type Model,
  numberColumns,
  type Rule,
  type ScoredToken,
  type TermToken,
  type Token,
  type TokenInput,
  type TokenRule,
  tokenKey,
} from '../rule.ts';
import { personalFields } from '../schema.ts';
import { joinWords, splitWords } from '../tokeniser.ts';

/** A token whose class and points a person has fixed. */
export interface Pin {
  /** Spelt as a learner would spell it. */
  readonly token: Token;
  readonly label: string;
  readonly points: number;
}

/** What a person said about a token. */
export interface Hint {
  /** Spelt as a rule would spell it. The pool need not hold it. */
  readonly token: TermToken;
  /** The class that it speaks for; undefined if it is banned from the rule. */
  readonly label: string | undefined;
  /** Set if nobody typed the token, since it came with a group of rows that was named. No warning speaks of it. */
  readonly isImplied?: boolean;
}

/** The token alone, spelt as a learner would spell it. */
export function bareToken({ points, pinned, note, ...token }: ScoredToken): Token {
  if ('value' in token && token.value !== undefined) return { column: token.column, value: categoryValue(token.value) };
  return 'text' in token ? { text: splitWords(token.text).reduce(joinWords) } : token;
}

export function listingsOf(rule: Rule | undefined): { label: string; scored: ScoredToken; key: string }[] {
  return (rule === undefined || rule.kind === 'cutoff' ? [] : rule.classes).flatMap(({ name, tokens }) =>
    tokens.map((scored) => ({ label: name, scored, key: tokenKey(bareToken(scored)) })),
  );
}

function withTokens(rule: Rule, change: (tokens: readonly ScoredToken[]) => ScoredToken[]): Rule {
  if (rule.kind === 'cutoff') return rule;
  return { ...rule, classes: rule.classes.map((one) => ({ ...one, tokens: change(one.tokens) })) } as Rule;
}

export function pinsOf(rule: Rule | undefined): Pin[] {
  return listingsOf(rule).flatMap(({ label, scored }) =>
    scored.pinned ? [{ token: bareToken(scored), label, points: scored.points }] : [],
  );
}

export function canRead(input: TokenInput, token: Token): boolean {
  if (isNumberToken(token)) return numberColumns(input).includes(token.column);
  return 'column' in token ? input.categories.includes(token.column) : input.text.length > 0;
}

/** The pins lead their classes, and no other class lists their tokens. A class that only a pin names comes last. */
export function withPins<Of extends TokenRule | Model>(rule: Of, pins: readonly Pin[]): Of {
  if (pins.length === 0) return rule;
  const keys = new Set(pins.map(({ token }) => tokenKey(token)));
  const names = new Set([...rule.classes.map(({ name }) => name), ...pins.map(({ label }) => label)]);
  const classes = Array.from(names, (name, at) => {
    const { start = 0, tokens = [] } = rule.classes[at] ?? {};
    const own = pins
      .filter(({ label }) => label === name)
      .map(({ token, points }) => ({ ...token, points, pinned: true }));
    return {
      ...rule.classes[at],
      name,
      start,
      tokens: [...own, ...tokens.filter((token) => !keys.has(tokenKey(token)))],
    };
  });
  return { ...rule, classes };
}

/** What a person has asked of the next rule. */
export interface Constraints {
  readonly hints: readonly Hint[];
  readonly pins: readonly Pin[];
  readonly maxTokens?: number;
}

/** Whether a rule is within the limit, and lists each hint and pin and no banned token. */
export function obeys(rule: Rule, { hints, pins, maxTokens = Infinity }: Constraints): boolean {
  // A model lists no token but its pins, so nothing shows whether it heeded a hint.
  if (rule.kind === 'model' && hints.length > 0) return false;
  const listings = listingsOf(rule);
  const isFollowed = ({ token, label, points }: Partial<Pin> & Pick<Pin, 'token'>): boolean => {
    const owners = listings.filter(({ key }) => key === tokenKey(token));
    if (label === undefined) return owners.length === 0;
    return owners.some((owner) => owner.label === label && (points ?? owner.scored.points) === owner.scored.points);
  };
  return listings.length <= maxTokens && [...hints, ...pins].every(isFollowed);
}

/** The same predictions, with exactly these tokens marked as pinned. */
export function withPinMarks(rule: Rule, pins: readonly Pin[]): Rule {
  const keys = new Set(pins.map(({ token }) => tokenKey(token)));
  const marked = ({ pinned, ...token }: ScoredToken): ScoredToken =>
    keys.has(tokenKey(token)) ? { ...token, pinned: true } : token;
  return withTokens(rule, (tokens) => tokens.map(marked));
}

/** The rule with the earlier one's own fields, and its notes on the tokens that are still there. */
export function withNotes(rule: Rule, earlier: Rule | undefined): Rule {
  if (earlier === undefined) return rule;
  const own = Object.fromEntries(personalFields(earlier));
  const noted = { ...{ format: rule.format, kind: rule.kind }, ...own, ...rule } as Rule;
  const notes = new Map(
    listingsOf(earlier).flatMap(({ key, scored: { note } }) => (note === undefined ? [] : [[key, note]])),
  );
  const annotated = (token: ScoredToken): ScoredToken =>
    notes.has(tokenKey(token)) ? { ...token, note: notes.get(tokenKey(token)) } : token;
  return withTokens(noted, (tokens) => tokens.map(annotated));
}

/** Whether saving `next` over `present` might lose something that a person wrote. Where that cannot be told, it might. */
export function mightLoseEdits(present: Rule, next: Rule, wasRead: boolean = false): boolean {
  // A run starts from the pins of the rule that it read, so what it lacks of those was changed on purpose.
  const hasJournalledEdits = wasRead && (next.journalEdits ?? 0) > (present.journalEdits ?? 0);
  const [before, after] = [present, next].map(listingsOf);
  const isLost = ({ key, label, scored }: (typeof before)[number]): boolean =>
    (scored.note !== undefined && !after.some((other) => other.key === key && other.scored.note === scored.note)) ||
    (scored.pinned === true &&
      !hasJournalledEdits &&
      !after.some((other) => other.key === key && other.label === label && other.scored.points === scored.points));
  const isChanged = ([field, value]: [string, unknown]): boolean =>
    JSON.stringify(value) !== JSON.stringify(Reflect.get(next, field));
  if (before.some(isLost) || personalFields(present).some(isChanged)) return true;
  const unpinned = withTokens(present, (tokens) => tokens.filter(({ pinned }) => !pinned));
  const untouched = [present.tableProfile?.ruleHash, hashOfRule(next)];
  return !untouched.includes(hashOfRule(present)) && !untouched.includes(hashOfRule(unpinned));
}
