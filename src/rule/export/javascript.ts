import { MISSING_SCORES, PADDING } from '../cells.ts';
import { bandEdges, floatEdges } from '../cutoff/band.ts';
import type { CutoffRule, TokenRule } from '../rule.ts';
import { code, commaList, hex, literal, wrapped } from './layout.ts';
import { FLOAT_EDGE } from './score-text.ts';
import {
  EACH_TAG,
  type PlannedClass,
  type PlannedNumber,
  planTokens,
  TOKEN_LEGEND,
  type TokenPlan,
  wordPattern,
} from './token-plan.ts';

const PREDICT = code`
/**
 * @param {Record<string, unknown>} row Cells by column name.
 * @returns {string | null} The row's class.
 */
export function predict(row) {`;

const CELL_TEXT = code`
/**
 * @param {Record<string, unknown>} row
 * @param {string} column
 * @returns {string}
 */
function cellText(row, column) {
  const keyOf = (/** @type {string} */ name) => name.trim().normalize("NFC").replace(/\s+/g, " ").toLowerCase();
  const names = Object.hasOwn(row, column) ? [column] : Object.keys(row).filter((name) => keyOf(name) === keyOf(column));
  if (names.length !== 1) throw new Error("The row has no column " + JSON.stringify(column) + ", or several like it.");
  const cell = row[names[0]];
  if (cell === undefined || cell === null || Number.isNaN(cell)) return "";
  if (cell instanceof Date) return cell.toJSON() ?? "";
  if (typeof cell !== "object") return String(cell);
  return JSON.stringify(cell, (_, value) => (typeof value === "bigint" ? String(value) : value));
}`;

const READ_SCORE = code`
/**
 * @param {string} cell
 * @returns {number | null}
 */
function readScore(cell) {
  const text = cell.trim().toLowerCase();
  if ([${commaList(MISSING_SCORES.map(literal))}].includes(text)) return null;
  if (/^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/.test(text)) return Number(text);
  if (/^[+-]?inf(inity)?$/.test(text)) return text.startsWith("-") ? -Infinity : Infinity;
  throw new Error("The score " + JSON.stringify(cell) + " is not a number in plain form, such as -1234.5.");
}`;

export function javascriptModule(rule: CutoffRule | TokenRule, abstain: boolean): string {
  return `${rule.kind === 'cutoff' ? cutoffCode(rule, abstain) : tokenCode(planTokens(rule, abstain))}\n\n${CELL_TEXT}`;
}

function cutoffCode(rule: CutoffRule, abstain: boolean): string {
  const { column, cutoff, above, below } = rule;
  const [low, high] = bandEdges(rule);
  const orInBand = abstain && low < high ? ` || (score > ${low} && score < ${high})` : '';
  const edges = floatEdges(rule).map(([float, edge]) => `\nif (score === ${float}) score = ${edge}; // ${FLOAT_EDGE}`);
  return code`
${PREDICT}
  ${edges.length > 0 ? 'let' : 'const'} score = readScore(cellText(row, ${literal(column)}));${edges.join('')}
  if (score === null${orInBand}) return null;
  return score >= ${cutoff} ? ${literal(above)} : ${literal(below)};
}

${READ_SCORE}`;
}

function classCode({ name, start, tokens }: PlannedClass): string {
  return code`
{
  name: ${literal(name)},
  start: ${start},
  tokens: new Map([${commaList(tokens.map(({ key, points }) => `[${literal(key)}, ${points}]`))}]),
},`;
}

function numberCode({ column, tests }: PlannedNumber, at: number): string {
  const name = `number${at + 1}`;
  const lines = tests.map(({ key, sign, cut }) => {
    const test = sign === 'missing' ? `${name} === null` : `${name} !== null && ${name} ${sign} ${cut}`;
    return `\nif (${test}) tokens.add(${literal(key)});`;
  });
  return `\nconst ${name} = readScore(cellText(row, ${literal(column)}));${lines.join('')}`;
}

function longString(pieces: readonly string[]): string {
  return wrapped(pieces, '').map(literal).join(' +\n') || '""';
}

