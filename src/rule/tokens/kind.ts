import { counted, printable } from '../../base/wording.ts';
import type { RuleKind, Scorer } from '../kind.ts';
import { type Model, type ScoredToken, type TokenRule, tokenInput } from '../rule.ts';
import type { Vocabulary } from '../vocabulary.ts';
import { checkTokenRule } from './check.ts';
import { describeToken, describeTokenRule } from './describe.ts';
import { TokenMatcher } from './token-matcher.ts';

const SUMMARY_TOKENS = 8;

/** The operations that need only the columns and the classes, which a model has too. */
export const ON_CLASSES = {
  input: tokenInput,
  classes: ({ classes }: TokenRule | Model): string[] => classes.map(({ name }) => name),
  withClassNames<Of extends TokenRule | Model>(rule: Of, nameOf: (name: string) => string): Of {
    return { ...rule, classes: rule.classes.map((one) => ({ ...one, name: nameOf(one.name) })) };
  },
  withoutClass<Of extends TokenRule | Model>(rule: Of, name: string): Of {
    return { ...rule, classes: rule.classes.filter((one) => one.name !== name) };
  },
  withOperatingPoint<Of extends TokenRule | Model>(rule: Of, positive: string | undefined, point: number): Of {
    const starts = rule.classes.map(({ name, start }) => (name === positive ? point : start));
    const least = Math.min(...starts);
    return { ...rule, classes: rule.classes.map((one, at) => ({ ...one, start: starts[at] - least })) };
  },
  describeBand: ({ abstainBelow = 0 }) => `a row whose class leads by under ${counted(abstainBelow, 'point')}`,
  evidence: { noun: 'token', verb: 'matched' },
};

export const TOKEN_KIND: RuleKind<TokenRule> = {
  ...ON_CLASSES,
  noun: 'rule',
  decisiveValues: ({ tokeniser, text, categories, combine, classes, numbers }) => [
    tokeniser,
    text,
    categories,
    combine,
    classes.map(({ name, start, tokens }) => [
      name,
      start,
      tokens.map(({ pinned, note, ...token }) => JSON.stringify(Object.entries(token).sort())).sort(),
    ]),
    ...(numbers?.length ? [numbers] : []),
  ],
  check: checkTokenRule,
  scorer,
  describe: describeTokenRule,
  summarise({ classes }, coverage, room) {
    const lines = classes.slice(0, classes.length > room ? room - 1 : room).map(({ name, tokens }, at) => {
      const leading = tokens.slice(0, SUMMARY_TOKENS).map(describeToken);
      return printable(
        `  ${name} (${counted(coverage.classes[at]?.rows ?? 0, 'row')}): ${leading.join(', ') || '(no tokens)'}`,
      );
    });
    const others = classes.length - lines.length;
    return others > 0 ? [...lines, `  and ${counted(others, 'more class', 'more classes')}`] : lines;
  },
  settings: ({ text, categories, numbers, combine, classes }) => [
    ['text', text],
    ['categories', categories],
    ['numbers', numbers],
    ['combine', combine],
    ['classes, in the order that breaks ties', classes.map(({ name }) => name)],
    ...classes.map(({ name, start }): [string, unknown] => [`start of ${name}`, start]),
  ],
};

function scorer(rule: TokenRule, vocabulary: Vocabulary): Scorer {
  const matcher = new TokenMatcher(rule, vocabulary);
  const { abstainBelow = 0 } = rule;
  let winner = 0;
  function reasons(place: number = winner): ScoredToken[] {
    const tokens = Array.from(matcher.matched.view(), (listing) => matcher.listings[listing])
      .filter(({ owner }) => owner === place)
      .map(({ token }) => token)
      .sort((a, b) => b.points - a.points);
    return rule.combine === 'strongest' ? tokens.slice(0, 1) : tokens;
  }
  const withPoints = (token: ScoredToken): string => `${describeToken(token)} (${token.points})`;
  return {
    score(terms, numbers, termCount) {
      winner = matcher.match(terms, numbers, termCount);
      return winner;
    },
    isCovered: () => matcher.matched.length > 0,
    isInBand: () => abstainBelow > 0 && matcher.margin() < abstainBelow,
    margin: () => matcher.margin(),
    totals: matcher.totals,
    matched: matcher.matched,
    reasons,
    explanation: () => reasons().map(withPoints).join('; ') || 'head start',
  };
}
