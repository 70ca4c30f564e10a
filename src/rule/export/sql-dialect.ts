// What differs between the SQL engines, and the expressions that they share.
import { PADDING } from '../cells.ts';
import { isTimeKey, type KeyedValue } from '../value-keys.ts';
import { code, commaList, wrapped } from './layout.ts';
import { type TokenPlan, wordPattern } from './token-plan.ts';

/** Quoted names, and the class of a row with no token. */
export interface Target {
  readonly table: string;
  readonly column: string;
  readonly fallback: string;
}

interface KeyedType {
  /** What a cast calls it. */
  readonly name: string;
  has(cell: string): string;
  /** Set if a cell's text may not give it back. Any other is cast by way of its text, which every type allows. */
  readonly isCastDirectly?: true;
}

export interface Dialect {
  /** What a query for a token rule calls the user's row. */
  readonly row: string;
  readonly textType: string;
  readonly doubleType: string;
  /** Sets aside a column's own collation, which may ignore case or accents. */
  readonly exactCollation: string;
  /** Matches only at the very end of a text. */
  readonly endOfText: string;
  /** A name of one or more parts, as in schema.table. */
  name(...parts: string[]): string;
  string(text: string): string;
  /** A regular expression that holds no quote and no user text. */
  pattern(source: string): string;
  /** A character inside a regular expression. */
  escaped(code: number): string;
  matches(text: string, pattern: string): string;
  /** An array of every match. */
  allMatches(text: string, pattern: string): string;
  /** Removes every match. */
  without(text: string, pattern: string): string;
  array(items: string): string;
  isFloat(cell: string): string;
  /** The types whose cells are compared by value: a float32, a time with no zone, and one with a zone. */
  readonly keyedTypes: Record<'float' | 'timestamp' | 'instant', KeyedType>;
  /** Stops the query, where a double is expected. */
  fail(message: string): string;
  /** The value of `body`, in which `name` stands for `value`, worked out once. */
  bind(name: string, value: string, body: string): string;
  /** Starts `joined` as `folded`, and replaces it by `step` for each `accent` of `accents`. */
  accentLoop(accents: string, step: string): string;
  /** For a rule that has a token. */
  tokenQuery(plan: TokenPlan, target: Target): string;
}

export function selectAdding(prediction: string, { table, column }: Target): string {
  return code`
SELECT
  source.*,
  ${prediction} AS ${column}
FROM ${table} AS source`;
}

export function textCells(sql: Dialect, { text }: TokenPlan): string {
  return text.map((column) => cellText(sql, sql.name(sql.row, column))).join(',\n');
}

/** Engines turn to exponents at different sizes, so a float goes through a decimal wherever one holds all its digits. */
function cellText(sql: Dialect, cell: string): string {
  const text = `CAST(${cell} AS ${sql.textType})`;
  const size = `abs(CAST(${text} AS ${sql.doubleType}))`;
  const decimal = `CAST(CAST(${text} AS DECIMAL(38, 22)) AS ${sql.textType})`;
  return code`
CASE
  WHEN ${cell} IS NULL THEN ''
  WHEN NOT ${sql.isFloat(cell)} THEN ${text}
  WHEN lower(${text}) LIKE '%nan' THEN ''
  WHEN ${size} = 0 THEN '0'
  WHEN ${size} BETWEEN 1e-6 AND 9.9e15
    THEN ${sql.without(decimal, sql.pattern('[.]?0+$'))}
  ELSE ${text}
END${sql.exactCollation}`;
}

export function trimmed(sql: Dialect, text: string, padding: readonly number[]): string {
  const spaces = `[${padding.map(sql.escaped).join('')}]+`;
  return sql.without(text, longPattern(sql, [`^${spaces}`, `|${spaces}${sql.endOfText}`]));
}

export function categoryTokens(sql: Dialect, { categories }: TokenPlan): string[] {
  const padding = Array.from(PADDING, (character) => character.charCodeAt(0));
  const value = code`
CASE
  WHEN cell IN ('True', 'TRUE', 'False', 'FALSE') THEN lower(cell)
  WHEN ${sql.matches('cell', sql.pattern(`^-?[0-9]+[.]0+${sql.endOfText}`))} THEN split_part(cell, '.', 1)
  ELSE cell
END`;
  return categories.map(({ column, prefix, keyed }) => {
    const cell = trimmed(sql, cellText(sql, sql.name(sql.row, column)), padding);
    return `${sql.string(prefix)} || ${ruleSpelling(sql, sql.name(sql.row, column), keyed, sql.bind('cell', cell, value))}`;
  });
}

/** A time or a float32 is compared by its value, since how it is printed depends on the engine and its settings. */
function ruleSpelling(sql: Dialect, cell: string, keyed: readonly KeyedValue[], otherwise: string): string {
  const branches = Object.entries(sql.keyedTypes).flatMap(([type, { name, has, isCastDirectly }]) => {
    const values = new Map(
      keyed.filter(({ key }) => isTimeKey(key) !== (type === 'float')).map(({ key, value }) => [key, value]),
    );
    const cases = Array.from(
      values,
      ([key, value]) => `WHEN CAST('${key}${type === 'instant' ? 'Z' : ''}' AS ${name}) THEN ${sql.string(value)}`,
    );
    return cases.length === 0
      ? []
      : code`
WHEN ${has(cell)} THEN CASE CAST(${isCastDirectly ? cell : `CAST(${cell} AS ${sql.textType})`} AS ${name})
  ${cases.join('\n')}
END`;
  });
  return branches.length === 0
    ? otherwise
    : code`
coalesce(
  CASE
    ${branches.join('\n')}
  END,
  ${otherwise}
)`;
}

function longPattern(sql: Dialect, pieces: readonly string[]): string {
  return wrapped(pieces, '').map(sql.pattern).join('\n  || ');
}

/** An array of the words in the variable `folded`. */
export function wordsIn(sql: Dialect, plan: TokenPlan): string {
  return sql.allMatches(composed(sql, plan), longPattern(sql, wordPattern(sql.escaped)));
}

export function folded(sql: Dialect, text: string, { foldFrom, foldTo }: TokenPlan): string {
  if (foldFrom.length === 0) return text;
  const long = (characters: readonly string[]): string => wrapped(characters, '').map(sql.string).join('\n  || ');
  return code`
translate(
  ${text},
  ${long(foldFrom)},
  ${long(foldTo)}
)`;
}

/** The variable `folded` with its accents joined, by a loop that is skipped for a text with none of their marks. */
function composed(sql: Dialect, { accents }: TokenPlan): string {
  if (accents.length === 0) return 'folded';
  const marks = [...new Set(accents.map((accent) => sql.escaped(accent.charCodeAt(1))))];
  return code`
CASE WHEN ${sql.matches('folded', sql.pattern(`[${marks.join('')}]`))} THEN
  ${sql.accentLoop(commaList(accents.map(sql.string)), 'replace(joined, left(accent, 2), right(accent, 1))')}
ELSE folded END`;
}
