import { headerKey } from '../dataset/find-column.ts';
import { describeToken } from '../rule/describe.ts';
import { InputError } from '../rule/input-error.ts';
import { createPredictor, type Predictor } from '../rule/predictor.ts';
import { inputColumns, inputOf, numberColumns, type Rule } from '../rule/rule.ts';
import { quoted } from '../rule/wording.ts';
import { type DecimalMark, NumberColumns } from './decimal-mark.ts';
import { predictingAhead, type ReadyBatch } from './predictor-thread.ts';
import { positionOf, type Table, visitRows } from './table.ts';
import { type AddedColumn, type OutputFormat, tableWriter } from './write-table.ts';

export interface ApplyOptions {
  /** The name of the new column. */
  readonly column: string;
  readonly explain?: boolean;
  readonly abstain?: boolean;
  readonly overwrite?: boolean;
  readonly decimal?: DecimalMark;
  readonly header?: boolean;
}

export interface Tally {
  rows: number;
  uncovered: number;
  readonly classes: Map<string, number>;
}

function addedColumns({ name: file, columns }: Table, { column, explain, overwrite }: ApplyOptions): AddedColumn[] {
  let next = columns.length;
  return (explain ? [column, `${column}_reason`] : [column]).map((name) => {
    const taken = columns.findIndex((other) => headerKey(other) === headerKey(name));
    if (taken < 0) return { name, position: next++ };
    if (overwrite) return { name, position: taken };
    throw new InputError(
      `${file} already has a column ${quoted(columns[taken])}. Name the new one with \`column\`, or replace it with \`overwrite\`.`,
    );
  });
}

/** The table with its predictions, piece by piece. Counts what it wrote in `tally`. */
export async function* predictedText(
  rule: Rule,
  table: Table,
  format: OutputFormat,
  options: ApplyOptions,
  tally: Tally,
): AsyncGenerator<string> {
  const positions = inputColumns(inputOf(rule)).map((column) => positionOf(table, column));
  const writer = tableWriter(format, table.columns, addedColumns(table, options));
  const own = createPredictor(rule);
  const firstNumber = positions.length - numberColumns(inputOf(rule)).length;
  // A cell that is no number must be reported with its line, which only this thread knows.
  const batches =
    rule.kind === 'tokens' && !options.explain && firstNumber === positions.length
      ? predictingAhead(rule, table.batches, positions)
      : predictingHere(own, table);
  const numbers = new NumberColumns(table, positions.slice(firstNumber), options.decimal);
  const inputs = positions.map(() => '');
  const added: (string | undefined)[] = [];
  let text = options.header === false ? '' : writer.header;
  for await (const { batch, predictor } of batches) {
    const jsonOf = format === 'jsonl' ? batch.jsonOf : undefined;
    numbers.study(batch.rows);
    visitRows(table, batch, (cells, index) => {
      for (let at = 0; at < positions.length; at++)
        inputs[at] = at < firstNumber ? cells[positions[at]] : numbers.plain(cells, at - firstNumber);
      const predicted = predictor.predict(inputs);
      const isCovered = predictor.covered();
      const prediction = options.abstain && !isCovered ? undefined : predicted;
      tally.rows++;
      if (!isCovered) tally.uncovered++;
      if (prediction !== undefined) tally.classes.set(prediction, (tally.classes.get(prediction) ?? 0) + 1);
      added[0] = prediction;
      if (options.explain) added[1] = explanation(rule, own, prediction);
      text += writer.line(cells, added, jsonOf?.(index));
    });
    yield text;
    text = '';
  }
}

async function* predictingHere(predictor: Predictor, { batches }: Table): AsyncGenerator<ReadyBatch> {
  for await (const batch of batches) yield { batch, predictor };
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
