import { type Dataset, DatasetBuilder } from '../interview/dataset.ts';
import { headerKey } from '../interview/find-column.ts';
import type { JournalRecord } from '../learner/journal-record.ts';
import { InputError } from '../rule/input-error.ts';
import { type Input, inputColumns, type Row } from '../rule/rule.ts';
import { counted } from '../rule/wording.ts';
import { rowFrom } from '../table/read-rows.ts';
import { openTable, positionOf, visitRows } from '../table/table.ts';
import { showProgress } from './output.ts';

export interface LoadFlags {
  readonly label?: string;
  readonly answersFrom?: string;
  readonly show?: readonly string[];
  readonly classes?: readonly string[];
}

export interface Loaded {
  readonly dataset: Dataset;
  /** What a person or a program is shown of a row. */
  readonly shownColumns: readonly string[];
  rowAt(index: number): Row;
}

/** Streams a file into a dataset. Columns take the names that the flags gave them, though the header's case may differ. */
export async function loadDataset(
  file: string,
  input: Input,
  flags: LoadFlags,
  { journal = [], forQuestions = false }: { journal?: readonly JournalRecord[]; forQuestions?: boolean } = {},
): Promise<Loaded> {
  const { label: labelColumn, answersFrom: answerColumn, classes = [] } = flags;
  const named = [...inputColumns(input), labelColumn, answerColumn].filter((name) => name !== undefined);
  const table = await openTable(file);
  const columns = distinctNames(table.columns);
  for (const name of named) columns[positionOf(table, name)] = name;
  const twice = named.find((name) => !columns.includes(name));
  if (twice !== undefined)
    throw new InputError(`The column "${twice}" is named in two ways. Spell it the same each time.`);

  const builder = new DatasetBuilder({ columns, input, labelColumn, answerColumn, classes, journal, forQuestions });
  let rowCount = 0;
  for await (const batch of table.batches) {
    visitRows(table, batch, (cells) => builder.add(cells));
    rowCount += batch.rows.length;
    showProgress(`Reading ${table.name}: ${counted(rowCount, 'row')}`);
  }
  if (rowCount === 0) throw new InputError(`${table.name} has a header but no rows. Add a line for each row.`);

  const isShown = (column: string, position: number): boolean =>
    column !== labelColumn &&
    column !== answerColumn &&
    !['', 'prediction', 'prediction_reason'].includes(headerKey(table.columns[position]));
  const shownColumns = flags.show?.map((name) => columns[positionOf(table, name)]) ?? columns.filter(isShown);
  const dataset = builder.build();
  return { dataset, shownColumns, rowAt: (index) => rowFrom(columns, dataset.cellsOf(index)) };
}

/** A repeated header gets a number, so that every column has a name of its own. */
function distinctNames(header: readonly string[]): string[] {
  return header.map((name, position) => (header.indexOf(name) === position ? name : `${name} (${position + 1})`));
}
