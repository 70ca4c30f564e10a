import type { Certificate } from './certificate.ts';

/** One row of a table: cells by column name. Cells may be text, numbers, booleans or null. */
export type Row = Readonly<Record<string, unknown>>;

/** A few hashes of the rows that a rule was learned on, so that they are never mistaken for a fresh sample. */
export interface Sketch {
  /** Eight hex digits for each of some inputs that occurred once. */
  readonly once: string;
  /** How likely a fresh row is to equal a given one of those. */
  readonly recurrence: number;
  /** The same for inputs that were repeated, each hashed with its count. */
  readonly repeated: string;
  /** The inputs' hashes of other tables whose audits taught the rule, with spaces between. */
  readonly tables?: string;
}

/** What a rule may hold beside its predictions. */
interface Provenance {
  /** The classes as they were declared, if some would otherwise pass for spellings of one. */
  readonly declaredClasses?: readonly string[];
  /** A hash of all the inputs that it was learned on. */
  readonly learnedOn?: string;
  readonly seen?: Sketch;
  readonly certificate?: Certificate;
}

/** A score at or over `cutoff` gets the class `above`, a lower one `below`. The two are equal in a constant rule. */
export interface CutoffRule extends Provenance {
  readonly format: 1;
  readonly kind: 'cutoff';
  readonly column: string;
  readonly cutoff: number;
  readonly above: string;
  readonly below: string;
}

/** A word or two-word phrase, any number of so many digits, or a value of a category column. */
export type Token =
  { readonly text: string } | { readonly digits: number } | { readonly column: string; readonly value: string };

export type ScoredToken = Token & { readonly points: number };

export interface RuleClass {
  readonly name: string;
  /** The points that the class has before any token counts. */
  readonly start: number;
  readonly tokens: readonly ScoredToken[];
}

export interface TokenRule extends Provenance {
  readonly format: 1;
  readonly kind: 'tokens';
  readonly tokeniser: 1;
  readonly text: readonly string[];
  readonly categories: readonly string[];
  /** `sum`: the class with the most points wins. `strongest`: the one token with the most points decides. */
  readonly combine: 'sum' | 'strongest';
  /** Ties go to the class listed first. */
  readonly classes: readonly RuleClass[];
}

export type Rule = CutoffRule | TokenRule;

export type TokenInput = Pick<TokenRule, 'text' | 'categories'>;

/** The columns that a rule reads. */
export type Input = { readonly score: string } | TokenInput;

export function inputOf(rule: Rule): Input {
  return rule.kind === 'cutoff' ? { score: rule.column } : { text: rule.text, categories: rule.categories };
}

/** Input cells are always passed in this order. */
export function inputColumns(input: Input): string[] {
  return 'score' in input ? [input.score] : [...input.text, ...input.categories];
}

export function classesOf(rule: Rule): string[] {
  return rule.kind === 'cutoff' ? [...new Set([rule.above, rule.below])] : rule.classes.map(({ name }) => name);
}

export function cutoffRule(column: string, cutoff: number, above: string, below: string): CutoffRule {
  return { format: 1, kind: 'cutoff', column, cutoff, above, below };
}

export function tokenRule(input: TokenInput, combine: TokenRule['combine'], classes: readonly RuleClass[]): TokenRule {
  return { format: 1, kind: 'tokens', tokeniser: 1, text: input.text, categories: input.categories, combine, classes };
}

/** Equal for tokens that are spelt alike. */
export function tokenKey(token: Token): string {
  return JSON.stringify('column' in token ? [token.column, token.value] : 'text' in token ? token.text : token.digits);
}
