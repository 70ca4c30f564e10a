import { headerKey } from '../../data/dataset/find-column.ts';
import type { Doubt } from '../../interview/result.ts';
import { openWriter } from '../../io/table/output/open-writer.ts';
import type { ExtendedBatch } from '../../io/table/output/writer.ts';
import { Notes } from '../../io/table/table.ts';
import { inputOf } from '../../rule/kinds.ts';
import { inputColumns, type Rule } from '../../rule/rule.ts';
import { type Host, writeTable } from './host.ts';

const FINDINGS = { row: 'int64', label: 'text', likelier: 'text' } as const;

/** Writes the input cells of each doubted row, and what is thought of its label. */
export async function writeDoubts(out: string, rule: Rule, doubts: readonly Doubt[], host: Host): Promise<void> {
  const columns = inputColumns(inputOf(rule));
  const added = Object.entries(FINDINGS).map(([name, type]) => ({
    name: columns.map(headerKey).includes(name) ? `doubt_${name}` : name,
    type,
  }));
  // This table is for a person to open in a spreadsheet, whatever the cells came from.
  const writer = await openWriter({ name: out, columns, notes: new Notes(), isSheet: true }, added, { out });
  async function* batches(): AsyncGenerator<ExtendedBatch> {
    yield {
      batch: { rows: doubts.map(({ cells }) => [...cells]), placeOf: String, typeOf: () => 'text' },
      added: [
        doubts.map(({ index }) => (index === undefined ? undefined : index + 1)),
        doubts.map(({ label }) => label),
        doubts.map(({ likelier }) => likelier),
      ],
    };
  }
  await writeTable(writer(batches()), out, host);
}
