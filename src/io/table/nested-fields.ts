import { InputError } from '../../base/messages.ts';
import { pathsIn, structureIn, valueAt } from '../../base/nested.ts';
import { listed, quoted } from '../../base/wording.ts';
import { headerKey } from '../../data/dataset/find-column.ts';
import { cellText } from '../../rule/cells.ts';
import { typeOfValue } from './cell-types.ts';
import type { Batch, Table } from './table.ts';

/** Adds a column for each wanted name, such as `data.text`, that is no column but a path into one. */
export function withNestedFields(table: Table, wanted: readonly string[]): Table {
  const { name, columns } = table;
  const keys = new Set(columns.map(headerKey));
  const fields = [...new Set(wanted)].flatMap((path) => {
    const position = keys.has(headerKey(path)) ? -1 : columns.findIndex((column) => path.startsWith(`${column}.`));
    return position < 0 ? [] : [{ path, position, isFound: false, others: [] as string[] }];
  });
  if (fields.length === 0) return table;

  async function* batches(): AsyncGenerator<Batch> {
    for await (const batch of table.batches) {
      const values = batch.rows.map((cells) =>
        fields.map((field) => {
          const column = columns[field.position];
          const structure = structureIn(cells[field.position]);
          const value = valueAt(structure, field.path.slice(column.length + 1));
          field.isFound ||= value !== undefined;
          if (field.others.length === 0 && structure) field.others = pathsIn(structure, column);
          cells.push(cellText(value));
          return value;
        }),
      );
      const { typeOf } = batch;
      const typeAt: Batch['typeOf'] = (row, position) =>
        position < columns.length ? typeOf?.(row, position) : typeOfValue(values[row][position - columns.length]);
      yield { ...batch, typeOf: typeOf && typeAt };
    }
    const absent = fields.find(({ isFound }) => !isFound);
    if (absent === undefined) return;
    const choices = absent.others.length > 0 ? absent.others : columns;
    throw new InputError(
      `${name}: No row has a field ${quoted(absent.path)}. Use one of: ${listed(choices.map(quoted), 30)}.`,
    );
  }
  return {
    ...table,
    columns: [...columns, ...fields.map(({ path }) => path)],
    ownWidth: columns.length,
    batches: batches(),
  };
}
