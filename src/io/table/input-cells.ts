import { inputOf } from '../../rule/kinds.ts';
import { inputColumns, numberColumns, type Rule } from '../../rule/rule.ts';
import { keyedValues } from '../../rule/value-keys.ts';
import { type DecimalMark, NumberColumns } from './number-columns.ts';
import { ruleSpellings } from './rule-spellings.ts';
import { type Batch, positionOf, type Table } from './table.ts';

/** Picks a rule's input cells out of a table's rows, with their numbers made plain and their values spelt as the rule has them. */
export class InputCells {
  readonly positions: readonly number[];
  private readonly firstNumber: number;
  private readonly numbers: NumberColumns;
  private readonly respelt: ReturnType<typeof ruleSpellings>;
  private readonly cells: string[];

  constructor(rule: Rule, table: Table, decimal: DecimalMark | undefined) {
    const columns = inputColumns(inputOf(rule));
    this.positions = columns.map((column) => positionOf(table, column));
    this.firstNumber = this.positions.length - numberColumns(inputOf(rule)).length;
    this.numbers = new NumberColumns(table, this.positions.slice(this.firstNumber), decimal);
    this.respelt = ruleSpellings(keyedValues(rule), table, columns, this.positions);
    this.cells = this.positions.map(() => '');
  }

  /** Call it before the batch's rows are read. */
  study(batch: Batch): void {
    this.numbers.study(batch);
  }

  /** The result is overwritten by the next call. */
  of(batch: Batch, index: number): readonly string[] {
    const { cells, positions, firstNumber, numbers } = this;
    const row = batch.rows[index];
    for (let at = 0; at < positions.length; at++)
      cells[at] = at < firstNumber ? row[positions[at]] : numbers.plain(batch, index, at - firstNumber);
    return this.respelt(cells, batch, index);
  }
}
