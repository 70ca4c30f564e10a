// The papers' methods on planted tables, through the command line: labels, noise, and time against rows.
import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { predict, type Result } from '../src/index.ts';
import { PLANTED, type PlantedSetting, plantedTable } from '../src/papers/disjunctions/planted.ts';
import { median, scratchFolder, timed } from './command.ts';

const folder = scratchFolder();
const SEEDS = [0, 1, 2, 3, 4, 5, 6];
const ASK = 'ask pool.csv --text text --answers-from label --json';

/** Writes the pool, with `given` holding its first labels, and starts a new journal. */
function plant(setting: PlantedSetting, rows: number, seed: number, given: number = 0): void {
  const lines = plantedTable(setting, rows, seed).map(
    ({ text, label }, row) => `${text},${label},${row < given ? label : ''}`,
  );
  writeFileSync(join(folder, 'pool.csv'), `text,label,given\n${lines.join('\n')}\n`);
  rmSync(join(folder, 'rule.labels.jsonl'), { force: true });
}

function run(setting: PlantedSetting, command: string): { labels: number; error: number; seconds: number } {
  const { stdout, seconds } = timed(folder, command);
  const { rule, labelsUsed }: Result = JSON.parse(stdout);
  const fresh = plantedTable(setting, 2000, 1000);
  return {
    labels: labelsUsed,
    error: fresh.filter((row) => predict(rule, row) !== row.truth).length / fresh.length,
    seconds,
  };
}

function report(name: string, runs: readonly ReturnType<typeof run>[]): void {
  const error = (100 * median(runs.map((one) => one.error))).toFixed(1);
  console.log(
    `${name.padEnd(34)} ${String(median(runs.map((one) => one.labels))).padStart(6)} labels, error ${error}%`,
  );
}

for (const [name, budget] of [
  ['A', 6],
  ['B', 16],
  ['C', 42],
  ['D', 43],
] as const) {
  const pairs = SEEDS.map((seed) => {
    plant(PLANTED[name], 20_000, seed);
    const command = `${ASK} --method bisect --seed ${seed}`;
    return [run(PLANTED[name], `${command} --budget ${budget}`), run(PLANTED[name], command)];
  });
  report(
    `${name}: bisect --budget ${budget}`,
    pairs.map(([early]) => early),
  );
  report(
    `${name}: bisect to its end`,
    pairs.map(([, whole]) => whole),
  );
}

for (const [method, given] of [
  ['cover', 519],
  ['neighbour', 2219],
  ['bisect', 0],
] as const) {
  const runs = SEEDS.map((seed) => {
    plant(PLANTED.noisy, 30_000, seed, given);
    const command = given === 0 ? ASK : 'learn pool.csv --text text --label given --json';
    return run(PLANTED.noisy, `${command} --method ${method} --noise 0.1 --seed ${seed}`);
  });
  report(`10% flipped: ${method} --noise 0.1`, runs);
}

const wide = { groups: 10, groupSize: 9999, nonIndicators: 10 };
for (const rows of [100_000, 1_000_000]) {
  plant(wide, rows, 0);
  const { labels, error, seconds } = run(wide, `${ASK} --method bisect`);
  console.log(
    `bisect on ${rows} rows and 100,000 tokens: ${seconds.toFixed(2)} s, ${labels} labels, error ${(100 * error).toFixed(1)}%`,
  );
}
