import { counted, quoted, wholeNumber } from '../base/wording.ts';
import type { Dataset } from '../data/dataset/dataset.ts';
import type { Evidence } from '../learn/learner.ts';
import { isNumberToken, type Rule, tokenKey, tokenRule } from '../rule/rule.ts';
import { describeToken } from '../rule/tokens/describe.ts';
import { listingsOf } from '../rule/tokens/edits.ts';
import { TokenMatcher } from '../rule/tokens/token-matcher.ts';

/** Rows enough to judge the commonest of a large table's hints. */
const MOST_GROUPS = 100_000;

/** Warns of each hint or pin that is in the rule, and yet loses to other tokens on most of the rows that hold it. */
export function overruledHints(
  rule: Rule,
  { pool }: Dataset,
  { hints = [], pins = [] }: Evidence,
  classOf: (row: number) => string | undefined,
): string[] {
  if (pool.kind !== 'tokens' || hints.length + pins.length === 0) return [];
  const listed = new Set(listingsOf(rule).map(({ key, label }) => JSON.stringify([key, label])));
  // A threshold is one step of a staircase, and need not win on its own.
  const typed = hints.filter(({ isImplied }) => !isImplied);
  const wishes = [...typed, ...pins.filter(({ token, points }) => points > 0 && !isNumberToken(token))].filter(
    ({ token, label }) => listed.delete(JSON.stringify([tokenKey(token), label])),
  );
  const tokens = wishes.map(({ token }) => ({ ...token, points: 1 }));
  const matcher = new TokenMatcher(tokenRule(pool.input, 'sum', [{ name: '', start: 0, tokens }]), pool.vocabulary);
  const tallies = wishes.map(() => ({ holding: 0, overruled: 0 }));
  for (let group = 0; group < Math.min(pool.groupCount, MOST_GROUPS); group++) {
    matcher.match(pool.termsOf(group), pool.numbersOf(group));
    for (const at of matcher.matched.view()) {
      tallies[at].holding += pool.sizeOf(group);
      if (classOf(pool.rowsOf(group)[0]) !== wishes[at].label) tallies[at].overruled += pool.sizeOf(group);
    }
  }
  return wishes.flatMap(({ token, label = '' }, at) => {
    const { holding, overruled } = tallies[at];
    if (holding === 0 && pool.groupCount <= MOST_GROUPS && !('points' in wishes[at]))
      return `No row holds the hint ${describeToken(token)}. Check its spelling.`;
    if (2 * overruled <= holding) return [];
    return `${describeToken(token)} was given to ${quoted(label)}, but the rule gives another class to ${wholeNumber(overruled)} of ${counted(holding, 'row')} that hold it. To insist, pin it in the rule with more points.`;
  });
}