function winnerCode(plan: TokenPlan): string {
  const [summary, total] =
    plan.combine === 'sum'
      ? ['Each class adds the points of its tokens to its start', 'points.reduce((sum, next) => sum + next, start)']
      : ['Each class has the points of its strongest token', 'points.reduce((a, b) => Math.max(a, b), -Infinity)'];
  const ifBanded = (lines: string): string => (plan.leastLead > 0 ? lines : '');
  return code`
let covered = false;
let winner = null;
let most = -Infinity;${ifBanded('\nlet second = -Infinity;')}
// ${summary}. The most wins; ties go to the first.
for (const { name, ${plan.combine === 'sum' ? 'start, ' : ''}tokens } of CLASSES) {
  const points = found.flatMap((token) => tokens.get(token) ?? []);
  const total = ${total};
  if (points.length > 0) covered = true;
  ${ifBanded('second = Math.max(second, Math.min(most, total));\n')}if (total > most) [winner, most] = [name, total];
}
${ifBanded(`if (most - second < ${plan.leastLead}) return null;\n`)}return covered ? winner : ${plan.fallback === undefined ? 'null' : literal(plan.fallback)};`;
}

function tagCode({ fallback }: TokenPlan): string {
  const unlessCovered = 'if (!CLASSES.some(({ tokens }) => found.some((token) => tokens.has(token)))) return null;\n';
  return code`
${fallback === undefined ? unlessCovered : ''}// ${EACH_TAG}
return CLASSES.filter(({ start, tokens }) => found.reduce((sum, token) => sum + (tokens.get(token) ?? 0), start) > 0)
  .map(({ name }) => name)
  .join(";");`;
}

function tokenCode(plan: TokenPlan): string {
  const categories = plan.categories.map(({ column, prefix }) => `[${literal(column)}, ${literal(prefix)}]`);
  return code`
// ${TOKEN_LEGEND}
/** @type {{ name: string, start: number, tokens: Map<string, number> }[]} */
const CLASSES = [
  ${plan.classes.map(classCode).join('\n')}
];
/** @type {string[]} */
const TEXT_COLUMNS = [${commaList(plan.text.map(literal))}];
/** @type {[column: string, prefix: string][]} */
const CATEGORY_COLUMNS = [${commaList(categories)}];

${PREDICT}
  const found = [...tokensOf(row)];
  ${plan.combine === 'each' ? tagCode(plan) : winnerCode(plan)}
}

/**
 * @param {Record<string, unknown>} row
 * @returns {Set<string>}
 */
function tokensOf(row) {
  const tokens = new Set();
  for (const column of TEXT_COLUMNS) {
    const words = wordsOf(cellText(row, column));
    words.forEach((word, at) => {
      tokens.add(word);
      if (at > 0) tokens.add(words[at - 1] + " " + word);
      if (/^[0-9]+$/.test(word)) tokens.add("#" + word.length);
    });
  }
  for (const [column, prefix] of CATEGORY_COLUMNS) {
    const value = UNPADDED.exec(cellText(row, column))?.[0] ?? "";
    const isBoolean = /^(True|TRUE|False|FALSE)$/.test(value);
    tokens.add(prefix + (isBoolean ? value.toLowerCase() : value.replace(/^(-?[0-9]+)\.0+$/, "$1")));
  }${plan.numbers.map(numberCode).join('')}
  return tokens;
}
${plan.numbers.length > 0 ? `\n${READ_SCORE}\n` : ''}
// Only the case folds and accents that can matter to the tokens above.
const FOLD_FROM =
  ${longString(plan.foldFrom)};
const FOLD_TO =
  ${longString(plan.foldTo)};
const FOLDS = new Map(Array.from(FOLD_FROM, (character, at) => [character, FOLD_TO[at]]));
const FOLDABLE = new RegExp("[" + FOLD_FROM + "]", "g");
/** @type {string[]} A letter, a mark, and the character that they make. */
const ACCENTS = [${commaList(plan.accents.map(literal))}];
const WORD = new RegExp(
  ${longString(wordPattern((point) => `\\u{${hex(point, 1)}}`))},
  "gu",
);
const UNPADDED = /[^${literal(PADDING).slice(1, -1)}](.*[^${literal(PADDING).slice(1, -1)}])?/s;

/**
 * @param {string} text
 * @returns {string[]}
 */
function wordsOf(text) {
  let folded = text.replace(FOLDABLE, (character) => FOLDS.get(character) ?? character);
  for (const accent of ACCENTS) folded = folded.replaceAll(accent.slice(0, 2), accent.slice(2));
  return folded.match(WORD) ?? [];
}`;
}
