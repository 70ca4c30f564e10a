import { checkWholeNumber } from '../api/options.ts';
import { InputError, locating } from '../common/input-error.ts';
import { counted, quoted } from '../common/wording.ts';
import type { DatasetPlan } from '../dataset/dataset.ts';
import { type Dataset, DatasetBuilder } from '../dataset/dataset.ts';
import { headerKey } from '../dataset/find-column.ts';
import { labelInCell } from '../dataset/label-cells.ts';
import type { JournalRecord } from '../journal/record.ts';
import { randomStream } from '../math/random.ts';
import type { Scope } from '../rule/certificate.ts';
import { type Input, inputColumns, numberColumns, type Row } from '../rule/rule.ts';
import { type DecimalMark, NumberColumns } from '../table/decimal-mark.ts';
import { openTable } from '../table/open-table.ts';
import { rowFrom } from '../table/read-rows.ts';
import { sampled } from '../table/sample.ts';
import type { Batch } from '../table/table.ts';
import { distinctNames, positionOf, type ReadOptions, type Table, visitRows } from '../table/table.ts';
import { showProgress, tell } from './output.ts';

export interface LoadFlags extends ReadOptions {
  readonly vectors?: string;
  readonly label?: string;
  readonly answersFrom?: string;
  readonly show?: readonly string[];
  readonly classes?: readonly string[];
  readonly unlabelled?: readonly string[];
  readonly decimal?: DecimalMark;
  readonly sample?: number;
  readonly seed?: number;
}

export interface Purpose {
  readonly journal?: readonly JournalRecord[];
  readonly forQuestions?: boolean;
  /** The scope of the certificate, if there is to be one. */
  readonly claim?: Scope;
  /** Leaves the notes on the file to another reading of it. */
  readonly isQuiet?: boolean;
  /** Sees the table before it is read, and gives a function that sees each batch as the file has it. */
  watch?(table: Table): (batch: Batch) => void;
  readonly vectorSource?: Pick<DatasetPlan, 'encoder' | 'vectorColumn'>;
}

export interface Loaded {
  readonly dataset: Dataset;
  /** What a person or a program is shown of a row. */
  readonly shownColumns: readonly string[];
  rowAt(index: number): Row;
}

const NEVER_SHOWN = ['', 'prediction', 'prediction_reason', 'labelled_by'];

/** Streams a file into a dataset. Columns take the names that the flags gave them, though the header's case may differ. */
export async function loadDataset(
  file: string,
  input: Input,
  flags: LoadFlags,
  purpose: Purpose = {},
): Promise<Loaded> {
  const { label: labelColumn, answersFrom: answerColumn, classes = [], show } = flags;
  const { journal = [], forQuestions = false } = purpose;
  const named = [...inputColumns(input), labelColumn, answerColumn, flags.vectors].filter((name) => name !== undefined);
  const table = withSample(await openTable(file, named, flags), flags, purpose);
  const columns = distinctNames(table.columns);
  for (const name of named) columns[positionOf(table, name)] = name;
  for (const name of inputColumns(input)) {
    const header = table.columns[positionOf(table, name)];
    if (header !== name)
      table.notes.say(
        `Read the column ${quoted(header)} as ${quoted(name)}. An exported rule needs the table's exact spelling.`,
      );
  }
  const twice = named.find((name) => !columns.includes(name));
  if (twice !== undefined)
    throw new InputError(`The column ${quoted(twice)} is named in two ways. Spell it the same each time.`);
  const isShown = (column: string, position: number): boolean =>
    ![labelColumn, answerColumn, flags.vectors].includes(column) &&
    !NEVER_SHOWN.includes(headerKey(table.columns[position]));
  const shownColumns = show?.map((name) => columns[positionOf(table, name)]) ?? columns.filter(isShown);

  const builder = new DatasetBuilder({
    columns,
    input,
    labelColumn,
    answerColumn,
    classes,
    unlabelled: flags.unlabelled,
    journal,
    forQuestions,
    ...purpose.vectorSource,
  });
  await pour(
    table,
    builder,
    numberColumns(input).map((name) => columns.indexOf(name)),
    flags,
    purpose.watch?.(table),
  );
  for (const sentence of purpose.isQuiet ? [] : table.notes.sentences) tell(`${table.name}: ${sentence}`);
  const dataset = locating(
    () => table.name,
    () => builder.build(),
  );
  return { dataset, shownColumns, rowAt: (index) => rowFrom(columns, dataset.cellsOf(index)) };
}

function withSample(
  table: Table,
  { sample: size, seed = 0, label, classes, unlabelled }: LoadFlags,
  { claim }: Purpose,
): Table {
  checkWholeNumber('sample', size, 1);
  if (size === undefined) return table;
  if (claim === 'file') {
    table.notes.say('A certificate is about the whole file, so every row is read and --sample has no effect.');
    return table;
  }
  const position = label === undefined ? undefined : positionOf(table, label);
  return sampled(table, {
    size,
    // An audit's sample must owe nothing to the one that the rule was learned on, whatever the seeds.
    random: randomStream(seed, claim ? 'audit sample' : 'sample'),
    isPrecious: (cells) =>
      position !== undefined && labelInCell(cells[position], { classes, unlabelled }) !== undefined,
    onProgress: (rows) => showProgress(`Sampling ${table.name}: ${counted(rows, 'row')}`),
  });
}

async function pour(
  table: Table,
  builder: DatasetBuilder,
  numberPositions: readonly number[],
  { decimal }: LoadFlags,
  onBatch?: (batch: Batch) => void,
): Promise<void> {
  const numbers = new NumberColumns(table, numberPositions, decimal);
  let rowCount = 0;
  for await (const batch of table.batches) {
    onBatch?.(batch);
    numbers.study(batch.rows);
    visitRows(table, batch, (cells) => {
      for (let at = 0; at < numberPositions.length; at++) cells[numberPositions[at]] = numbers.plain(cells, at);
      builder.add(cells);
    });
    rowCount += batch.rows.length;
    showProgress(`Reading ${table.name}: ${counted(rowCount, 'row')}`);
  }
  if (rowCount === 0) throw new InputError(`${table.name} has a header but no rows. Add a line for each row.`);
}
