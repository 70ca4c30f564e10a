import { MISSING_SCORES } from '../cells.ts';
import { code } from './layout.ts';
import { SCORE_PADDING, SCORE_PATTERN } from './score-text.ts';
import { type Dialect, trimmed } from './sql-dialect.ts';
import type { PlannedNumber } from './token-plan.ts';

export function double(sql: Dialect, value: string): string {
  return `CAST(${value} AS ${sql.doubleType})`;
}

/** A cell's number, by way of its text. */
export function parsedNumber(sql: Dialect, cell: string): string {
  const text = trimmed(sql, `lower(CAST(${cell} AS ${sql.textType}))`, SCORE_PADDING);
  const parsed = code`
    CASE
      WHEN cell IS NULL OR cell IN (${MISSING_SCORES.map(sql.string).join(', ')}) THEN NULL
      WHEN ${sql.matches('cell', sql.pattern(`^${SCORE_PATTERN}${sql.endOfText}`))} THEN ${double(sql, 'cell')}
      ELSE ${sql.fail("'This score is not a number in plain form, such as -1234.5: ' || cell")}
    END`;
  return sql.bind('cell', text, parsed);
}

/** Floats are widened, not printed, and NaN is taken out, since every engine sorts it above all numbers. */
export function numberIn(sql: Dialect, cell: string): string {
  return code`
    CASE
      WHEN ${sql.isFloat(cell)} THEN nullif(${double(sql, cell)}, ${double(sql, "'NaN'")})
      ELSE ${parsedNumber(sql, cell)}
    END`;
}

/** An array of the tokens that a cell's number holds, with NULL for the others. */
export function numberTokens(sql: Dialect, { column, tests }: PlannedNumber): string {
  const items = tests.map(({ key, sign, cut }) => {
    const test = sign === 'missing' ? 'IS NULL' : `${sign} ${double(sql, `'${cut}'`)}`;
    return `CASE WHEN number ${test} THEN ${sql.string(key)} END`;
  });
  return sql.bind('number', numberIn(sql, sql.name(sql.row, column)), sql.array(`\n  ${items.join(',\n  ')}\n`));
}
