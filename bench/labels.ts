// Error per label, as a ratio to the strongest scikit-learn pipeline. docs/benchmarks.md gives the protocol.
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { meanLosses } from './labels/measure.ts';
import { type Kind, type Mode, PROTOCOLS, readPeerResults, readTask } from './labels/tasks.ts';

const text = { type: 'string' } as const;
const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { kind: text, mode: text, only: text, runs: text, 'max-tokens': text },
});
const [folder] = positionals;
if (folder === undefined) {
  console.error('Usage: npm run bench:labels -- DIR [--kind tokens|scores] [--mode active|passive] [--only A,B]');
  console.error('       [--runs N] [--max-tokens N]');
  process.exit(2);
}

const mean = (numbers: number[]): number => numbers.reduce((sum, value) => sum + value, 0) / numbers.length;
const percents = (shares: number[]): string => shares.map((share) => (100 * share).toFixed(2).padStart(6)).join('');

for (const kind of (values.kind ? [values.kind] : ['tokens', 'scores']) as Kind[]) {
  for (const mode of (values.mode ? [values.mode] : ['active', 'passive']) as Mode[]) {
    const { cushion, runs } = PROTOCOLS[kind];
    const maxTokens = values['max-tokens'] === undefined ? undefined : Number(values['max-tokens']);
    const logRatios: number[] = [];
    for (const [name, theirs] of readPeerResults(folder, kind, mode)) {
      if (values.only && !values.only.split(',').includes(name)) continue;
      const task = readTask(join(folder, kind, `${name}.csv`));
      const ours = meanLosses(task, { kind, mode, runs: Number(values.runs ?? runs), maxTokens });
      const logRatio = mean(ours.map((loss, at) => Math.log((loss + cushion) / (theirs[at] + cushion))));
      logRatios.push(logRatio);
      const ratio = Math.exp(logRatio).toFixed(2);
      console.log(`${mode.padEnd(8)}${name.padEnd(22)}${percents(ours)}   peer${percents(theirs)}   ratio ${ratio}`);
    }
    if (logRatios.length > 0) console.log(`${kind}, ${mode}: ${Math.exp(mean(logRatios)).toFixed(3)}\n`);
  }
}
