// What wrong answers cost: the error at 200 labels, a tenth of them flipped, as a ratio to the error at 100 clean ones.
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { randomStream } from '../src/base/math/random.ts';
import type { Answer, Learned, Learner } from '../src/learn/learner.ts';
import { tokenTrial } from './labels/measure.ts';
import { PROTOCOLS, readPeerResults, readTask } from './labels/tasks.ts';

const FLIP_RATE = 0.1;
const BUDGETS = { clean: 100, flipped: 200 };

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { only: { type: 'string' }, runs: { type: 'string', default: '10' } },
});
const [folder] = positionals;
if (folder === undefined) {
  console.error('Usage: npm run bench:flips -- DIR [--only A,B] [--runs N]');
  process.exit(2);
}

function interview(learner: Learner, labels: readonly string[], budget: number): Learned & { answers: Answer[] } {
  let answers: Answer[] = [];
  while (answers.length < budget) {
    const [request] = learner.next({ answers, classes: [] }, 1);
    if (request === undefined) break;
    answers = [...answers, { ...request, label: labels[request.row] }];
  }
  return { ...learner.rule({ answers, classes: [] }), answers };
}

const percent = (share: number): string => `${(100 * share).toFixed(2).padStart(6)}%`;
const runs = Number(values.runs);
const { cushion } = PROTOCOLS.tokens;
const ratios: number[] = [];
const counts = { flipped: 0, doubted: 0, caught: 0, doubtedWhenClean: 0 };
for (const name of readPeerResults(folder, 'tokens', 'active').keys()) {
  if (values.only && !values.only.split(',').includes(name)) continue;
  const task = readTask(join(folder, 'tokens', `${name}.csv`));
  const classes = [...new Set(task.labels)];
  if (classes.length !== 2) continue;
  const trial = tokenTrial(task);
  const errors = { clean: 0, flipped: 0 };
  for (let seed = 0; seed < runs; seed++) {
    const random = randomStream(seed, 'flips');
    const told = task.labels.map((label) => (random() < FLIP_RATE ? classes[1 - classes.indexOf(label)] : label));
    const isFlipped = (row: number): boolean => told[row] !== task.labels[row];
    const learner = trial.createLearner({ seed });
    const clean = interview(learner, task.labels, BUDGETS.clean);
    const { rule, answers, ...learned } = interview(learner, told, BUDGETS.flipped);
    const doubted = learned.doubted?.() ?? [];
    errors.clean += trial.loss(clean.rule) / runs;
    errors.flipped += trial.loss(rule) / runs;
    counts.flipped += answers.filter(({ row }) => isFlipped(row)).length;
    counts.doubted += doubted.length;
    counts.caught += doubted.filter(({ row }) => isFlipped(row)).length;
    counts.doubtedWhenClean += clean.doubted?.().length ?? 0;
  }
  const ratio = (errors.flipped + cushion) / (errors.clean + cushion);
  ratios.push(ratio);
  console.log(
    `${name.padEnd(18)}clean${percent(errors.clean)}   flipped${percent(errors.flipped)}   ratio ${ratio.toFixed(2)}`,
  );
}
console.log(
  `Geometric mean: ${(ratios.reduce((product, ratio) => product * ratio, 1) ** (1 / ratios.length)).toFixed(3)}`,
);
console.log(`Of ${counts.doubted} doubted answers, ${counts.caught} were among the ${counts.flipped} flipped.`);
console.log(`In ${runs * ratios.length} clean runs, ${counts.doubtedWhenClean} answers were doubted.`);
