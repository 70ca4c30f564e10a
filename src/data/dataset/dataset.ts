import { memoised } from '../../base/math/memoised.ts';
import { InputError, locating, option } from '../../base/messages.ts';
import { counted, quoted } from '../../base/wording.ts';
import { classesKeptApart } from '../../rule/class-spelling.ts';
import { schemeFor } from '../../rule/label-scheme.ts';
import { hasColumns, type Input, inputColumns } from '../../rule/rule.ts';
import type { JournalledTable } from '../journal/answer-log.ts';
import { JournalMatcher } from '../journal/matcher.ts';
import type { AnswerRecord, JournalRecord } from '../journal/record.ts';
import { RowHasher } from '../journal/row-hash.ts';
import { checkScheme, inputOfJournal, journalInput } from '../journal/schema.ts';
import { ColumnVectors } from './column-vectors.ts';
import { type GuessCells, GuessColumns, type GuessPlan } from './guess-columns.ts';
import { markupWarnings, numbersAsCategories, ROWS_INSPECTED } from './input-warnings.ts';
import { KeyColumn } from './key-column.ts';
import { LabelColumn } from './label-column.ts';
import { LabelCondition } from './label-condition.ts';
import { RowIdentities, twinKey } from './row-identity.ts';
import { type Blocks, RowStore } from './row-store.ts';
import { type ScorePool, ScorePoolBuilder } from './score-pool.ts';
import { SuppliedVectors } from './supplied-vectors.ts';
import { type TokenPool, TokenPoolBuilder } from './token-pool.ts';
import type { Vectors } from './vectors.ts';

/**
 * All rows' inputs, encoded. A *group* is a set of rows whose equal inputs are stored once. Code outside the learners
 * needs only what the two kinds share.
 */
export type Pool = ScorePool | TokenPool;

export interface DatasetPlan extends GuessPlan {
  readonly columns: readonly string[];
  readonly input: Input;
  readonly labelColumn?: string;
  /** `column=value`, which must hold of a row for its label to count. */
  readonly labelIf?: string;
  /** The column that stands in for a person. */
  readonly answerColumn?: string;
  /** The column of keys. With one, a row is identified by its key and its inputs alone. */
  readonly idColumn?: string;
  /** The columns that identify a row, where a journal has said which. */
  readonly identityColumns?: readonly string[];
  /** Columns that are no part of a row's identity. */
  readonly ignoredColumns?: readonly string[];
  readonly classes: readonly string[];
  readonly unlabelled?: readonly string[];
  /** Set if a row has any number of classes. */
  readonly tags?: boolean;
  readonly journal: readonly JournalRecord[];
  /** The columns that a source is shown. A table with no source keeps only its labelled rows' cells, and no identities. */
  readonly shown?: readonly string[];
  /** Where those cells are kept. The default is in memory. */
  readonly blocks?: Blocks;
  /** Names an encoder that will be asked for vectors. */
  readonly encoder?: string;
  /** The column that holds each row's vector. It is neither kept nor part of a row's identity. */
  readonly vectorColumn?: string;
  /** The width that a model needs them to have. */
  readonly vectorWidth?: number;
}

/** A table as the interview needs it. */
export interface Dataset extends JournalledTable {
  readonly columns: readonly string[];
  readonly answerColumn?: string;
  /** The table's rows, and after them the answered rows that the table no longer holds. */
  readonly pool: Pool;
  /** A hash of the table's inputs, whatever the order of its rows. */
  readonly inputsHash: string;
  /** The labels that came with the table, by row. */
  readonly given: ReadonlyMap<number, string>;
  readonly guesses?: GuessCells;
  readonly shown?: readonly string[];
  /** For a claim about new rows: the number of the attempt that each row is kept for, or 0 if it may be learned from. */
  readonly setAside?: Uint8Array;
  readonly identities: RowIdentities;
  /** Set if the journal has answers, and none of them is for a row of this table. */
  readonly isForeignJournal: boolean;
  readonly vectors?: Vectors;
  readonly warnings: readonly string[];
  cellsOf(row: number): readonly string[];
}

/** A builder for rows that are input cells alone, with no labels and no journal. */
export function plainBuilder(input: Input, extras: Partial<DatasetPlan> = {}): DatasetBuilder {
  return new DatasetBuilder({
    columns: inputColumns(input),
    input,
    classes: [],
    journal: [],
    ...extras,
  });
}

function checkGuessColumns({
  guess = [],
  guessConfidence,
  input,
  labelColumn,
  answerColumn,
  vectorColumn,
}: DatasetPlan): void {
  if (guessConfidence !== undefined && guess.length === 0)
    throw new InputError(
      `${option('guessConfidence')} goes with the guesses that it is about. Name those with ${option('guess')}.`,
    );
  const others = [...inputColumns(input), labelColumn, answerColumn, vectorColumn, guessConfidence];
  const twice = guess.find((column, at) => others.includes(column) || guess.indexOf(column) !== at);
  if (twice !== undefined)
    throw new InputError(`The column ${quoted(twice)} holds guesses, so it can have no other role. Name it once.`);
}

