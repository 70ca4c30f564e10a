import { InputError } from '../../base/messages.ts';
import { quoted } from '../../base/wording.ts';
import { categoryValue } from '../cells.ts';
import { inputColumns, isNumberToken, numberColumns, type Token, type TokenRule } from '../rule.ts';
import { splitWords } from '../tokeniser.ts';
import { describeToken } from './describe.ts';

export function checkTokenRule(rule: TokenRule): void {
  if (inputColumns(rule).length === 0)
    throw new InputError(`The rule names no column in "text", "categories" or "numbers". Add one.`);
  if (rule.abstainBelow !== undefined && (rule.combine !== 'sum' || rule.classes.length < 2))
    throw new InputError(
      '"abstainBelow" is a lead in summed points over another class, which this rule lacks. Remove it.',
    );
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
