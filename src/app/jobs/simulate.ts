import { basename } from 'node:path';
import { encoderPlan } from '../../api/inputs.ts';
import { simulate as replay, type Simulation } from '../../api/simulation.ts';
import { InputError, option } from '../../base/messages.ts';
import { textTable } from '../../base/text-table.ts';
import { counted } from '../../base/wording.ts';
import { writeAtomically } from '../../io/files/atomic-file.ts';
import { checkOutput } from '../../io/files/paths.ts';
import { simulationMethod, simulationPage, simulationRows } from '../report/simulation.ts';
import { withEncoder } from './encoder.ts';
import { type Host, noteOnTable, type Report } from './host.ts';
import { loadDataset } from './load.ts';
import type { JobOptions } from './schemas.ts';
import { inputOrSuggestion } from './suggest-input.ts';

export async function run(job: JobOptions<'simulate'>, host: Host): Promise<Report<Simulation>> {
  const { file, report, label } = job;
  if (label === undefined)
    throw new InputError(`A simulation replays known labels. Name their column with ${option('label')}.`);
  if (report !== undefined) checkOutput('report', report, { 'input table': file });
  const options = await withEncoder(job, host);
  const { vectorColumn } = encoderPlan(options);
  const { dataset, table } = await loadDataset(await inputOrSuggestion('simulate', job), job, host, { vectorColumn });
  noteOnTable(table, host);
  const { pool, given, rowCount, vectors } = dataset;
  const vectorOf = (row: number): string | undefined => {
    const vector = vectors?.ofRow(row);
    return vector && `[${vector.join()}]`;
  };
  const rows = [...given]
    .filter(([row]) => pool.hashOfInput(row) !== undefined)
    .map(([row, label]) => ({ cells: dataset.inputCellsOf(row), label, vector: vectorOf(row) }));
  host.warn(dataset.warnings);
  if (rows.length < rowCount)
    host.warn([`Left out ${counted(rowCount - rows.length, 'row')} with no label or no score.`]);
  const simulation = await replay(dataset.input, rows, options, (number) =>
    host.progress(`Simulating run ${number + 1}…`, true),
  );
  if (report !== undefined) {
    await writeAtomically(report, await simulationPage(simulation, basename(file)));
    host.note(`Saved the plot in ${report}.`);
  }
  return {
    result: simulation,
    prose: `${textTable(simulationRows(simulation), [0, 1, 2, 3])}\n\n${simulationMethod(simulation)}`,
  };
}
