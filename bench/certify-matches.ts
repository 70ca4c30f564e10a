// What certifying matches costs, whether the certificates are true, and whether the first forecast held.
// usage: certify-matches.ts TASK_FOLDER… [--runs N] [--target SHARE] [--budget N]

import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { parseArgs } from 'node:util';
import { readRows, runJob } from '../src/node.ts';
import { bCubed, setsOf } from './b-cubed.ts';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    runs: { type: 'string', default: '9' },
    target: { type: 'string', default: '0.95' },
    budget: { type: 'string' },
  },
});
const target = Number(values.target);

async function certify(folder: string, seed: number): Promise<{ labels: number; outcome: string; forecast: number[] }> {
  const [left, right, answersFile] = ['left', 'right', 'matches'].map((name) => join(folder, `${name}.csv`));
  const [scratch, notes] = [mkdtempSync(join(tmpdir(), 'certify-')), [] as string[]];
  const [out, budget] = [join(scratch, 'out.csv'), values.budget === undefined ? undefined : Number(values.budget)];
  const tables = existsSync(right) ? { left, right } : { left };
  const { labelsUsed: labels, certificate } = await runJob(
    'match',
    { ...tables, id: 'id', answersFile, precision: target, recall: target, budget, seed, out },
    { onNote: (note) => notes.push(note) },
  );
  const [written, truth, ...rows] = await Promise.all(
    [out, answersFile, ...Object.values(tables)].map((path) => readRows(path)),
  );
  rmSync(scratch, { recursive: true });
  const places = new Map(rows.flatMap((table) => table.map(({ id }, place) => [id, place] as const)));
  const sides = certificate?.matching?.records === 'right' ? ['right', 'left'] : ['left', 'right'];
  const pairsIn = (table: Record<string, string>[], [one, other] = sides) =>
    table.map((row) => ({ left: Number(places.get(row[one])), right: Number(places.get(row[other])) }));
  const isOneTable = rows.length === 1;
  const found = isOneTable ? { clusters: written.map(({ cluster }) => cluster) } : { pairs: pairsIn(written) };
  const pairs = [...pairsIn(truth), ...(isOneTable ? pairsIn(truth, ['right', 'left']) : [])];
  const { precision, recall } = bCubed(
    setsOf(found, certificate?.rows ?? 0),
    setsOf({ pairs }, certificate?.rows ?? 0),
  );
  const [, ...forecast] = /([\d,]+) to ([\d,]+) answers in all/.exec(notes.join()) ?? [];
  return {
    labels,
    outcome: certificate?.verdict !== 'met' ? 'short' : Math.min(precision, recall) < target ? 'false' : 'true',
    forecast: forecast.map((figure) => Number(figure.replaceAll(',', ''))),
  };
}

for (const folder of positionals) {
  const runs: Awaited<ReturnType<typeof certify>>[] = [];
  for (let seed = 0; seed < Number(values.runs); seed++) runs.push(await certify(folder, seed));
  const labels = runs.map((run) => run.labels).sort((a, b) => a - b);
  const held = runs.filter(({ labels, forecast: [least, most] }) => least <= labels && labels <= most);
  const count = (outcome: string): number => runs.filter((run) => run.outcome === outcome).length;
  console.log(
    `${basename(folder).padEnd(18)} median ${labels[labels.length >> 1]} (${labels[0]} to ${labels.at(-1)})  ` +
      `certified ${runs.length - count('short')}, falsely ${count('false')}  ` +
      `first forecast ${runs[0].forecast.join(' to ') || 'none'}, held in ${held.length} of ${runs.length}`,
  );
}
