// Error per label, as a ratio to the strongest scikit-learn pipeline. docs/benchmarks.md gives the protocol.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { chartFigure } from '../src/report/chart.ts';
import { htmlPage } from '../src/report/html.ts';
import type { Series } from '../src/theory/experiment.ts';
import { meanLosses } from './labels/measure.ts';
import { type Kind, type Mode, PROTOCOLS, readPeerResults, readTask } from './labels/tasks.ts';

const text = { type: 'string' } as const;
const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { kind: text, mode: text, only: text, runs: text, 'max-tokens': text, report: text },
});
const [folder] = positionals;
if (folder === undefined) {
  console.error('Usage: npm run bench:labels -- DIR [--kind tokens|scores] [--mode active|passive] [--only A,B]');
  console.error('       [--runs N] [--max-tokens N] [--report FILE.html]');
  process.exit(2);
}

const mean = (numbers: number[]): number => numbers.reduce((sum, value) => sum + value, 0) / numbers.length;
const percents = (shares: number[]): string => shares.map((share) => (100 * share).toFixed(2).padStart(6)).join('');

const maxTokens = values['max-tokens'] === undefined ? undefined : Number(values['max-tokens']);

/** Prints a line for each task, and returns the typical curves: ours and the peer's. */
function compare(kind: Kind, mode: Mode): Series[] {
  const { budgets, cushion, runs } = PROTOCOLS[kind];
  const geometricMean = (losses: number[]): number => Math.exp(mean(losses.map((loss) => Math.log(loss + cushion))));
  const tasks = [...readPeerResults(folder, kind, mode)].filter(
    ([name]) => values.only?.split(',').includes(name) ?? true,
  );
  const results = tasks.map(([name, theirs]) => {
    const ours = meanLosses(readTask(join(folder, kind, `${name}.csv`)), {
      kind,
      mode,
      runs: Number(values.runs ?? runs),
      maxTokens,
    });
    const ratio = (geometricMean(ours) / geometricMean(theirs)).toFixed(2);
    console.log(`${mode.padEnd(8)}${name.padEnd(22)}${percents(ours)}   peer${percents(theirs)}   ratio ${ratio}`);
    return [ours, theirs];
  });
  if (results.length === 0) return [];
  const [ours, theirs] = [0, 1].map((side) => geometricMean(results.flatMap((result) => result[side])));
  console.log(`${kind}, ${mode}: ${(ours / theirs).toFixed(3)}\n`);
  return ['fewlabel', 'scikit-learn'].map((name, side) => ({
    name: `${name}, ${mode === 'active' ? 'asking' : 'given labels'}`,
    style: 'joined-dots',
    points: budgets.map((budget, at) => [
      budget,
      100 * (geometricMean(results.map((result) => result[side][at])) - cushion),
    ]),
  }));
}

const figures = ((values.kind ? [values.kind] : ['tokens', 'scores']) as Kind[]).flatMap((kind) => {
  const series = ((values.mode ? [values.mode] : ['active', 'passive']) as Mode[]).flatMap((mode) =>
    compare(kind, mode),
  );
  const [title, loss] = kind === 'tokens' ? ['Token rules', 'error'] : ['Cut-offs', 'regret'];
  const chart = {
    title,
    caption: 'Geometric mean over the tasks.',
    x: { label: 'labels', log: true },
    y: { label: `${loss}, %` },
    series,
  };
  return series.length > 0 ? [chartFigure(chart)] : [];
});
if (values.report !== undefined) writeFileSync(values.report, htmlPage('Error against labels', figures));
