import type { Doubt } from '../interview/result.ts';
import { inputOf } from '../rule/kinds.ts';
import { inputColumns, type Rule } from '../rule/rule.ts';
import { outputFormatOf, tableWriter } from '../table/write-table.ts';
import { checkOutput } from './paths.ts';
import { writeTable } from './table-output.ts';

const FINDINGS = ['row', 'label', 'likelier', 'chance'];

export function checkDoubtsPath(path: string | undefined, others: Record<string, string | undefined>): void {
  if (path === undefined) return;
  outputFormatOf(path);
  checkOutput('--doubts', path, others);
}

/** The input cells of each doubted row, and what is thought of its label. */
export async function writeDoubts(path: string, rule: Rule, doubts: readonly Doubt[]): Promise<void> {
  const columns = inputColumns(inputOf(rule));
  const added = FINDINGS.map((name, at) => ({
    name: columns.includes(name) ? `doubt_${name}` : name,
    position: columns.length + at,
  }));
  const writer = tableWriter(outputFormatOf(path), columns, added);
  async function* text(): AsyncGenerator<string> {
    yield writer.header;
    for (const { index, cells, label, likelier, chance } of doubts)
      yield writer.line(cells, [
        index === undefined ? undefined : index + 1,
        label,
        likelier,
        Number(chance.toFixed(3)),
      ]);
  }
  await writeTable(text(), path);
}