/** Closures that were made inside the builder would keep it alive, with its index of all the rows. */
function cellReaders(
  store: RowStore,
  labelledInputs: ReadonlyMap<number, readonly string[]>,
  inputPositions: readonly number[],
): Pick<Dataset, 'cellsOf' | 'inputCellsOf'> {
  const inputsAmong = (cells: readonly string[]): string[] => inputPositions.map((position) => cells[position]);
  return {
    cellsOf: (row) => store.cellsOf(row),
    inputCellsOf: (row) => labelledInputs.get(row) ?? inputsAmong(store.cellsOf(row)),
  };
}

function cellHasher(store: RowStore, tableColumns: readonly string[]): Dataset['hashOfCells'] {
  const hasherOf = memoised((columns: readonly string[]) => new RowHasher(tableColumns, columns.toSorted()));
  return (row, columns) => hasherOf(columns).hash(store.cellsOf(row)).hex;
}

/** Takes a table row by row, so that a file never has to be in memory as a whole. */
export class DatasetBuilder {
  private readonly input: Input;
  private readonly inputPositions: readonly number[];
  private readonly labelPosition: number | undefined;
  private readonly answerPosition: number | undefined;
  private readonly vectorPosition: number;
  private readonly columnVectors: ColumnVectors | undefined;
  private readonly pool: ScorePoolBuilder | TokenPoolBuilder;
  private readonly matcher: JournalMatcher;
  private readonly identities: RowIdentities;
  private readonly keys: KeyColumn | undefined;
  private readonly store: RowStore;
  private readonly labelledInputs = new Map<number, readonly string[]>();
  private readonly given = new Map<number, string>();
  private readonly labels: LabelColumn | undefined;
  private readonly condition: LabelCondition;
  private readonly guesses: GuessColumns | undefined;
  private readonly firstRows: (readonly string[])[] = [];
  private readonly journalHasCells: boolean;
  private rowCount = 0;

  constructor(private readonly plan: DatasetPlan) {
    const { columns, labelColumn, answerColumn, vectorColumn, journal } = plan;
    this.store = new RowStore(plan.blocks);
    this.input = journalInput(journal, plan.input);
    checkScheme(journal, plan.tags);
    schemeFor(plan.tags).checkNames(plan.classes);
    this.journalHasCells = hasColumns(inputOfJournal(journal) ?? this.input);
    const leak = inputColumns(this.input).find((column) => column === labelColumn || column === answerColumn);
    if (leak !== undefined) {
      throw new InputError(`The column ${quoted(leak)} holds the labels, so it cannot be an input too. Leave it out.`);
    }
    if ([...inputColumns(this.input), labelColumn, answerColumn].some((column) => column && column === vectorColumn))
      throw new InputError(`The column that ${option('vectors')} names can have no other role. Name it once.`);
    checkGuessColumns(plan);
    this.guesses = plan.guess && new GuessColumns(columns, { ...plan, guess: plan.guess });
    this.vectorPosition = vectorColumn === undefined ? -1 : columns.indexOf(vectorColumn);
    this.columnVectors = vectorColumn === undefined ? undefined : new ColumnVectors(vectorColumn, plan.vectorWidth);
    this.inputPositions = inputColumns(this.input).map((column) => columns.indexOf(column));
    this.labelPosition = labelColumn === undefined ? undefined : columns.indexOf(labelColumn);
    this.labels = labelColumn === undefined ? undefined : new LabelColumn(labelColumn, plan);
    this.condition = new LabelCondition(columns, plan.labelIf, [
      ...inputColumns(this.input),
      labelColumn,
      answerColumn,
    ]);
    this.answerPosition = answerColumn === undefined ? undefined : columns.indexOf(answerColumn);
    this.pool = 'score' in this.input ? new ScorePoolBuilder(this.input.score) : new TokenPoolBuilder(this.input);
    this.matcher = new JournalMatcher(columns, journal);
    const apart = [labelColumn, answerColumn, vectorColumn, ...(plan.ignoredColumns ?? [])];
    // A later run goes on with the journal's key, so that leaving it out does not end an audit.
    const earlier = journal.findLast((record) => record.type === 'columns')?.id;
    const key = plan.idColumn ?? columns.find((column) => column === earlier);
    if (key !== undefined && [...apart, ...(plan.guess ?? [])].includes(key))
      throw new InputError(
        `The column ${quoted(key)} has another role, so it cannot be the key. Give ${option('id')} another.`,
      );
    this.keys = key === undefined || plan.identityColumns ? undefined : new KeyColumn(key, columns.indexOf(key));
    const identifying =
      key === undefined
        ? columns.filter((column) => !apart.includes(column))
        : [...new Set([key, ...inputColumns(this.input)])];
    this.identities = new RowIdentities(columns, plan.identityColumns ?? identifying.sort());
  }

