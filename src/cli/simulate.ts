import { basename } from 'node:path';
import { encoderPlan } from '../api/options.ts';
import { simulate as replay, type SimulationOptions } from '../api/simulation.ts';
import { InputError } from '../common/input-error.ts';
import { textTable } from '../common/text-table.ts';
import { counted } from '../common/wording.ts';
import { writeAtomically } from '../files/atomic-file.ts';
import { simulationMethod, simulationPage, simulationRows } from '../report/simulation.ts';
import type { EncoderFlags } from './encoder.ts';
import { withEncoder } from './encoder.ts';
import { type LoadFlags, loadDataset } from './load.ts';
import { print, printJson, showProgress, tell, warn } from './output.ts';
import { checkOutput } from './paths.ts';
import { inputOrSuggestion } from './suggest-input.ts';

type SimulateFlags = Omit<SimulationOptions, 'embed'> &
  EncoderFlags &
  LoadFlags & { readonly report?: string; readonly json?: boolean };

export async function simulate(file: string, flags: SimulateFlags): Promise<void> {
  const { report, json, label } = flags;
  if (label === undefined) throw new InputError('A simulation replays known labels. Name their column with --label.');
  if (report !== undefined) checkOutput('--report', report, { 'input table': file });
  const options = await withEncoder(flags);
  const { vectorColumn } = encoderPlan(options);
  const { dataset } = await loadDataset(file, await inputOrSuggestion(file, flags), flags, {
    vectorSource: { vectorColumn },
  });
  const { pool, given, rowCount, vectors } = dataset;
  const vectorOf = (row: number): string | undefined => {
    const vector = pool.kind === 'tokens' ? vectors?.ofGroup(pool.groupOfRow[row]) : undefined;
    return vector && `[${vector.join()}]`;
  };
  const rows = [...given]
    .filter(([row]) => pool.kind === 'tokens' || !Number.isNaN(pool.scores[row]))
    .map(([row, label]) => ({ cells: dataset.inputCellsOf(row), label, vector: vectorOf(row) }));
  warn(dataset.warnings);
  if (rows.length < rowCount) warn([`Left out ${counted(rowCount - rows.length, 'row')} with no label or no score.`]);
  const simulation = await replay(dataset.input, rows, options, (run) =>
    showProgress(`Simulating run ${run + 1}…`, true),
  );
  if (json) printJson(simulation);
  else print(`${textTable(simulationRows(simulation), [0, 1, 2, 3])}\n\n${simulationMethod(simulation)}`);
  if (report === undefined) return;
  await writeAtomically(report, await simulationPage(simulation, basename(file)));
  tell(`Saved the plot in ${report}.`);
}
