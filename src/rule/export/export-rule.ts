import { InputError, option } from '../../base/messages.ts';
import { printable, quoted } from '../../base/wording.ts';
import { certificateNote } from '../describe-certificate.ts';
import { abstainsByDefault, inputOf, kindOf } from '../kinds.ts';
import { inputColumns, numberColumns, type Rule } from '../rule.ts';
import { parseRule } from '../rule-json.ts';
import { DUCKDB } from './duckdb.ts';
import { javascriptModule } from './javascript.ts';
import { wrapped } from './layout.ts';
import { POSTGRES } from './postgres.ts';
import { pythonModule } from './python.ts';
import { SPARK } from './spark.ts';
import { sqlQuery } from './sql-query.ts';

const DIALECTS = { duckdb: DUCKDB, postgres: POSTGRES, spark: SPARK };
const LANGUAGES = ['js', 'python', 'duckdb', 'postgres', 'spark'];

export interface ExportOptions {
  /** `js` and `python` give a module with `predict(row)`; the others give one SELECT. */
  readonly to: 'js' | 'python' | 'duckdb' | 'postgres' | 'spark';
  /** The table that a query reads; a dot parts a schema from a table. Default: `data`. */
  readonly table?: string;
  /** The column that a query adds. Default: `prediction`. */
  readonly column?: string;
  /** Give null for a row that holds none of the rule's tokens, or is in its band. Default: true if it was certified doing so. */
  readonly abstain?: boolean;
}

/** The text of a program that predicts as the rule does, and needs nothing from this package. */
export function exportRule(rule: Rule, options: ExportOptions): string {
  const { to, table = 'data', column = 'prediction', abstain = abstainsByDefault(parseRule(rule)) } = options;
  if (!LANGUAGES.includes(to)) {
    throw new InputError(`Cannot export to ${quoted(String(to))}. Choose js, python, duckdb, postgres or spark.`);
  }
  const checked = parseRule(rule);
  if (checked.kind === 'model')
    throw new InputError(
      `A model cannot be exported, but a rule can. Run the command that learned it again with ${option('form', 'rule')}. The journal has the answers, so nothing is asked twice.`,
    );
  if (to === 'js' || to === 'python') {
    if (options.table !== undefined || options.column !== undefined) {
      throw new InputError(`A table and a column are named only for SQL. Leave them out for ${to}.`);
    }
    return to === 'js'
      ? `${header(checked, abstain, '//')}\n\n${javascriptModule(checked, abstain)}\n`
      : `${header(checked, abstain, '#')}\n\n${pythonModule(checked, abstain)}\n`;
  }
  checkNames(checked, table, column);
  return `${header(checked, abstain, '--')}\n${sqlQuery(DIALECTS[to], checked, { table, column, abstain })}\n`;
}

function checkNames(rule: Rule, table: string, column: string): void {
  if (table.split('.').includes('')) {
    throw new InputError(`${quoted(table)} is not a table's name. Write it as TABLE or SCHEMA.TABLE.`);
  }
  if (column === '') throw new InputError(`The new column has no name. Give one with ${option('column')}.`);
  if (inputColumns(inputOf(rule)).some((input) => input.toLowerCase() === column.toLowerCase())) {
    throw new InputError(`The rule reads a column ${quoted(column)}. Name the new one with ${option('column')}.`);
  }
}

/**
 * The note holds user text, so it stands between fixed lines: Python reads an encoding from its first two lines, and
 * Spark carries a comment on past a final backslash. Spark also fills in variables inside comments.
 */
function header(rule: Rule, abstain: boolean, mark: string): string {
  const note =
    certificateNote(rule) ?? 'This rule has no certificate. `fewlabel audit` measures how often it is wrong.';
  const needsAbstain =
    (rule.kind === 'tokens' || rule.abstainBelow) && rule.certificate?.coverage !== undefined && !abstain;
  const lines = [
    'A rule exported by fewlabel. To change it, edit the rule and export it again.',
    '',
    ...wrapped(printable(note).replaceAll('${', '$ {').split(' '), ' '),
    ...(needsAbstain ? ['Its audit left out some rows, which this export labels too: export it to abstain.'] : []),
    '',
    rule.kind === 'cutoff'
      ? 'A row with no score gets no prediction.'
      : `A row with none of the rule's tokens gets ${abstain ? 'no prediction' : rule.combine === 'each' ? 'the tags whose start is over 0' : 'the class with the best start'}.`,
    ...(numberColumns(inputOf(rule)).length > 0
      ? ['A number must be stored as one, or written plainly, as -1234.5. Text such as 1,234.5 or 6% is an error.']
      : []),
    ...(abstain && rule.abstainBelow ? [`Nor does ${kindOf(rule).describeBand(rule)}.`] : []),
  ];
  return lines.map((line) => `${mark} ${line}`.trimEnd()).join('\n');
}
