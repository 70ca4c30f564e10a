import { guessPlan } from '../../api/inputs.ts';
import { randomStream } from '../../base/math/random.ts';
import { InputError, locating, option } from '../../base/messages.ts';
import { counted, quoted } from '../../base/wording.ts';
import { type Dataset, DatasetBuilder, type DatasetPlan } from '../../data/dataset/dataset.ts';
import { headerKey, positionsCalled } from '../../data/dataset/find-column.ts';
import { labelInCell } from '../../data/dataset/label-cells.ts';
import { partsOf } from '../../data/dataset/label-condition.ts';
import { refuseShownGuess, usuallyShown } from '../../data/dataset/shown-columns.ts';
import { SpilledBlocks } from '../../io/files/scratch.ts';
import { withJoinedColumns } from '../../io/table/joined-columns.ts';
import { NumberColumns } from '../../io/table/number-columns.ts';
import { openTable } from '../../io/table/open-table.ts';
import { rowFrom } from '../../io/table/read-rows.ts';
import { ruleSpellings } from '../../io/table/rule-spellings.ts';
import { sampled } from '../../io/table/sample.ts';
import type { IsUsed } from '../../io/table/table.ts';
import { type Batch, distinctNames, positionOf, type Table, visitRows } from '../../io/table/table.ts';
import type { Scope } from '../../rule/certificate.ts';
import { columnRoles, type Input, inputColumns, numberColumns, type Row } from '../../rule/rule.ts';
import type { KeyedValue } from '../../rule/value-keys.ts';
import type { Host } from './host.ts';
import type { TableOptions } from './schemas.ts';

export interface Purpose
  extends Partial<Pick<DatasetPlan, 'journal' | 'encoder' | 'vectorColumn' | 'vectorWidth' | 'tags'>> {
  /** Which columns a source reads, of the inputs and those on show. It is absent if there is no source. */
  shows?(onShow: readonly string[], inputs: readonly string[]): readonly string[];
  /** The scope of the certificate, if there is to be one. */
  readonly claim?: Scope;
  /** Sees the table before it is read, and gives a function that sees each batch as the file has it. */
  watch?(table: Table): Promise<(batch: Batch) => void>;
  /** What a journal says of the columns. The table may lack them, or spell them otherwise. */
  readonly recorded?: Pick<DatasetPlan, 'identityColumns' | 'answerColumn'>;
  /** Those of a saved rule that is to be run on the table. */
  readonly keyedValues?: readonly KeyedValue[];
  /** The columns that the watcher uses. */
  readonly isUsed?: IsUsed;
}

export interface Loaded {
  readonly dataset: Dataset;
  /** It has been read, and holds the notes on what was left out or assumed. */
  readonly table: Table;
  /** The columns that a person would be shown. */
  readonly onShow: readonly string[];
  rowAt(index: number): Row;
}

