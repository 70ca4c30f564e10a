// Whether a table has moved from a rule's profile by enough to matter. It is an alarm, and no certificate.

import { binomialAtLeast, binomialAtMost } from '../../base/math/binomial.ts';
import { countAtMost } from '../../base/math/order.ts';
import { percent, printable, quoted } from '../../base/wording.ts';
import { hashOfRule } from '../../rule/kinds.ts';
import { isNumberToken, type Rule, type Spread, type TableProfile, type TermToken } from '../../rule/rule.ts';
import { splitWords } from '../../rule/tokeniser.ts';
import { describeToken } from '../../rule/tokens/describe.ts';
import { bareToken, listingsOf } from '../../rule/tokens/edits.ts';
import { type Survey, wordKey, wordShares } from './profile.ts';
import { type Respelling, respellings } from './respellings.ts';

/** A share of the rows that has moved. */
export interface Shift {
  readonly kind: 'blank' | 'number' | 'class' | 'uncovered' | 'margin' | 'word';
  /** The rows that it is about, in words. */
  readonly what: string;
  readonly before: number;
  readonly now: number;
}

export interface ShiftReport {
  readonly shifted: boolean;
  readonly shifts: readonly Shift[];
  /** Words and values that have grown common and that the rule does not list, the commonest first. */
  readonly unknownWords: readonly string[];
  /** Characters that now stand where others did, in several words. */
  readonly respellings: readonly Respelling[];
  /** Set if the rule has changed since it was profiled, so that only the columns and words were compared. */
  readonly isEdited: boolean;
}

/** The least move that matters, as Cohen's h. 0.2 is from 0% to 1%, from 10% to 17%, or from 50% to 60%; 0.12 from 50% to 56%. */
const LEAST_EFFECT = { input: 0.2, prediction: 0.12 };

/** A rule treats the rows that it was fitted to a little differently, most of all in their margins. That allows this much more, for each token per row. */
const FITTING: Partial<Record<Shift['kind'], number>> = { class: 3, uncovered: 3, margin: 5 };

/** The chance of a false alarm that the words may spend, and that all else may. */
const FALSE_ALARMS = { words: 0.04, others: 0.01 };

/** A word also matters once so many of the rows hold it, and so many times more than did. That is how a new class shows. */
const NEW_WORD = { share: 0.01, growth: 2 };

const UNKNOWN_WORDS = 12;

const effectOf = ({ before, now }: Shift): number =>
  2 * Math.abs(Math.asin(Math.sqrt(before)) - Math.asin(Math.sqrt(now)));

/** A share, with the rows that it is of, then and now. */
type Comparison = Shift & { readonly rowsBefore: number; readonly rowsNow: number };

/** The two-sided chance of so uneven a split of the rarer outcome between the two tables. */
function chanceOf({ before, now, rowsBefore, rowsNow }: Comparison): number {
  const isCommon = before + now > 1;
  const [earlier, later] = [
    [before, rowsBefore],
    [now, rowsNow],
  ].map(([share, rows]) => Math.round((isCommon ? 1 - share : share) * rows));
  const share = rowsNow / (rowsBefore + rowsNow);
  return 2 * Math.min(binomialAtMost(later, earlier + later, share), binomialAtLeast(later, earlier + later, share));
}

function matters(shift: Shift, tokensPerRow: number): boolean {
  const { kind, before, now } = shift;
  if (kind === 'word' && now >= Math.max(NEW_WORD.share, NEW_WORD.growth * before)) return true;
  const fitting = FITTING[kind];
  return effectOf(shift) >= (fitting ? LEAST_EFFECT.prediction + fitting * tokensPerRow : LEAST_EFFECT.input);
}

function moved(comparisons: readonly Comparison[], falseAlarms: number, tokensPerRow: number = 0): Comparison[] {
  return comparisons
    .filter(
      (comparison) => matters(comparison, tokensPerRow) && chanceOf(comparison) < falseAlarms / comparisons.length,
    )
    .sort((left, right) => effectOf(right) - effectOf(left));
}

/** A date stamp's words move with the calendar, and mean nothing by it. */
const MONTHS = 'january february march april may june july august september october november december'
  .split(' ')
  .flatMap((name) => [name, name.slice(0, 3)]);

