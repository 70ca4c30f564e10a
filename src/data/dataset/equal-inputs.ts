// Rows whose input cells are the same to the letter. A group of the pool is wider, since it ignores case and punctuation.

import { memoised } from '../../base/math/memoised.ts';
import { classKey, declaredClass } from '../../rule/class-spelling.ts';
import type { AnswerLog, Entry } from '../journal/answer-log.ts';
import type { Dataset } from './dataset.ts';

/** For each row of the table that has equals, the list of them all. */
export const equalInputs = memoised(
  ({ pool, rowCount, inputCellsOf }: Dataset): ReadonlyMap<number, readonly number[]> => {
    const [byCells, byRow] = [new Map<string, number[]>(), new Map<number, number[]>()];
    for (let row = 0; row < rowCount; row++) {
      if (pool.sizeOf(pool.groupOf(row)) < 2) continue;
      const cells = inputCellsOf(row);
      // A blank input says nothing, so the source must be reading something else in such a row.
      if (cells.every((cell) => cell.trim() === '')) continue;
      const key = JSON.stringify(cells);
      const rows = byCells.get(key) ?? [];
      byCells.set(key, rows);
      rows.push(row);
      byRow.set(row, rows);
    }
    return byRow;
  },
);

/** How many of a source's labels are for an input that it had already labelled, and the first two rows that it labelled apart. */
export function repeatedAnswers(
  answers: ReadonlyMap<number, Entry>,
  dataset: Dataset,
  log: Pick<AnswerLog, 'labelOf'>,
): { repeats: number; conflict?: readonly number[] } {
  const firsts = new Map<readonly number[], Entry>();
  const classOf = (label: string = ''): string =>
    declaredClass(dataset.declaredClasses ?? [], label) ?? classKey(label);
  let repeats = 0;
  for (const [row, entry] of answers) {
    const equals = equalInputs(dataset).get(row);
    if (equals === undefined || entry.record.label === null) continue;
    const first = firsts.get(equals) ?? entry;
    firsts.set(equals, first);
    if (first !== entry) repeats++;
    if (classOf(log.labelOf(first)) !== classOf(log.labelOf(entry))) return { repeats, conflict: [first.row, row] };
  }
  return { repeats };
}

/** Gives each answer to the unanswered rows with the same inputs too. */
export function withEqualInputs<Answer>(answers: ReadonlyMap<number, Answer>, dataset: Dataset): Map<number, Answer> {
  const [all, equals] = [new Map(answers), equalInputs(dataset)];
  for (const [row, answer] of answers)
    for (const other of equals.get(row) ?? []) if (!all.has(other)) all.set(other, answer);
  return all;
}