/** Streams a file into a dataset. Columns take the names that the options gave them, though the header's case may differ. */
export async function loadDataset(
  input: Input,
  options: TableOptions,
  host: Host,
  purpose: Purpose = {},
): Promise<Loaded> {
  const { label: labelColumn, answersFrom, classes = [], show } = options;
  const { journal = [], shows, encoder, vectorColumn, vectorWidth } = purpose;
  const guesses = guessPlan(options);
  const guessed = [...(guesses.guess ?? []), guesses.guessConfidence];
  const named = [
    ...inputColumns(input),
    labelColumn,
    answersFrom,
    vectorColumn,
    options.id,
    partsOf(options.labelIf)[0],
    ...guessed,
  ].filter((name) => name !== undefined);
  const journalled = new Set(
    journal.flatMap((record) =>
      record.type === 'columns' ? [...record.columns, ...(record.shown ?? [])].map(headerKey) : [],
    ),
  );
  /** Vectors that nobody named say nothing to a person, and are slow to read, so they neither show nor identify a row. */
  const ignoredColumns: string[] = [];
  const isUsed: IsUsed = (column, holdsVectors) => {
    const isNamed = journalled.has(headerKey(column)) || show?.some((name) => headerKey(name) === headerKey(column));
    if (holdsVectors && !isNamed) ignoredColumns.push(column);
    return isNamed || (shows !== undefined && !holdsVectors) || (purpose.isUsed?.(column, holdsVectors) ?? false);
  };
  const opened = withJoinedColumns(await openTable(options.file, named, options, isUsed), columnRoles(input).text);
  const table = withSample(opened, options, purpose, host);
  const columns = distinctNames(table.columns);
  // The parts of a joined column give way to it.
  const parts = table.columns.flatMap((name, at) =>
    at < table.columns.lastIndexOf(name) && named.includes(name) ? at : [],
  );
  for (const at of parts) columns[at] = `${table.columns[at]} (${at + 1})`;
  for (const name of named) columns[positionOf(table, name)] = name;
  for (const name of inputColumns(input)) {
    const header = table.columns[positionOf(table, name)];
    if (header !== name)
      table.notes.say(
        `Read the column ${quoted(header)} as ${quoted(name)}. An exported rule needs the table's exact spelling.`,
      );
  }
  const { identityColumns, answerColumn: answered } = purpose.recorded ?? {};
  for (const name of [...(identityColumns ?? []), answered ?? []].flat()) {
    const [position, other] = positionsCalled(columns, name);
    if (position !== undefined && other === undefined) columns[position] = name;
  }
  const answerColumn = answersFrom ?? columns.find((column) => column === answered);
  const twice = named.find((name) => !columns.includes(name));
  if (twice !== undefined)
    throw new InputError(`The column ${quoted(twice)} is named in two ways. Spell it the same each time.`);
  const plan = { columns, input, labelColumn, answerColumn, ignoredColumns, vectorColumn, ...guesses };
  const isNamed = (column: string): boolean => {
    const position = columns.indexOf(column);
    return !parts.includes(position) && table.columns[position].trim() !== '';
  };
  const onShow = show?.map((name) => columns[positionOf(table, name)]) ?? usuallyShown(plan).filter(isNamed);
  if (purpose.claim) refuseShownGuess(onShow, guesses);

  const builder = new DatasetBuilder({
    ...plan,
    labelIf: options.labelIf,
    blocks: new SpilledBlocks(),
    idColumn: options.id,
    identityColumns,
    classes,
    unlabelled: options.unlabelled,
    tags: purpose.tags ?? options.tags,
    journal,
    shown: shows?.(onShow, inputColumns(input)),
    encoder,
    vectorWidth,
  });
  await readInto(
    table,
    builder,
    [...numberColumns(input), guesses.guessConfidence ?? []].flat().map((name) => columns.indexOf(name)),
    { ...options, respelt: ruleSpellings(purpose.keyedValues ?? [], table, columns) },
    host,
    await purpose.watch?.(table),
  );
  const dataset = locating(
    () => table.name,
    () => builder.build(),
  );
  return { dataset, table, onShow, rowAt: (index) => rowFrom(columns, dataset.cellsOf(index)) };
}

function withSample(
  table: Table,
  { sample: size, seed = 0, label, classes, unlabelled, tags }: TableOptions,
  { claim }: Purpose,
  host: Host,
): Table {
  if (size === undefined) return table;
  if (claim === 'file') {
    table.notes.say(
      `A certificate is about the whole file, so every row is read and ${option('sample')} has no effect.`,
    );
    return table;
  }
  // A sample for a claim must be uniform, so it does not favour the labelled rows.
  const position = label === undefined || claim ? undefined : positionOf(table, label);
  return sampled(table, {
    size,
    // An audit's sample must owe nothing to the one that the rule was learned on, whatever the seeds.
    random: randomStream(seed, claim ? 'audit sample' : 'sample'),
    isPrecious: (cells) =>
      position !== undefined && labelInCell(cells[position], { classes, unlabelled, tags }) !== undefined,
    onProgress: (rows) => host.progress(`Sampling ${table.name}: ${counted(rows, 'row')}`),
  });
}

async function readInto(
  table: Table,
  builder: DatasetBuilder,
  numberPositions: readonly number[],
  { decimal, respelt }: TableOptions & { readonly respelt: ReturnType<typeof ruleSpellings> },
  host: Host,
  onBatch?: (batch: Batch) => void,
): Promise<void> {
  const numbers = new NumberColumns(table, numberPositions, decimal);
  let rowCount = 0;
  for await (const batch of table.batches) {
    onBatch?.(batch);
    numbers.study(batch);
    visitRows(table, batch, (cells, row) => {
      for (let at = 0; at < numberPositions.length; at++) cells[numberPositions[at]] = numbers.plain(batch, row, at);
      builder.add(cells, respelt(cells, batch, row));
    });
    rowCount += batch.rows.length;
    host.progress(`Reading ${table.name}: ${counted(rowCount, 'row')}`);
  }
  if (rowCount === 0) throw new InputError(`${table.name} has a header but no rows. Add a line for each row.`);
}
