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

/** The share of the rows whose value is at most each edge. */
export type Spread = readonly (readonly [edge: number, share: number])[];

/** What the table that a rule was learned on looked like. It holds no row's text. */
export interface TableProfile {
  /** The rows that the shares are of. */
  readonly rows: number;
  /** Of the rule as it was learned, which `classes`, `uncovered` and `margins` describe. */
  readonly ruleHash: string;
  readonly classes: readonly (readonly [name: string, share: number])[];
  readonly uncovered: number;
  readonly margins: Spread;
  readonly columns: readonly { readonly name: string; readonly blank: number; readonly spread?: Spread }[];
  /** For each of the commonest words and values: eight hex digits of its hash, and two for its share. */
  readonly words: string;
  /** The most that any other has. */
  readonly rarest: number;
}

/** What a rule may hold beside its predictions. */
interface Provenance {
  /** The classes as they were declared, if some would otherwise pass for spellings of one. */
  readonly declaredClasses?: readonly string[];
  /** A hash of all the inputs that it was learned on. */
  readonly learnedOn?: string;
  readonly seen?: Sketch;
  readonly tableProfile?: TableProfile;
  /** How many of its journal's pins and renamings the rule already reflects, if any. */
  readonly journalEdits?: number;
  readonly certificate?: Certificate;
}

/** A score at or over `cutoff` gets the class `above`, a lower one `below`. The two are equal in a constant rule. */
export interface CutoffRule extends Provenance {
  readonly format: 1 | 2;
  readonly kind: 'cutoff';
  readonly column: string;
  readonly cutoff: number;
  readonly above: string;
  readonly below: string;
  /** When abstaining, a score nearer to the cut-off than this gets no prediction. */
  readonly abstainBelow?: number;
}

/** A word or two-word phrase, any number of so many digits, or a value of a category column. */
export type TermToken =
  { readonly text: string } | { readonly digits: number } | { readonly column: string; readonly value: string };

/** A threshold on a number column, or its lack of a number. It has no `value`. */
export type NumberToken = { readonly column: string; readonly value?: undefined } & (
  | { readonly atLeast: number }
  | { readonly below: number }
  | { readonly missing: true }
);

export type Token = TermToken | NumberToken;

export function isNumberToken(token: Token): token is NumberToken {
  return 'atLeast' in token || 'below' in token || 'missing' in token;
}

export type ScoredToken = Token & {
  readonly points: number;
  /** It keeps its class and points when the rule is learned again. */
  readonly pinned?: boolean;
  readonly note?: string;
};

export interface RuleClass {
  readonly name: string;
  /** The points that the class has before any token counts. */
  readonly start: number;
  readonly tokens: readonly ScoredToken[];
}

export interface TokenRule extends Provenance {
  readonly format: 1 | 2 | 5;
  readonly kind: 'tokens';
  readonly tokeniser: 1;
  readonly text: readonly string[];
  readonly categories: readonly string[];
  readonly numbers?: readonly string[];
  /**
   * `sum`: the class with the most points wins. `strongest`: the one token with the most points decides. `each`: the
   * classes are tags, and a row gets every one whose points are over 0.
   */
  readonly combine: 'sum' | 'strongest' | 'each';
  /** Ties go to the class listed first. */
  readonly classes: readonly RuleClass[];
  /** When abstaining, a row whose class leads by fewer points than this gets no prediction. */
  readonly abstainBelow?: number;
}

/** How a number column is standardised, and how much it counts in the distance between two rows. */
export interface NumberScale {
  readonly mean: number;
  readonly spread: number;
  /** An even sample of the column's numbers, ascending. */
  readonly quantiles: readonly number[];
  readonly weight: number;
}

