import type { Embed } from '../../api/encoding.ts';
import { LABELLED_BY } from '../../data/dataset/shown-columns.ts';
import type { ShiftWatch } from '../../data/drift/shift-watch.ts';
import { kindOf, schemeOf } from '../../rule/kinds.ts';
import { createPredictor, type Predictor } from '../../rule/predictor.ts';
import type { Rule } from '../../rule/rule.ts';
import { batchVectors } from './batch-vectors.ts';
import { InputCells } from './input-cells.ts';
import type { DecimalMark } from './number-columns.ts';
import { openWriter } from './output/open-writer.ts';
import type { AddedCell, ExtendedBatch, NewColumn, TableWriter, WriteOptions } from './output/writer.ts';
import { predictingAhead } from './predictor-thread.ts';
import { type Table, visitRows } from './table.ts';

interface ApplyOptions extends WriteOptions {
  /** The name of the new column. */
  readonly column: string;
  readonly explain?: boolean;
  readonly margin?: boolean;
  readonly probability?: boolean;
  readonly embed?: Embed;
  readonly abstain?: boolean;
  /** The source's answers, by row, to be written in place of predictions. */
  readonly answers?: ReadonlyMap<number, string>;
  /** What the journal now calls each of the rule's classes. */
  readonly renamed?: ReadonlyMap<string | undefined, string>;
  readonly decimal?: DecimalMark;
}

export interface Tally {
  rows: number;
  uncovered: number;
  /** Covered rows that were left blank as close calls. */
  inBand: number;
  readonly classes: Map<string, number>;
  readonly watch?: ShiftWatch;
}

export function predictedColumns({ column, explain, margin, probability, answers }: ApplyOptions): NewColumn[] {
  return [
    { name: column, type: 'text' },
    explain && { name: `${column}_reason`, type: 'text' },
    margin && { name: 'margin', type: 'double' },
    probability && { name: 'probability', type: 'double' },
    answers && { name: LABELLED_BY, type: 'text' },
  ].filter(Boolean) as NewColumn[];
}

/** The table with its predictions, as the content of a file. It counts what it wrote in `tally`. */
export async function predictedTable(
  rule: Rule,
  table: Table,
  options: ApplyOptions,
  tally: Tally,
): Promise<ReturnType<TableWriter>> {
  const columns = predictedColumns(options);
  const writer = await openWriter(table, columns, options);
  return writer(predictedBatches(rule, table, options, tally, columns.length));
}

async function* predictedBatches(
  rule: Rule,
  table: Table,
  options: ApplyOptions,
  tally: Tally,
  width: number,
): AsyncGenerator<ExtendedBatch> {
  const inputs = new InputCells(rule, table, options.decimal);
  const { explain, margin, probability, answers } = options;
  const [own, scheme] = [createPredictor(rule), schemeOf(rule)];
  const nameNow = (name: string): string => options.renamed?.get(name) ?? name;
  const vectorsOf = await batchVectors(rule, table, options.embed);
  const mayUseThread = !explain && !margin && !probability && !vectorsOf;
  const batches = predictingAhead(rule, own, table.batches, mayUseThread ? inputs : undefined);
  for await (const { batch, predictor } of batches) {
    const added = Array.from({ length: width }, (): AddedCell[] => []);
    const vectors = await vectorsOf?.(batch);
    inputs.study(batch);
    visitRows(table, batch, (_, index) => {
      const inputCells = inputs.of(batch, index);
      const predicted = predictor.predict(inputCells, vectors?.[index]);
      tally.watch?.add(inputCells);
      const isCovered = predictor.isCovered();
      const answer = answers?.get(tally.rows);
      const prediction =
        answer ??
        (options.abstain && predictor.abstains()
          ? undefined
          : options.renamed && predicted
            ? scheme.mapped(predicted, nameNow)
            : predicted);
      tally.rows++;
      if (!isCovered && answer === undefined) tally.uncovered++;
      else if (prediction === undefined) tally.inBand++;
      if (prediction !== undefined) tally.classes.set(prediction, (tally.classes.get(prediction) ?? 0) + 1);
      let at = 0;
      added[at++][index] = prediction && scheme.written(prediction);
      if (explain) added[at++][index] = answer === undefined ? explanation(rule, own, prediction) : 'answered';
      if (margin) added[at++][index] = tidyMargin(own.margin());
      if (probability)
        added[at++][index] =
          answer === undefined && prediction !== undefined ? Number(own.probability?.().toFixed(4)) : undefined;
      if (answers) added[at++][index] = answer === undefined ? 'fewlabel' : 'source';
    });
    yield { batch, added };
  }
}

function explanation(rule: Rule, predictor: Predictor, prediction: string | undefined): string {
  if (!predictor.isCovered()) return `no ${kindOf(rule).evidence.noun}`;
  return prediction === undefined ? 'close call' : predictor.explanation();
}

/** Drops the binary tail of a difference of decimals. */
const tidyMargin = (margin: number | undefined): number | undefined => margin && Number(margin.toPrecision(12));
