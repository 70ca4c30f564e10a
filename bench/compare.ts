// Fetches public tasks, and runs fewlabel and the scikit-learn peer on each. docs/benchmarks.md gives the protocol.

import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { install, tool } from '../scripts/python-environment.mjs';
import { textTable } from '../src/base/text-table.ts';
import { accuracyChart, type Point } from './compare/chart.ts';
import { fetchTask, GITHUB, PUBLIC_TASKS } from './compare/public-tasks.ts';
import { measure, tokenTrial } from './labels/measure.ts';
import { PROTOCOLS } from './labels/tasks.ts';

const { values } = parseArgs({
  options: {
    from: { type: 'string', default: GITHUB },
    runs: { type: 'string', default: '3' },
    chart: { type: 'string' },
  },
});
const [runs, { budgets, cushion }] = [Number(values.runs), PROTOCOLS.tokens];
const LEARNERS = ['fewlabel, model', 'fewlabel, rule', 'scikit-learn'];

function peerErrors(task: object): number[] {
  const script = fileURLToPath(new URL('compare/peer.py', import.meta.url));
  const env = { ...process.env, OMP_NUM_THREADS: '1', PYTHONUTF8: '1' };
  return JSON.parse(
    execFileSync(tool('python'), ['-W', 'ignore', script], { input: JSON.stringify(task), env, encoding: 'utf8' }),
  );
}

/** The geometric mean of one learner's errors over the peer's, at the same tasks and budgets. */
function ratioOf(learner: string, points: readonly Point[]): string {
  const logErrors = (name: string): number =>
    points.reduce((total, one) => total + (one.learner === name ? Math.log(1 - one.accuracy + cushion) : 0), 0);
  return Math.exp(((logErrors(learner) - logErrors(LEARNERS[2])) * LEARNERS.length) / points.length).toFixed(2);
}

install('scikit-learn');
const points: Point[] = [];
for (const name of Object.keys(PUBLIC_TASKS) as (keyof typeof PUBLIC_TASKS)[]) {
  const task = await fetchTask(name, values.from);
  const trial = tokenTrial(task);
  const ours = measure(task, trial, { kind: 'tokens', mode: 'active', runs, budgets, forms: ['model', 'rule'] });
  const theirs = peerErrors({ texts: task.cells.flat(), labels: task.labels, poolSize: trial.poolSize, budgets, runs });
  const curves = [...ours.map(({ losses }) => losses), theirs].map((errors, at) =>
    errors.map((error, step) => ({ task: name, learner: LEARNERS[at], labels: budgets[step], accuracy: 1 - error })),
  );
  points.push(...curves.flat());
  const lines = curves.map((curve, at) => [
    LEARNERS[at],
    ...curve.map(({ accuracy }) => `${(100 * accuracy).toFixed(1)}%`),
    ratioOf(LEARNERS[at], curves.flat()),
  ]);
  const header = [name, ...budgets.map((budget) => `${budget} labels`), 'ratio of errors'];
  console.log(`${textTable([header, ...lines], [1, 2, 3, 4, 5])}\n`);
}
console.log(
  `The ratio of errors is ${ratioOf(LEARNERS[0], points)} for a model, and ${ratioOf(LEARNERS[1], points)} for a rule.`,
);
if (values.chart !== undefined) writeFileSync(values.chart, accuracyChart(points));