/** What a model reads in a row. Each class has a weight for each of these, in this order, and then for the vector. */
export interface ModelFeatures {
  /** A string is a word or a phrase. */
  readonly tokens: readonly (string | TermToken)[];
  /** The hashes of runs of letters, which stand in for the words that are not among the tokens. */
  readonly pieces: readonly number[];
  /** Set in format 5 if the pieces are those of format 4. */
  readonly letters?: true;
  readonly scales: readonly NumberScale[];
  /** Labelled rows that a row's numbers are compared with, as coordinates, one row after another. */
  readonly centres: readonly number[];
  /** A hash of the other fields, which shows damage. */
  readonly checksum: string;
}

/** Where the vectors come from: an encoder, or a column of the table. */
export interface ModelEncoder {
  readonly name?: string;
  readonly column?: string;
  readonly width: number;
  /** The start of the encoder's vector for a fixed sentence, by which it is known again under any name. */
  readonly probe?: readonly number[];
}

export interface ModelClass extends RuleClass {
  /** The packed weights. The intercept is the last. */
  readonly weights: string;
}

/** A token rule with real weights beside it. Its classes list only the tokens that a person has pinned. */
export interface Model extends Omit<TokenRule, 'format' | 'kind' | 'classes'> {
  /** In format 4 the pieces of words include single letters, and words that hold a digit have pieces too. Format 5 is for tags. */
  readonly format: 3 | 4 | 5;
  readonly kind: 'model';
  readonly encoder?: ModelEncoder;
  readonly classes: readonly ModelClass[];
  readonly features: ModelFeatures;
  /** The log odds that a prediction is right are `offset` plus `slope` times those that its points give. */
  readonly calibration?: { readonly offset: number; readonly slope: number };
}

export type Rule = CutoffRule | TokenRule | Model;

export type TokenInput = Pick<TokenRule, 'text' | 'categories' | 'numbers'>;

/** The columns that a rule reads. */
export type Input = { readonly score: string } | TokenInput;

/** It has no `numbers` field unless that names a column. */
export function tokenInput({ text, categories, numbers = [] }: TokenInput): TokenInput {
  return { text, categories, ...(numbers.length > 0 && { numbers }) };
}

/** The columns by their role. A score is read as a number is. */
export function columnRoles(input: Input): TokenInput {
  return 'score' in input ? { text: [], categories: [], numbers: [input.score] } : input;
}

/** The columns that hold numbers, which come last among the input columns. */
export function numberColumns(input: Input): readonly string[] {
  return columnRoles(input).numbers ?? [];
}

/** Input cells are always passed in this order. */
export function inputColumns(input: Input): string[] {
  const { text, categories, numbers = [] } = columnRoles(input);
  return [...text, ...categories, ...numbers];
}

/** The input of a job that reads only guesses. */
export const NO_INPUT: TokenInput = { text: [], categories: [] };

export const hasColumns = (input: Input): boolean => inputColumns(input).length > 0;

export function cutoffRule(column: string, cutoff: number, above: string, below: string): CutoffRule {
  return { format: 2, kind: 'cutoff', column, cutoff, above, below };
}

export function tokenRule(input: TokenInput, combine: TokenRule['combine'], classes: readonly RuleClass[]): TokenRule {
  return { format: combine === 'each' ? 5 : 2, kind: 'tokens', tokeniser: 1, ...tokenInput(input), combine, classes };
}

/** Equal for tokens that are spelt alike. */
export function tokenKey(token: Token): string {
  if (isNumberToken(token)) return JSON.stringify([token.column, ...comparisonOf(token)]);
  return JSON.stringify('column' in token ? [token.column, token.value] : 'text' in token ? token.text : token.digits);
}

export function comparisonOf(token: NumberToken): [sign: '>=' | '<', cut: number] | [sign: 'missing', cut: undefined] {
  return 'atLeast' in token ? ['>=', token.atLeast] : 'below' in token ? ['<', token.below] : ['missing', undefined];
}

/** `number` is NaN for a blank cell. */
export function holdsNumber(token: NumberToken, number: number): boolean {
  return 'atLeast' in token ? number >= token.atLeast : 'below' in token ? number < token.below : Number.isNaN(number);
}
