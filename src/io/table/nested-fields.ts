import { InputError } from '../../base/messages.ts';
import { pathsIn, structureIn, valueAt } from '../../base/nested.ts';
import { listed, quoted } from '../../base/wording.ts';
import { headerKey } from '../../data/dataset/find-column.ts';
import { type Table, withDerivedColumns } from './table.ts';

/** Adds a column for each wanted name, such as `data.text`, that is no column but a path into one. */
export function withNestedFields(table: Table, wanted: readonly string[]): Table {
  const { name, columns } = table;
  const keys = new Set(columns.map(headerKey));
  const fields = [...new Set(wanted)].flatMap((path) => {
    const position = keys.has(headerKey(path)) ? -1 : columns.findIndex((column) => path.startsWith(`${column}.`));
    return position < 0 ? [] : [{ path, position, isFound: false, others: [] as string[] }];
  });

  function valueIn(cells: readonly string[], field: (typeof fields)[number]): unknown {
    const column = columns[field.position];
    const structure = structureIn(cells[field.position]);
    const value = valueAt(structure, field.path.slice(column.length + 1));
    field.isFound ||= value !== undefined;
    if (field.others.length === 0 && structure) field.others = pathsIn(structure, column);
    return value;
  }

  function refuseAbsent(): void {
    const absent = fields.find(({ isFound }) => !isFound);
    if (absent === undefined) return;
    const choices = absent.others.length > 0 ? absent.others : columns;
    throw new InputError(
      `${name}: No row has a field ${quoted(absent.path)}. Use one of: ${listed(choices.map(quoted), 30)}.`,
    );
  }

  const paths = fields.map(({ path }) => path);
  return withDerivedColumns(table, paths, (cells) => fields.map((field) => valueIn(cells, field)), refuseAbsent);
}
