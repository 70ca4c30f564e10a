import { quoted } from '../../base/wording.ts';
import { positionsCalled } from '../../data/dataset/find-column.ts';
import type { Batch, Table } from './table.ts';

/** Some tools repeat a column for each of a row's comments. A text column of that name is then all of them, one to a line. */
export function withJoinedColumns(table: Table, texts: readonly string[]): Table {
  const { columns, notes } = table;
  const joins = [...new Set(texts)]
    .map((name) => ({ name, parts: positionsCalled(columns, name) }))
    .filter(({ parts }) => parts.length > 1);
  if (joins.length === 0) return table;
  for (const { name, parts } of joins)
    notes.say(`Read the ${parts.length} columns called ${quoted(name)} as one text.`);
  async function* batches(): AsyncGenerator<Batch> {
    for await (const batch of table.batches) {
      for (const cells of batch.rows)
        cells.push(
          ...joins.map(({ parts }) =>
            parts
              .map((position) => cells[position])
              .filter(Boolean)
              .join('\n'),
          ),
        );
      const { typeOf } = batch;
      yield {
        ...batch,
        typeOf: typeOf && ((row, position) => (position < columns.length ? typeOf(row, position) : 'text')),
      };
    }
  }
  return {
    ...table,
    columns: [...columns, ...joins.map(({ name }) => name)],
    ownWidth: table.ownWidth ?? columns.length,
    batches: batches(),
  };
}
