// A list of objects and its journal, read into a dataset.

import { InputError, locating } from '../base/messages.ts';
import { valueAt } from '../base/nested.ts';
import { type Dataset, DatasetBuilder, type DatasetPlan } from '../data/dataset/dataset.ts';
import { missingColumn } from '../data/dataset/find-column.ts';
import type { JournalRecord } from '../data/journal/record.ts';
import { checkRecord } from '../data/journal/schema.ts';
import { cellText, vectorText } from '../rule/cells.ts';
import { type Input, inputColumns } from '../rule/rule.ts';
import { type KeyedValue, respelling } from '../rule/value-keys.ts';
import { encoderPlan, guessPlan } from './inputs.ts';
import type { EncoderOptions, LearnOptions } from './options.ts';

export function checkedJournal(records: readonly unknown[]): JournalRecord[] {
  const journal: JournalRecord[] = [];
  for (const record of records) {
    const place = (): string => `Journal record ${journal.length + 1}`;
    journal.push(locating(place, () => checkRecord(record, journal[0])));
  }
  return journal;
}

export function datasetFrom(
  rows: readonly object[],
  input: Input,
  options: LearnOptions & EncoderOptions,
  shownAmong?: (plan: DatasetPlan) => readonly string[],
  vectorPlan: Partial<DatasetPlan> & { readonly keyedValues?: readonly KeyedValue[] } = encoderPlan(options),
): Dataset {
  if (rows.length === 0) throw new InputError('The table has no rows. Pass at least one.');
  const names = new Set<string>();
  for (const row of rows) for (const name of Object.keys(row)) names.add(name);
  const columns = [...names];
  const guesses = guessPlan(options);
  const guessed = [...(guesses.guess ?? []), guesses.guessConfidence];
  for (const name of [...inputColumns(input), options.label, options.id, vectorPlan.vectorColumn, ...guessed]) {
    if (name === undefined || names.has(name)) continue;
    if (!rows.some((row) => valueAt(row, name) !== undefined)) throw missingColumn(columns, name);
    names.add(name);
    columns.push(name);
  }
  const { label: labelColumn, classes = [], unlabelled } = options;
  const journal = checkedJournal(options.journal ?? []);
  const plan = {
    columns,
    input,
    labelColumn,
    labelIf: options.labelIf,
    idColumn: options.id,
    classes,
    unlabelled,
    tags: options.tags,
    journal,
    ...vectorPlan,
    ...guesses,
  };
  const builder = new DatasetBuilder({ ...plan, shown: shownAmong?.(plan) });
  const respelt = respelling(vectorPlan.keyedValues ?? [], columns);
  rows.forEach((row, index) => {
    const cells = columns.map((column) =>
      (column === vectorPlan.vectorColumn ? vectorText : cellText)(valueAt(row, column)),
    );
    locating(
      () => `Row ${index + 1}`,
      () => builder.add(cells, respelt(cells)),
    );
  });
  return builder.build();
}
