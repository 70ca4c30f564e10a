import { InputError } from '../../base/messages.ts';
import { quoted } from '../../base/wording.ts';
import { bandEdges, floatEdges } from '../cutoff/band.ts';
import { classesOf, inputOf } from '../kinds.ts';
import { type CutoffRule, inputColumns, type TokenRule } from '../rule.ts';
import { code, KEPT_LINE_END } from './layout.ts';
import { FLOAT_EDGE } from './score-text.ts';
import { type Dialect, selectAdding } from './sql-dialect.ts';
import { double, numberIn } from './sql-numbers.ts';
import { planTokens } from './token-plan.ts';

interface QueryOptions {
  readonly table: string;
  readonly column: string;
  readonly abstain: boolean;
}

/** With no final semicolon, so that it can stand inside another statement. */
export function sqlQuery(sql: Dialect, rule: CutoffRule | TokenRule, options: QueryOptions): string {
  checkText(rule, options);
  return queryOf(sql, rule, options).replaceAll(KEPT_LINE_END, '\n');
}

function queryOf(sql: Dialect, rule: CutoffRule | TokenRule, { table, column, abstain }: QueryOptions): string {
  const plan = rule.kind === 'tokens' ? planTokens(rule, abstain) : undefined;
  const fallback = plan?.fallback === undefined ? `CAST(NULL AS ${sql.textType})` : sql.string(plan.fallback);
  const target = { table: sql.name(...table.split('.')), column: sql.name(column), fallback };
  if (rule.kind === 'cutoff')
    return selectAdding(abstain && rule.abstainBelow ? classOutsideBand(sql, rule) : classOfScore(sql, rule), target);
  const hasTokens = plan?.classes.some(({ tokens }) => tokens.length > 0);
  return plan && hasTokens ? sql.tokenQuery(plan, target) : selectAdding(fallback, target);
}

function checkText(rule: CutoffRule | TokenRule, { table, column }: QueryOptions): void {
  const tokens = rule.kind === 'tokens' ? rule.classes.flatMap((owner) => owner.tokens) : [];
  const values = tokens.flatMap((token) => ('value' in token ? (token.value ?? []) : []));
  const texts = [table, column, ...inputColumns(inputOf(rule)), ...classesOf(rule), ...values];
  const unfit = texts.find((text) => text.includes('\0') || /\p{Cs}/u.test(text));
  if (unfit === undefined) return;
  throw new InputError(`${quoted(unfit)} holds a NUL or half a character, which a query cannot. Rename or remove it.`);
}

function scoreOf(sql: Dialect, rule: CutoffRule): string {
  const score = numberIn(sql, sql.name('source', rule.column));
  const cases = floatEdges(rule).map(
    ([float, edge]) => `WHEN ${double(sql, `'${float}'`)} THEN ${double(sql, `'${edge}'`)}`,
  );
  if (cases.length === 0) return score;
  return sql.bind(
    'stored',
    score,
    code`
CASE stored
  -- ${FLOAT_EDGE}
  ${cases.join('\n')}
  ELSE stored
END`,
  );
}

function classOfScore(sql: Dialect, rule: CutoffRule): string {
  return code`
CASE
  ${scoreOf(sql, rule)} >= ${double(sql, `'${rule.cutoff}'`)}
  WHEN TRUE THEN ${sql.string(rule.above)}
  WHEN FALSE THEN ${sql.string(rule.below)}
END`;
}

function classOutsideBand(sql: Dialect, rule: CutoffRule): string {
  const [low, high] = bandEdges(rule).map((edge) => double(sql, `'${edge}'`));
  const cases = code`
CASE
  WHEN number > ${low} AND number < ${high} THEN NULL
  WHEN number >= ${double(sql, `'${rule.cutoff}'`)} THEN ${sql.string(rule.above)}
  WHEN number IS NOT NULL THEN ${sql.string(rule.below)}
END`;
  return sql.bind('number', scoreOf(sql, rule), cases);
}
