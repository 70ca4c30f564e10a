import { counted } from '../common/wording.ts';
import { inputOf } from '../rule/kinds.ts';
import { inputColumns, type Rule } from '../rule/rule.ts';
import { InputCells } from '../table/input-cells.ts';
import { openTable } from '../table/open-table.ts';
import { visitRows } from '../table/table.ts';
import { type Host, noteOnTable } from './host.ts';
import type { TableOptions } from './schemas.ts';

/** Streams a file, and hands over each row's input cells for each of some rules. */
export async function streamInputs(
  rules: readonly Rule[],
  options: TableOptions,
  host: Host,
  visit: (cells: (readonly string[])[]) => void,
): Promise<void> {
  const table = await openTable(
    options.file,
    [...new Set(rules.flatMap((rule) => inputColumns(inputOf(rule))))],
    options,
  );
  const inputs = rules.map((rule) => new InputCells(rule, table, options.decimal));
  let rows = 0;
  for await (const batch of table.batches) {
    for (const input of inputs) input.study(batch);
    visitRows(table, batch, (cells) => visit(inputs.map((input) => input.of(cells))));
    rows += batch.rows.length;
    host.progress(`Reading ${table.name}: ${counted(rows, 'row')}`);
  }
  noteOnTable(table, host);
}
