import type { Doubt } from '../interview/result.ts';
import { inputOf } from '../rule/kinds.ts';
import { inputColumns, type Rule } from '../rule/rule.ts';
import { outputFormatOf, tableWriter } from '../table/write-table.ts';

const FINDINGS = ['row', 'label', 'likelier', 'chance'];

/** The input cells of each doubted row, and what is thought of its label. */
export async function* doubtsTable(path: string, rule: Rule, doubts: readonly Doubt[]): AsyncGenerator<string> {
  const columns = inputColumns(inputOf(rule));
  const added = FINDINGS.map((name, at) => ({
    name: columns.includes(name) ? `doubt_${name}` : name,
    position: columns.length + at,
  }));
  const writer = tableWriter(outputFormatOf(path), columns, added);
  yield writer.header;
  for (const { index, cells, label, likelier, chance } of doubts)
    yield writer.line(cells, [index === undefined ? undefined : index + 1, label, likelier, Number(chance.toFixed(3))]);
}