  /** `respelt` is the row as a saved rule spells it. It has no say in the row's identity, which no rule may change. */
  add(cells: readonly string[], respelt: readonly string[] = cells): void {
    const row = this.rowCount++;
    const inputCells = this.inputsAmong(respelt);
    this.keys?.add(cells);
    this.pool.add(inputCells);
    if (row < ROWS_INSPECTED) this.firstRows.push(inputCells);
    const key = this.answerPosition === undefined ? undefined : twinKey(cells[this.answerPosition]);
    this.matcher.look(row, cells, key ?? 0);
    const written = this.labelPosition === undefined ? undefined : this.labels?.readChecked(cells[this.labelPosition]);
    const label = written !== undefined && this.condition.allows(cells) ? written : undefined;
    if (label !== undefined) this.given.set(row, label);
    this.guesses?.add(cells);
    this.columnVectors?.add(cells[this.vectorPosition]);
    if (this.plan.shown) this.identities.add(cells, key);
    if (this.plan.shown || this.plan.encoder !== undefined || !this.journalHasCells)
      this.store.add(this.columnVectors ? respelt.with(this.vectorPosition, '') : respelt);
    else if (label !== undefined) this.labelledInputs.set(row, inputCells);
  }

  build(): Dataset {
    const { store, labelledInputs } = this;
    const inputsHash = this.pool.inputs.hex;
    const rowOfRecord = this.matcher.rowsOfRecords();
    const departed = this.addDepartedRows(rowOfRecord);
    for (const [record, row] of rowOfRecord)
      if (record.type === 'answer' && (this.journalHasCells || row >= this.rowCount))
        labelledInputs.set(row, this.cellsIn(record));
    const guesses = this.guesses?.build();
    const warnings = [
      ...(this.labels?.warnings() ?? []),
      ...this.condition.warnings(),
      ...(guesses?.warnings ?? []),
      ...(this.columnVectors?.warnings() ?? []),
    ];
    const isForeign = departed > 0 && ![...rowOfRecord.values()].some((row) => row < this.rowCount);
    if (departed > 0) {
      const advice = isForeign
        ? `, and for none that it has. If this is another job, start afresh with another ${option('journal')}. Otherwise they`
        : '. They';
      warnings.push(
        `The journal has answers for ${counted(departed, 'row')} that this table lacks${advice} still teach.`,
      );
    }
    const pool = this.pool.build();
    if (pool.kind === 'tokens')
      warnings.push(...numbersAsCategories(pool), ...markupWarnings(pool.input, this.firstRows));
    const { encoder: named, vectorColumn } = this.plan;
    const encoder = vectorColumn === undefined ? named : `column:${vectorColumn}`;
    const latest = this.plan.journal.findLast((record) => record.type === 'columns');
    if (latest?.encoder !== undefined && encoder === undefined)
      warnings.push(`The journal's last run had the encoder ${quoted(latest.encoder)}, and this one has none.`);
    const { cellsOf, inputCellsOf } = cellReaders(store, labelledInputs, this.inputPositions);
    const vectorsOf = (pool: TokenPool): Vectors | undefined =>
      named === undefined
        ? this.columnVectors?.build(pool)
        : new SuppliedVectors(named, { pool, rowCount: this.rowCount, inputCellsOf });
    return {
      encoder,
      id: this.keys?.name,
      vectors: pool.kind === 'tokens' ? vectorsOf(pool) : undefined,
      columns: this.plan.columns,
      answerColumn: this.plan.answerColumn,
      input: this.input,
      scheme: schemeFor(this.plan.tags),
      pool,
      rowCount: this.rowCount,
      inputsHash,
      given: this.given,
      guesses,
      journal: this.plan.journal,
      rowOfRecord,
      identities: this.identities,
      declaredClasses: classesKeptApart(this.plan.classes, latest?.declaredClasses),
      isForeignJournal: isForeign,
      warnings,
      shown: this.plan.shown,
      cellsOf,
      inputCellsOf,
      hashOfCells: this.plan.shown && cellHasher(store, this.plan.columns),
    };
  }

  private cellsIn({ cells }: AnswerRecord): readonly string[] {
    return this.journalHasCells ? cells : this.inputPositions.map(() => '');
  }

  private inputsAmong(cells: readonly string[]): string[] {
    return this.inputPositions.map((position) => cells[position]);
  }

  /** Gives each journal row that the table lacks a place in the pool, unless its answers were all taken back. */
  private addDepartedRows(rowOfRecord: Map<JournalRecord, number>): number {
    const recordsById = new Map<string, JournalRecord[]>();
    for (const record of this.plan.journal) {
      if (!('row' in record) || record.type === 'keep' || rowOfRecord.has(record)) continue;
      recordsById.set(record.row, [...(recordsById.get(record.row) ?? []), record]);
    }
    let row = this.rowCount;
    for (const [id, records] of recordsById) {
      const answers = records.filter((record) => record.type === 'answer');
      if (answers.length === 0 || 2 * records.filter(({ type }) => type === 'undo').length >= records.length) continue;
      locating(
        () => `The journal's row ${id}`,
        () => this.pool.add(this.cellsIn(answers[0])),
      );
      for (const record of records) rowOfRecord.set(record, row);
      row++;
    }
    return row - this.rowCount;
  }
}
