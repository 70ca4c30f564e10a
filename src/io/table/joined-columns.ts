import { quoted } from '../../base/wording.ts';
import { positionsCalled } from '../../data/dataset/find-column.ts';
import { type Table, withDerivedColumns } from './table.ts';

/** Some tools repeat a column for each of a row's comments. A text column of that name is then all of them, one to a line. */
export function withJoinedColumns(table: Table, texts: readonly string[]): Table {
  const { columns, notes } = table;
  const joins = [...new Set(texts)]
    .map((name) => ({ name, parts: positionsCalled(columns, name) }))
    .filter(({ parts }) => parts.length > 1);
  for (const { name, parts } of joins)
    notes.say(`Read the ${parts.length} columns called ${quoted(name)} as one text.`);
  const joined = (cells: readonly string[], parts: readonly number[]): string =>
    parts.flatMap((position) => cells[position] || []).join('\n');
  const names = joins.map(({ name }) => name);
  return withDerivedColumns(table, names, (cells) => joins.map(({ parts }) => joined(cells, parts)));
}
