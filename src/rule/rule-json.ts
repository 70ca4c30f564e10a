import { categoryValue } from './cells.ts';
import { describeToken } from './describe.ts';
import { InputError } from './input-error.ts';
import type { Rule, Token, TokenRule } from './rule.ts';
import { formatFor, inputColumns, isNumberToken, numberColumns } from './rule.ts';
import { ruleSchema } from './schema.ts';
import { splitWords } from './tokeniser.ts';
import { checkFormat, validate } from './validate.ts';
import { printable, quoted } from './wording.ts';

const REMEDY = 'Correct the rule, or learn it again.';

/** Checks a rule, given as JSON text or as parsed JSON. Throws an InputError that names what is wrong. */
export function parseRule(json: unknown): Rule {
  const value = typeof json === 'string' ? parseJson(json) : json;
  checkFormat(value, 'rule');
  const rule: Rule = validate(ruleSchema, value, REMEDY);
  if (rule.kind === 'tokens') checkTokenRule(rule);
  if (rule.abstainBelow === undefined) return rule;
  if (rule.format < 2) throw new InputError('A rule with "abstainBelow" has format 2. Change its "format".');
  if (rule.kind === 'tokens' && (rule.combine !== 'sum' || rule.classes.length < 2))
    throw new InputError(
      '"abstainBelow" is a lead in summed points over another class, which this rule lacks. Remove it.',
    );
  return rule;
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new InputError(`The rule is not valid JSON (${printable((error as Error).message)}). ${REMEDY}`);
  }
}

function checkTokenRule(rule: TokenRule): void {
  if (inputColumns(rule).length === 0)
    throw new InputError(`The rule names no column in "text", "categories" or "numbers". ${REMEDY}`);
  if (rule.format < formatFor(rule)) throw new InputError('A rule with "numbers" has format 2. Change its "format".');
  refuseRepeats(
    [...rule.categories, ...numberColumns(rule)],
    (column) => `The column ${quoted(column)} is listed twice.`,
  );
  refuseRepeats(
    rule.classes.map(({ name }) => name),
    (name) => `The class ${quoted(name)} is listed twice.`,
  );
  for (const { name, tokens } of rule.classes) {
    refuseRepeats(
      tokens.map((token) => checkedKey(token, rule)),
      (key) => `The class ${quoted(name)} lists the token ${quoted(key)} twice.`,
    );
  }
}

/** Equal for tokens that match the same rows. Refuses a token that could never match. */
function checkedKey(token: Token, rule: TokenRule): string {
  if (isNumberToken(token)) {
    if (numberColumns(rule).includes(token.column)) return describeToken(token);
    throw new InputError(`A token reads the number column ${quoted(token.column)}. Add that column to "numbers".`);
  }
  if ('column' in token) {
    if (!rule.categories.includes(token.column)) {
      throw new InputError(`A token reads the column ${quoted(token.column)}. Add that column to "categories".`);
    }
    const value = categoryValue(token.value);
    if (value === '') throw new InputError(`A token of ${quoted(token.column)} is blank and never matches. Remove it.`);
    return `${JSON.stringify(token.column)}=${value}`;
  }
  if (rule.text.length === 0) throw new InputError('The rule lists words, but no column. Add one to "text".');
  if ('digits' in token) return '#'.repeat(token.digits);
  const words = splitWords(token.text);
  if (words.length === 1 || words.length === 2) return words.join(' ');
  throw new InputError(`The token ${quoted(token.text)} has ${words.length} words. Make it one word, or two.`);
}

function refuseRepeats(keys: readonly string[], describe: (key: string) => string): void {
  const seen = new Set<string>();
  for (const key of keys) {
    if (seen.has(key)) throw new InputError(`${describe(key)} Keep one of the two.`);
    seen.add(key);
  }
}

/** The rule as JSON with one token a line, so that it reads and diffs well. Its profile is for no reader, and takes one line. */
export function formatRule(rule: Rule): string {
  return `${layOut(rule, '', true)}\n`;
}

function layOut(value: unknown, indent: string, spread: boolean = false): string {
  if (typeof value !== 'object' || value === null) return JSON.stringify(value);
  const fields = Object.entries(value).filter(([, field]) => field !== undefined);
  const [open, close, gap] = Array.isArray(value) ? ['[', ']', ''] : ['{', '}', ' '];
  const parts = fields.map(
    ([key, field]) =>
      (Array.isArray(value) ? '' : `${JSON.stringify(key)}: `) +
      (spread && key === 'tableProfile' ? JSON.stringify(field) : layOut(field, `${indent}  `)),
  );
  if (!spread && fields.every(([, field]) => typeof field !== 'object')) {
    return `${open}${gap}${parts.join(', ')}${gap}${close}`;
  }
  return `${open}\n${parts.map((part) => `${indent}  ${part}`).join(',\n')}\n${indent}${close}`;
}
