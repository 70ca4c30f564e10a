import type { EncoderOptions } from '../../api/options.ts';
import type { RowVector } from '../../api/row-vectors.ts';
import { counted } from '../../base/wording.ts';
import { batchVectors, columnsRead } from '../../io/table/batch-vectors.ts';
import { InputCells } from '../../io/table/input-cells.ts';
import { withJoinedColumns } from '../../io/table/joined-columns.ts';
import { openTable } from '../../io/table/open-table.ts';
import { visitRows } from '../../io/table/table.ts';
import { inputOf } from '../../rule/kinds.ts';
import { columnRoles, inputColumns, type Rule } from '../../rule/rule.ts';
import { type Host, noteOnTable } from './host.ts';
import type { TableOptions } from './schemas.ts';

/** Streams a file, and hands over each row's input cells for each of some rules, and its vector for those that have `encoders`. */
export async function streamInputs(
  rules: readonly Rule[],
  options: TableOptions,
  host: Host,
  visit: (cells: (readonly string[])[], vectors: RowVector[]) => void,
  encoders: readonly EncoderOptions[] = [],
): Promise<void> {
  const opened = await openTable(
    options.file,
    [...new Set(rules.flatMap((rule, at) => (encoders[at] ? columnsRead(rule) : inputColumns(inputOf(rule)))))],
    options,
    () => false,
  );
  const table = withJoinedColumns(
    opened,
    rules.flatMap((rule) => columnRoles(inputOf(rule)).text),
  );
  const inputs = rules.map((rule) => new InputCells(rule, table, options.decimal));
  const readers = await Promise.all(encoders.map(({ embed }, at) => batchVectors(rules[at], table, embed)));
  let rows = 0;
  for await (const batch of table.batches) {
    for (const input of inputs) input.study(batch);
    const vectors = await Promise.all(readers.map((read) => read?.(batch)));
    visitRows(table, batch, (_, index) =>
      visit(
        inputs.map((input) => input.of(batch, index)),
        vectors.map((ofRule) => ofRule?.[index]),
      ),
    );
    rows += batch.rows.length;
    host.progress(`Reading ${table.name}: ${counted(rows, 'row')}`);
  }
  noteOnTable(table, host);
}
