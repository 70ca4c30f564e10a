// The matcher's pairwise F1 on public tasks, and its time and memory on generated people.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import Papa from 'papaparse';
import { RecordPool } from '../src/data/records/record-pool.ts';
import { pairAsked } from '../src/data/records/records.ts';
import { matchLearner } from '../src/learn/matching/learner.ts';
import type { MatchEvidence } from '../src/learn/matching/match-learner.ts';
import { PEOPLE_COLUMNS, people, taskOf } from './matching/people.ts';
import { f1Of, interview, readTask } from './matching/tasks.ts';

const BUDGETS = [0, 20, 50];
const USAGE = `Usage: npx tsx bench/matching.ts DIR… [--only A,B]    each DIR holds baselines.json and matching/TASK
       npx tsx bench/matching.ts --people N [--write DIR]`;

const text = { type: 'string' } as const;
const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { only: text, people: text, write: text },
});
const secondsSince = (start: number): string => `${((performance.now() - start) / 1000).toFixed(2)} s`;

/** The ratio is the geometric mean of the errors against the best peer's, each with one point added. */
function score(folder: string): void {
  const peers: Record<string, number> = JSON.parse(readFileSync(join(folder, 'baselines.json'), 'utf8')).matching;
  const names = Object.keys(peers).filter((name) => values.only?.split(',').includes(name) ?? true);
  const ratios = BUDGETS.map(() => 1);
  for (const name of names) {
    const task = readTask(join(folder, 'matching', name));
    const start = performance.now();
    const learner = matchLearner(new RecordPool(task.records), { seed: 0 });
    let evidence: MatchEvidence | undefined;
    const cells = BUDGETS.map((budget, at) => {
      evidence = interview(task, learner, budget, evidence);
      const f1 = f1Of(task, learner.rule(evidence).links);
      ratios[at] *= ((101 - f1) / (101 - peers[name])) ** (1 / names.length);
      return f1.toFixed(1).padStart(7);
    });
    console.log(`${name.padEnd(20)}${cells.join('')}   best peer ${peers[name].toFixed(1)}   ${secondsSince(start)}`);
  }
  if (names.length > 0)
    console.log(
      `ratio to the best peer: ${BUDGETS.map((budget, at) => `${ratios[at].toFixed(3)} at ${budget}`).join(', ')}`,
    );
}

function writePeople(count: number, folder: string): void {
  const entries = people(count, 0);
  const write = (name: string, rows: unknown[][]) =>
    writeFileSync(join(folder, name), `${Papa.unparse(rows, { newline: '\n' })}\n`);
  mkdirSync(folder, { recursive: true });
  write('left.csv', [['id', ...PEOPLE_COLUMNS], ...entries.map(({ cells }, row) => [`L${row}`, ...cells])]);
  const pairs = Array.from(taskOf(entries).truth, (pair) =>
    (pairAsked(count, pair) as number[]).map((row) => `L${row}`),
  );
  write('matches.csv', [['left', 'right'], ...pairs]);
}

function timePeople(count: number): void {
  const { records, truth } = taskOf(people(count, 0));
  // One string for each row, so that the table takes little of the memory that is measured.
  const lines = Array.from({ length: count }, (_, row) => records.cellsOf(row).join('\t'));
  const task = { truth, records: Object.assign(records, { cellsOf: (row: number) => lines[row].split('\t') }) };
  const start = performance.now();
  let [last, silence] = [start, 0];
  const onProgress = (): void => {
    silence = Math.max(silence, performance.now() - last);
    last = performance.now();
  };
  const learner = matchLearner(new RecordPool(task.records, onProgress), { seed: 0, onProgress });
  const { links } = learner.rule({ pairs: [], reviews: [] });
  onProgress();
  const cpu = (process.cpuUsage().user / 1e6).toFixed(1);
  const peak = Math.round(process.resourceUsage().maxRSS / 1024);
  console.log(
    `${secondsSince(start)}, ${cpu} s of processor time in all, ${peak} MiB, longest silence ${Math.round(silence)} ms, F1 ${f1Of(task, links).toFixed(2)}`,
  );
  const asking = performance.now();
  interview(task, learner, 10);
  console.log(`10 questions: ${secondsSince(asking)}`);
}

if (values.people !== undefined && values.write !== undefined) writePeople(Number(values.people), values.write);
else if (values.people !== undefined) timePeople(Number(values.people));
else if (positionals.length > 0 && positionals.every((folder) => existsSync(folder))) positionals.forEach(score);
else {
  console.error(USAGE);
  process.exit(2);
}
