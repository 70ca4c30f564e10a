import { headerKey } from '../interview/find-column.ts';
import { describeToken } from '../rule/describe.ts';
import { InputError } from '../rule/input-error.ts';
import { createPredictor, type Predictor } from '../rule/predictor.ts';
import { inputColumns, inputOf, type Rule } from '../rule/rule.ts';
import { quoted } from '../rule/wording.ts';
import { positionOf, type Table, visitRows } from './table.ts';
import { delimitedLine } from './write-table.ts';

export interface ApplyOptions {
  /** The name of the new column. */
  readonly column: string;
  readonly explain?: boolean;
  readonly abstain?: boolean;
  readonly out?: string;
}

export interface Tally {
  rows: number;
  uncovered: number;
  readonly classes: Map<string, number>;
}

/** The table with its predictions, piece by piece. Counts what it wrote in `tally`. */
export async function* predictedText(
  rule: Rule,
  table: Table,
  options: ApplyOptions,
  tally: Tally,
): AsyncGenerator<string> {
  const positions = inputColumns(inputOf(rule)).map((column) => positionOf(table, column));
  const added = options.explain ? [options.column, `${options.column}_reason`] : [options.column];
  const taken = added.find((name) => table.columns.some((column) => headerKey(column) === headerKey(name)));
  if (taken !== undefined) {
    throw new InputError(`${table.name} already has a column ${quoted(taken)}. Name the new one with --column NAME.`);
  }
  const predictor = createPredictor(rule);
  const lineOf = delimitedLine(/\.tsv$/i.test(options.out ?? '') ? '\t' : ',');
  let text = lineOf([...table.columns, ...added]);
  for await (const batch of table.batches) {
    visitRows(table, batch, (cells) => {
      const predicted = predictor.predict(positions.map((position) => cells[position]));
      const isCovered = predictor.covered();
      const prediction = options.abstain && !isCovered ? undefined : predicted;
      tally.rows++;
      if (!isCovered) tally.uncovered++;
      if (prediction !== undefined) tally.classes.set(prediction, (tally.classes.get(prediction) ?? 0) + 1);
      const reason = options.explain ? [explanation(rule, predictor, prediction)] : [];
      text += lineOf([...cells, prediction ?? '', ...reason]);
    });
    yield text;
    text = '';
  }
}

function explanation(rule: Rule, predictor: Predictor, prediction: string | undefined): string {
  if (!predictor.covered()) return rule.kind === 'cutoff' ? 'no score' : 'no token';
  if (rule.kind === 'cutoff') {
    if (rule.above === rule.below) return 'constant rule';
    return `${rule.column} ${prediction === rule.above ? '>=' : '<'} ${rule.cutoff}`;
  }
  const reasons = predictor.reasons().map((token) => `${describeToken(token)} (${token.points})`);
  return reasons.join('; ') || 'head start';
}