/** `ignore` are words and `column=value` tokens whose moves raise no alarm. */
export function shiftsFrom(profile: TableProfile, rule: Rule, survey: Survey, ignore: readonly string[]): ShiftReport {
  const muted = new Set([...MONTHS, ...ignore.flatMap((text) => (text.includes('=') ? text : splitWords(text)))]);
  const isHeard = ({ token }: { token: TermToken }): boolean =>
    !('text' in token ? splitWords(token.text) : [describeToken(token)]).some((word) => muted.has(word));
  const isEdited = profile.ruleHash !== hashOfRule(rule);
  const comparison = (kind: Shift['kind'], what: string, before: number, count: number): Comparison => ({
    kind,
    what,
    before,
    now: count / survey.rows,
    rowsBefore: profile.rows,
    rowsNow: survey.rows,
  });
  const ofSpread = (
    kind: Shift['kind'],
    name: string,
    spread: Spread,
    numbers: Float64Array,
    share: number,
  ): Comparison[] =>
    (numbers.length > 0 ? spread : []).map(([edge, before]) => ({
      kind,
      what: `${name} is at most ${edge}`,
      before,
      now: countAtMost(numbers, edge) / numbers.length,
      rowsBefore: share * profile.rows,
      rowsNow: numbers.length,
    }));

  const families: Comparison[][] = survey.columns.flatMap(({ name, blank, numbers = new Float64Array() }) => {
    const earlier = profile.columns.find((column) => column.name === name);
    if (earlier === undefined) return [];
    return [
      [comparison('blank', `${quoted(name)} is blank`, earlier.blank, blank)],
      ofSpread('number', quoted(name), earlier.spread ?? [], numbers, 1 - earlier.blank),
    ];
  });
  if (!isEdited) {
    const shares = new Map(profile.classes);
    for (const name of new Set([...shares.keys(), ...survey.classes.keys()]))
      families.push([
        comparison('class', `the rule says ${quoted(name)}`, shares.get(name) ?? 0, survey.classes.get(name) ?? 0),
      ]);
    families.push([comparison('uncovered', 'no token matches', profile.uncovered, survey.uncovered)]);
    families.push(ofSpread('margin', 'the lead in points', profile.margins, survey.margins, 1));
  }
  const found = moved(families.flat(), FALSE_ALARMS.others, listingsOf(rule).length / profile.rows);
  // One line for each column's numbers is enough.
  const worst = found.filter((one) => families.some((family) => found.find((other) => family.includes(other)) === one));

  const shares = wordShares(profile);
  const listed = listingsOf(rule).flatMap(({ scored }): TermToken[] => {
    const token = bareToken(scored);
    return isNumberToken(token) ? [] : [token];
  });
  // A word that has gone can be named only if the rule spells it.
  const words = new Map(
    [...listed.map((token) => ({ token, key: wordKey(token), rows: 0 })), ...survey.words]
      .filter(isHeard)
      .map((word) => [describeToken(word.token), word]),
  );
  const ofWords = Array.from(words, ([name, { key, rows }]) =>
    comparison('word', name, shares.get(key) ?? Math.min(profile.rarest, rows / survey.rows), rows),
  );
  const movedWords = moved(
    ofWords.filter(({ before, now }) => Math.max(before, now) >= NEW_WORD.share),
    FALSE_ALARMS.words,
  );
  const known = new Set(listed.map(describeToken));
  const risen = ofWords.filter(
    (word) =>
      word.now >= NEW_WORD.growth * word.before && !known.has(word.what) && chanceOf(word) < FALSE_ALARMS.others,
  );
  const shifts = [...worst, ...movedWords.map((word) => ({ ...word, what: `the row holds ${word.what}` }))];
  return {
    shifted: shifts.length > 0,
    shifts: shifts.map(({ kind, what, before, now }) => ({ kind, what, before, now })),
    unknownWords: risen
      .sort((left, right) => right.now - left.now)
      .slice(0, UNKNOWN_WORDS)
      .map(({ what }) => what),
    isEdited,
    respellings: respellings(movedWords),
  };
}

export function describeShift({ kind, what, before, now }: Shift): string {
  return printable(`${what}: ${percent(now)} of the rows, from ${kind === 'word' ? 'about ' : ''}${percent(before)}`);
}
